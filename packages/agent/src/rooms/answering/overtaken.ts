// A turn that a pause, or another process, stopped while it ran. It may learn of that only as it commits.
import type { TurnState } from "../../turn/turn-state.ts";
import { lineOf } from "../arriving/arrival.ts";
import type { RoomDraft } from "../stored/room-draft.ts";
import { isPaused } from "../stored/room-settings.ts";
import type { RoomState } from "../stored/room-state.ts";
import { holdReports } from "../stored/turn-records.ts";
import type { Batch } from "./batch.ts";

/** What has overtaken a turn that began with the room as it was `before`. A pause is one kind of stop. */
export function stopsSince(before: RoomState, state: RoomState, now: number) {
  const wasPaused = state.pauses !== before.pauses || isPaused(state, now);
  return { wasPaused, wasStopped: wasPaused || state.stops !== before.stops };
}

/** Keeps the reports that a paused turn had to tell, those of its own work included, until the pause ends. */
export function holdWork(draft: RoomDraft, batch: Batch, work: TurnState["work"], now: number): void {
  const done = work.flatMap(({ report }) => {
    const line = lineOf(report, draft.lines);
    return line ? { seq: line.seq, data: report.data } : [];
  });
  holdReports(draft, [...batch, ...done], now);
}
