import { GreenroomError } from "@greenroom/core";
import type { OpenRoom } from "./open-room.ts";
import { makePending } from "./reopen.ts";
import { askedIn, enqueue } from "./sending/outbox.ts";
import { dataFor, loadFailure, type Redo, removeFailure, type StoredFailure } from "./stored/failures.ts";
import type { RoomDraft } from "./stored/room-draft.ts";

const mayHaveHappened = () =>
  new GreenroomError("conflict", {
    message: "That failure's result is unknown, so trying it again could repeat it.",
    hint: "Look in the room, and call `regenerate` if an answer is missing.",
  });

/** A failure that 0.1.0 stored names only its lines: the messages, or the reply to them. */
async function redoOf({ log, services }: OpenRoom, { failure, redo }: StoredFailure): Promise<Redo> {
  if (redo) return redo;
  const lines = await log.byId(failure.messageIds);
  const [first] = lines;
  if (!first || failure.status === "parked") return { answer: lines.map(({ seq }) => seq) };
  return { answer: first.from?.id === services.self.id ? askedIn(first, log.lines) : [] };
}

/** Makes the lines that a failure left unanswered pending again. */
export const answerAgain = (room: OpenRoom, draft: RoomDraft, redo: Extract<Redo, { answer: unknown }>) =>
  makePending(
    room,
    draft,
    redo.answer.map((seq) => ({ seq, data: dataFor(redo, seq) })),
    redo.disposition,
  );

/** Takes a failure off the list, in the commit that makes its lines pending or queues its request again. */
export async function retryFailure(room: OpenRoom, id: string): Promise<void> {
  const { log, services } = room;
  const { store, self, clock } = services;
  async function reopen(draft: RoomDraft): Promise<void> {
    const { value, version } = await loadFailure(store, self.id, id);
    if (value.failure.status === "unknown") throw mayHaveHappened();
    draft.writes.push(removeFailure(id, version));
    const redo = await redoOf(room, value);
    if ("requestId" in redo) {
      const [[line], request] = await Promise.all([
        log.byId(value.failure.messageIds),
        services.findRequest(redo.requestId),
      ]);
      if (line && !line.erased && request)
        enqueue(draft, line, [{ content: { type: "request", request } }], clock.now());
      return;
    }
    await answerAgain(room, draft, redo);
  }

  await services.refreshPersona();
  await log.refresh();
  await log.update(reopen);
  room.driver.wake();
}
