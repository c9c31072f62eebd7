import type { Payer, Room } from "@greenroom/core";
import type { Events } from "../events.ts";
import type { Batch } from "../rooms/answering/batch.ts";
import type { Meter } from "./meter.ts";

/** Each sender in a batch is charged for the whole of its turn. */
export const payerOf = (room: Room, batch: Batch): Payer => ({
  roomId: room.id,
  personIds: batch.flatMap(({ line }) => (line.from ?? line.request?.from)?.id ?? []),
});

/** The lines of a batch that a limit leaves unanswered. A work report is told whatever it costs. */
export async function overLimit(
  { meter, events }: { meter?: Meter; events: Events },
  room: Room,
  batch: Batch,
  payer: Payer,
): Promise<Batch> {
  const refusal = await meter?.admit(payer);
  if (!refusal) return [];
  const { personId } = refusal;
  const refused = batch.filter(
    ({ line }) => line.kind !== "work" && (!personId || line.from?.id === personId),
  );
  const messageIds = refused.map(({ line }) => line.id);
  if (refused.length > 0) events.alert("spending.refused", { ...refusal, room, messageIds });
  return refused;
}
