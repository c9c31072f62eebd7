import type { APICallError, SharedV4ProviderOptions } from "@ai-sdk/provider";
import { GreenroomError } from "@greenroom/core";
import * as z from "zod";
import { parseBody, readError } from "../service/error-body.ts";
import { type Failure, rootCause, type Service } from "../service/failure.ts";
import { retryAfterMs } from "../service/retry.ts";

/** Passed to the provider with every call. */
export interface AiSdkCallOptions {
  /** By provider, such as `{ anthropic: { thinking: { type: "adaptive" } } }`. */
  readonly providerOptions?: SharedV4ProviderOptions | undefined;
  readonly headers?: Record<string, string> | undefined;
}

export const callShape = {
  providerOptions: z.record(z.string(), z.custom<SharedV4ProviderOptions[string]>()).optional(),
  headers: z.record(z.string(), z.string()).optional(),
};

const UNREADABLE = new Set(["AI_JSONParseError", "AI_TypeValidationError", "AI_EmptyResponseBodyError"]);

// Errors are told apart by name, since each provider may bring its own copy of their classes.
function diagnose(thrown: unknown): Failure {
  if (!(thrown instanceof Error)) return readError(thrown);
  // Their messages quote the whole response.
  if (UNREADABLE.has(thrown.name)) return { kind: "malformed", detail: thrown.name };
  if (thrown.name === "TypeError" && thrown.cause) return { kind: "cut-off", detail: rootCause(thrown) };
  const { statusCode, responseHeaders, responseBody, data, cause }: Partial<APICallError> = thrown;
  if (thrown.name === "AI_APICallError" && cause) {
    if (statusCode === undefined) return { kind: "unreachable", detail: rootCause(thrown) };
    if (statusCode < 300) return diagnose(cause);
  }
  // A provider keeps only the fields that it knows, and of a body in another shape only the status text.
  const body = readError(parseBody(responseBody) ?? data);
  return {
    detail: body.detail || thrown.message,
    code: body.code,
    status: statusCode,
    retryAfterMs: retryAfterMs(new Headers(responseHeaders)),
  };
}

interface AiSdkObject {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
}

/** Checks that `model` is an AI SDK model that has `method`, and describes it. */
export function serviceOf<Given extends AiSdkObject>(
  factory: string,
  model: Given,
  method: keyof Given & string,
): Service {
  if (typeof model?.[method] !== "function" || !/^v[234]$/.test(model.specificationVersion)) {
    throw new GreenroomError("invalid_options", {
      message: `${factory} needs an AI SDK model with \`${method}\`, of specification V2, V3 or V4.`,
      hint: "Pass the model object from a provider package, not its name or the provider itself.",
    });
  }
  return { label: `${model.modelId} at ${model.provider}`, secrets: [], diagnose };
}
