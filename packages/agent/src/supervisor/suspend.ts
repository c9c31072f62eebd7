import { type InputField, type Json, newId, type OpenRequest } from "@greenroom/core";
import type { Stretch } from "./stretch.ts";

type Question =
  | { kind: "approval"; tool: string; description: string; input: Json; repeat?: boolean }
  | { kind: "input"; question: string; fields: readonly InputField[] };

/** Stops the stretch on a new request. */
export function suspend(stretch: Stretch, question: Question): never {
  const { clock, requestTtlMs } = stretch.runtime;
  const { runId, room, requester } = stretch.journal.run.handoff;
  const expiresAt = clock.now() + requestTtlMs;
  const request: OpenRequest = {
    id: newId(),
    runId,
    roomId: room.id,
    requester,
    expiresAt,
    ...question,
  };
  return stretch.halt({ kind: "waiting", request });
}
