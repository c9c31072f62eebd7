import { GreenroomError } from "@greenroom/core";
import * as z from "zod";
import { engineFailed, engineMissing } from "./errors.ts";

/** An engine that is reached over HTTP. */
export interface Server {
  readonly name: string;
  /** How to start it, for when it does not answer. */
  readonly install: string;
  readonly baseURL: string;
}

export const baseUrlSchema = z.url({ protocol: /^https?$/ }).overwrite((url) => url.replace(/\/+$/, ""));

const ErrorBody = z.object({ message: z.string(), Exception: z.string(), detail: z.unknown() }).partial();

async function reasonOf(response: Response): Promise<string> {
  const body = ErrorBody.safeParse(await response.json().catch(() => undefined)).data ?? {};
  const detail = typeof body.detail === "string" ? body.detail : JSON.stringify(body.detail);
  return [body.message, body.Exception, detail].filter(Boolean).join(": ");
}

/** A GET, or with `json` a POST. Resolves to a successful response. */
export async function request(
  { name, install, baseURL }: Server,
  path: string,
  { json, signal }: { json?: unknown; signal?: AbortSignal },
): Promise<Response> {
  const post = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(json),
  };
  const response = await fetch(baseURL + path, { ...(json !== undefined && post), signal }).catch((cause) => {
    signal?.throwIfAborted();
    throw engineMissing(`${name} does not answer.`, install, cause);
  });
  if (response.ok) return response;
  throw engineFailed(
    `${name} answered ${response.status}`,
    await reasonOf(response),
    "See the server's log.",
  );
}

/** What a failure in the course of an exchange should be reported as. */
export function exchangeError({ name }: Server, thrown: unknown, signal: AbortSignal | undefined): unknown {
  if (signal?.aborted) return signal.reason;
  if (thrown instanceof GreenroomError) return thrown;
  if (thrown instanceof Error && thrown.name === "TimeoutError") {
    return new GreenroomError("timeout", {
      message: `${name} took too long.`,
      hint: "Raise its `timeoutMs`.",
    });
  }
  return engineFailed(
    `${name} broke off its answer, or sent one that cannot be read`,
    "",
    "See the server's log.",
  );
}
