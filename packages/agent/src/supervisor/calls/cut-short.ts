import { GreenroomError } from "@greenroom/core";

/** Node's and its fetch's codes for a connection that broke after it was made. A refused one carried nothing. */
const CONNECTION_LOST = new Set<unknown>([
  "ECONNRESET",
  "ECONNABORTED",
  "EPIPE",
  "ETIMEDOUT",
  "UND_ERR_SOCKET",
  "UND_ERR_HEADERS_TIMEOUT",
  "UND_ERR_BODY_TIMEOUT",
]);
const MOST_CAUSES = 8;

/** A tool that ran out of time, by our clock or by one of its own, or lost its connection, may still have done its work. */
export function wasCutShort(thrown: unknown, depth = 0): boolean {
  if (thrown instanceof GreenroomError) return thrown.code === "timeout" || thrown.code === "outcome_unknown";
  if (!(thrown instanceof Error) || depth > MOST_CAUSES) return false;
  return (
    thrown.name === "TimeoutError" ||
    thrown.name === "AbortError" ||
    ("code" in thrown && CONNECTION_LOST.has(thrown.code)) ||
    wasCutShort(thrown.cause, depth + 1)
  );
}
