import type {
  LanguageModelV2,
  LanguageModelV3,
  LanguageModelV4,
  LanguageModelV4CallOptions,
} from "@ai-sdk/provider";
import { checkOptions, type Model, type ModelImage, type ModelRequest } from "@greenroom/core";
import * as z from "zod";
import { type ChatOptions, chatShape, createChatModel } from "../chat/chat-model.ts";
import { AUTO_TOOL_CHOICE, type Concessions, sendsImages } from "../chat/concessions.ts";
import { contentOf, toPrompt } from "./prompt.ts";
import { createResponseReader, type StreamPart } from "./response.ts";
import { type AiSdkCallOptions, callShape, serviceOf } from "./service.ts";

export type AiSdkLanguageModel = LanguageModelV2 | LanguageModelV3 | LanguageModelV4;

export interface AiSdkModelOptions extends ChatOptions, AiSdkCallOptions {}

function toolSettings(
  { tools, toolChoice = "auto" }: ModelRequest,
  made: Concessions,
): Partial<LanguageModelV4CallOptions> {
  if (!tools?.length) return {};
  return {
    tools: tools.map(({ function: { name, description, parameters } }) => ({
      type: "function",
      name,
      description,
      inputSchema: parameters,
    })),
    toolChoice: { type: toolChoice === "required" && made.has(AUTO_TOOL_CHOICE) ? "auto" : toolChoice },
  };
}

/** Whether the provider fetches this address itself. Greenroom does not, since anyone may have written it. */
function canRead(image: ModelImage, supportedUrls: Record<string, RegExp[]>): boolean {
  const source = contentOf(image);
  if (!(source instanceof URL)) return true;
  return Object.entries(supportedUrls).some(
    ([types, patterns]) =>
      image.mediaType.startsWith(types.replace(/\*.*/, "")) &&
      patterns.some((pattern) => pattern.test(source.href)),
  );
}

/** Any AI SDK language model of specification V2, V3 or V4. */
export function aiSdkModel(model: AiSdkLanguageModel, given: AiSdkModelOptions = {}): Model {
  const service = serviceOf("aiSdkModel", model, "doStream");
  const options = checkOptions("aiSdkModel", z.strictObject({ ...chatShape, ...callShape }), given);
  const { temperature, providerOptions, headers } = options;
  const { provider, modelId, specificationVersion: version } = model;
  const author = `${provider} ${modelId}`;

  async function open(request: ModelRequest, made: Concessions) {
    const supportedUrls = await model.supportedUrls;
    const warnings: string[] = [];
    const takes = (image: ModelImage) => {
      if (!sendsImages(made)) return false;
      if (canRead(image, supportedUrls)) return true;
      warnings.push("The model cannot fetch an image's address, so that image was left out. Pass its bytes.");
      return false;
    };
    // What is sent here means the same in all three specifications, except as `toPrompt` allows for.
    const { stream } = await (model as LanguageModelV4).doStream({
      prompt: toPrompt(request.messages, { provider: author, version, takes }),
      ...toolSettings(request, made),
      maxOutputTokens: request.maxTokens,
      abortSignal: request.signal,
      temperature,
      providerOptions,
      headers,
    });
    return { chunks: stream, reader: createResponseReader(author, warnings) };
  }

  const api = { provider, name: modelId, service, concessions: [AUTO_TOOL_CHOICE], open };
  return createChatModel<StreamPart>(api, options);
}
