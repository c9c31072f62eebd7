import type { TurnStream } from "./answering/turn-stream.ts";
import { type Arrival, outputOf } from "./arriving/arrival.ts";
import type { OpenRoom } from "./open-room.ts";
import { stopWaiting } from "./stored/open-turn.ts";
import type { RoomDraft } from "./stored/room-draft.ts";
import type { Pending } from "./stored/room-state.ts";

// Every turn that the host asks for on a line that is stored already begins here.

export type ReopenOptions = Pick<Arrival, "context" | "data" | "cues" | "spoken">;
export type Wanted = Pick<Pending, "seq" | "replaces" | "continues" | "data" | "output">;

/** Makes lines pending, unless they are, and marks where the record of their new turn will be. */
export async function makePending(
  { log, services }: OpenRoom,
  draft: RoomDraft,
  wanted: readonly Wanted[],
  disposition: Pending["verdict"]["disposition"] = "force",
): Promise<void> {
  const { state } = draft;
  const fresh = wanted.filter(({ seq }) => !state.pending.some((entry) => entry.seq === seq));
  const lines = await log.bySeq(fresh.map(({ seq }) => seq));
  if (lines.length === 0) return;
  const verdict = { disposition, reasons: ["host_request"] } as const;
  const heardAt = services.clock.now();
  for (const line of lines) {
    const entry = fresh.find(({ seq }) => seq === line.seq) as Wanted;
    state.pending = [...state.pending, { ...entry, verdict, heardAt, complete: true as const }];
    // A further take leaves the mark, so that the line is known to have been answered.
    if (line.heard && entry.replaces === undefined)
      draft.replace({ ...line, heard: { verdict: line.heard.verdict, turnsBefore: state.recorded } });
  }
  state.pending = state.pending.toSorted((a, b) => a.seq - b.seq);
  state.turn = stopWaiting(state.turn);
}

/** Makes the line that `choose` gives pending, and sends its turn to `stream`. */
export async function reopen(
  room: OpenRoom,
  stream: TurnStream,
  { context, data, ...options }: ReopenOptions,
  choose: (draft: RoomDraft) => Wanted | Promise<Wanted>,
): Promise<void> {
  const { log, services } = room;
  async function change(draft: RoomDraft): Promise<number> {
    const wanted = await choose(draft);
    await makePending(room, draft, [{ ...wanted, data: data ?? wanted.data, output: outputOf(options) }]);
    return wanted.seq;
  }

  await room.stored();
  await services.refreshPersona();
  await log.refresh();
  await log.update(change, {
    onCommitted(seq) {
      stream.accept(true);
      room.awaitTurn(seq, stream, { context });
    },
  });
}
