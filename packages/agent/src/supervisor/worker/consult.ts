import {
  describeIssues,
  GreenroomError,
  type Json,
  jsonSchemaOf,
  type ModelRequest,
  repairHistory,
  type WorkerSpec,
} from "@greenroom/core";
import type { z } from "zod";
import { callModel, type ModelResponse } from "../../models/call-model.ts";
import { traced } from "../../tracing.ts";
import type { Stretch } from "../stretch.ts";

/** One call to the worker's own model, or else to the first of the character's that answers. */
export async function consult(
  stretch: Stretch,
  worker: WorkerSpec,
  request: Pick<ModelRequest, "messages" | "tools">,
): Promise<ModelResponse> {
  const { clock, deadlines, models } = stretch.runtime;
  const asked = {
    ...request,
    messages: repairHistory(request.messages),
    purpose: "worker",
    signal: stretch.signal,
    payer: { roomId: stretch.scope.room.id, personIds: [stretch.scope.requester.id] },
  };
  let failure: unknown;
  for (const model of worker.model ? [worker.model] : models) {
    const attributes = {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": model.provider,
      "gen_ai.request.model": model.name,
    };
    try {
      return await traced(model.name ? `chat ${model.name}` : "chat", attributes, async (span) => {
        const response = await callModel(model, asked, { clock, deadlines });
        span.usage(response.usage);
        stretch.spend(response.usage);
        if (response.finish === "length" || response.finish === "content-filter")
          throw cutOff(response.finish);
        return response;
      });
    } catch (error) {
      stretch.throwIfStopped();
      failure = error;
    }
  }
  throw failure;
}

const cutOff = (reason: string) =>
  new GreenroomError("provider_error", {
    message: `The model's response was cut off (${reason}).`,
    hint: "Give the worker a smaller task, or raise the model's output limit.",
  });

/** Some services leave a model's reasoning in its text. */
export const withoutReasoning = (text: string): string =>
  (text.split(/<\/think(?:ing)?>/i).at(-1) ?? "").trim();

const formats = new WeakMap<z.ZodType, string>();

export function jsonFormat(schema: z.ZodType): string {
  const format =
    formats.get(schema) ??
    `Answer with JSON alone, fitting this schema: ${JSON.stringify(jsonSchemaOf(schema))}`;
  formats.set(schema, format);
  return format;
}

/** The JSON in a model's answer, which may stand in a code fence, or what to tell the model if it does not fit. */
export async function readJson<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
): Promise<{ value: z.output<Schema> } | { problem: string }> {
  const answer = withoutReasoning(text);
  const fenced = answer.slice(answer.indexOf("```"), answer.lastIndexOf("```")).replace(/^```\w*/, "");
  let json: Json;
  try {
    json = JSON.parse(/^[[{"]/.test(answer) ? answer : fenced || answer);
  } catch {
    return { problem: "It is not JSON." };
  }
  const result = await schema.safeParseAsync(json);
  return result.success ? { value: result.data } : { problem: describeIssues(result.error) };
}

export const correction = (problem: string): string =>
  `That answer does not fit the schema. ${problem}\nAnswer again, with the JSON alone.`;

export const invalidResult = (worker: string, problem: string): GreenroomError =>
  new GreenroomError("invalid_result", {
    message: `The result of "${worker}" does not fit its schema. ${problem}`,
    hint: "Correct the worker or the schema, or use a more capable model.",
  });
