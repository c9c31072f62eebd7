import {
  createPause,
  type FeatureHost,
  isSearchable,
  type Line,
  type LineReader,
  speakersOf,
} from "@greenroom/core";
import { loadLines } from "../heuristics/neighbours.ts";
import { readQuery } from "../heuristics/query.ts";
import { type Corpus, rank } from "../heuristics/ranking.ts";
import { dayOf } from "../prompt/local-time.ts";
import { backfillIndex } from "../rooms/stored/erasure.ts";
import type { RoomLog } from "../rooms/stored/room-log.ts";

/** A room's messages, best first. */
export async function searchLines(
  { store, clock, localTime }: Pick<FeatureHost, "store" | "clock" | "localTime">,
  log: RoomLog,
  { query, limit, before, similar: findSimilar }: Parameters<LineReader["search"]>[0],
): Promise<Line[]> {
  const state = await log.refresh();
  if (!state) return [];
  if (state.backfilled !== true) await backfillIndex(log, createPause());
  if (state.indexed < state.head) await log.update((draft) => draft.index(), { sync: false });

  const end = before ?? state.head + 1;
  const hidden = Math.max(0, state.head - end + 1);
  const isShown = ({ id }: { id: string }) => Number(id) < end;
  const corpus: Corpus<Line> = {
    people: speakersOf(log.lines),
    match: async (terms, most) =>
      (await store.text.search(log.name, { terms, limit: most + hidden })).filter(isShown),
    hasNeighbours: true,
    load: loadLines(async (seqs) => (await log.bySeq(seqs.filter((seq) => seq < end))).filter(isSearchable)),
  };
  const similar = (await findSimilar?.())?.filter(isShown);
  const today = () => dayOf(localTime, clock.now());
  return rank(corpus, readQuery(query, today), { limit, similar, dayOf: (at) => dayOf(localTime, at) });
}
