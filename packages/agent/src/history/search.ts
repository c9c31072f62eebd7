import { type Line, type Lookup, tokenizeQuery } from "@greenroom/core";
import type { LocalTime } from "../prompt/local-time.ts";
import type { OpenRoom } from "../rooms/open-room.ts";

const INSPECTED_LINES = 8;

/** A room's messages, best first. `before` hides that line and everything after it. */
export async function searchLines(
  { log, services }: OpenRoom,
  query: string,
  limit: number,
  before?: number,
): Promise<Line[]> {
  const state = await log.refresh();
  if (!state) return [];
  if (state.indexed < state.head) await log.update((draft) => draft.index(), { sync: false });

  const hidden = before === undefined ? 0 : Math.max(0, state.head - before + 1);
  const matches = await services.store.text.search(log.name, {
    terms: tokenizeQuery(query),
    limit: limit + hidden,
  });
  const seqs = matches
    .map(({ id }) => Number(id))
    .filter((seq) => before === undefined || seq < before)
    .slice(0, limit);
  const lines = await log.bySeq(seqs);
  return lines.toSorted((a, b) => seqs.indexOf(a.seq) - seqs.indexOf(b.seq));
}

/** The `inspect` action: what was said in this room before the batch. */
export const inspectLookup =
  (
    use: <Result>(roomId: string, work: (room: OpenRoom) => Promise<Result>) => Promise<Result>,
    localTime: LocalTime,
  ): Lookup =>
  async (query, { room, batch, characterId }) => {
    const lines = await use(room.id, (open) => searchLines(open, query, INSPECTED_LINES, batch[0]?.seq));
    return lines.map(({ text, from, at }) => ({
      text,
      label: `${from?.id === characterId ? "you" : (from?.name ?? "an event")}, ${localTime(at)}`,
    }));
  };
