import type { Line, LogEntry, LogRange, Pause, Store } from "@greenroom/core";
import {
  erasureTerms,
  isWrittenBy,
  NEAR_LINES,
  placesSeen,
  termsOf,
  WRITTEN,
} from "../rooms/stored/line-index.ts";
import { type RoomState, roomKeys } from "../rooms/stored/room-state.ts";

const PAGE = 100;
const MOST_TERMS = 200;
const FIRST_HITS = 32;

export function* pagesOf<Item>(items: readonly Item[], size: number): Iterable<Item[]> {
  for (let first = 0; first < items.length; first += size) yield items.slice(first, first + size);
}

export const ascending = (seqs: Iterable<number>): number[] => [...seqs].sort((a, b) => a - b);

/** Finds lines of a room, as it stood in `state`, by its index and by place. It never reads the whole log unasked. */
export class RoomReader {
  readonly state: RoomState;
  readonly #store: Store;
  readonly #log: string;
  readonly #pause: Pause;
  #unindexed: Promise<Line[]> | undefined;

  constructor(store: Store, state: RoomState, pause: Pause) {
    this.state = state;
    this.#store = store;
    this.#log = roomKeys.lines(state.characterId, state.room.id);
    this.#pause = pause;
  }

  /** Erased lines included. */
  range(range: LogRange): Promise<Line[]> {
    return this.#read(this.#store.logs.range(this.#log, range));
  }

  /** The lines past `after` and up to `upTo` that are not erased, a page at a time. */
  async *pages(after: number, upTo: number): AsyncIterable<Line[]> {
    for (; after < upTo; after += PAGE) {
      const page = await this.range({ after, limit: Math.min(PAGE, upTo - after) });
      yield page.filter(({ erased }) => !erased);
    }
  }

  async bySeq(seqs: readonly number[]): Promise<Line[]> {
    const lines: Line[] = [];
    for (const page of pagesOf(seqs, PAGE))
      lines.push(...(await this.#read(this.#store.logs.bySeq(this.#log, page))));
    return lines.filter(({ erased }) => !erased);
  }

  async byId(ids: readonly string[]): Promise<Line[]> {
    return (await this.#read(this.#store.logs.byId(this.#log, ids))).filter(({ erased }) => !erased);
  }

  /** The places of the best `limit` lines for these terms, and of those with one that are not yet indexed. */
  async search(terms: readonly string[], limit: number, onlyWritten = false): Promise<number[]> {
    const { characterId, indexed, head } = this.state;
    const query = { terms, limit, ...(onlyWritten && { audience: WRITTEN }) };
    const hits = indexed > 0 ? await this.#store.text.search(this.#log, query) : [];
    await this.#pause();
    this.#unindexed ??= this.range({ after: indexed, limit: Math.max(1, head - indexed) });
    const recent = (await this.#unindexed).filter(
      (line) =>
        (!onlyWritten || isWrittenBy(characterId, line)) &&
        termsOf(line).some((term) => terms.includes(term)),
    );
    return [...new Set([...hits.map(({ id }) => Number(id)), ...recent.map(({ seq }) => seq)])];
  }

  /** Every line that has one of these terms. */
  async having(terms: readonly string[]): Promise<Line[]> {
    const found = new Set<number>();
    for (const page of pagesOf(terms, MOST_TERMS)) {
      for (let limit = 8 * FIRST_HITS; ; limit *= 8) {
        const seqs = await this.search(page, limit);
        for (const seq of seqs) found.add(seq);
        if (seqs.length < limit) break;
      }
    }
    return this.bySeq(ascending(found));
  }

  /** Shows `judge` the character's lines that are most like `terms`, and more for as long as it asks for them. */
  async searchWritten(terms: readonly string[], judge: (seqs: number[]) => Promise<boolean>): Promise<void> {
    const query = [...terms, ...terms.map(erasureTerms.hidden)];
    let seen = new Set<number>();
    for (let limit = FIRST_HITS; ; limit *= 4) {
      const seqs = await this.search(query, limit, true);
      if (!(await judge(seqs.filter((seq) => !seen.has(seq)))) || seqs.length < limit) return;
      seen = new Set(seqs);
    }
  }

  /** The lines that were said, or written, while a line at one of these places was among the last `viewLines`. */
  async *following(seqs: Iterable<number>, viewLines: number): AsyncIterable<Line> {
    const starts = new Set(seqs);
    const inView = new Set<number>();
    const follows = ({ seq, turn, erased }: Line) =>
      !erased && [seq, ...placesSeen(turn)].some((place) => inView.has(place));
    let [after, lastInView, linesLeft] = [0, 0, 0];
    for (const start of ascending(starts)) {
      if (start <= after) continue;
      [after, lastInView] = [start - 1, start];
      while (after < this.state.head && (linesLeft > 0 || after < lastInView + NEAR_LINES)) {
        for (const line of await this.range({ after, limit: PAGE })) {
          const isStart = starts.has(line.seq);
          if (isStart || linesLeft > 0) {
            inView.add(line.seq);
            lastInView = line.seq;
            // An erased line pushes nothing out of view.
            linesLeft = isStart ? viewLines : linesLeft - Number(!line.erased);
          }
          if (follows(line)) yield line;
        }
        after += PAGE;
      }
    }
    yield* (await this.having([...new Set([...inView].map(erasureTerms.lateAfter))])).filter(follows);
  }

  async #read(reading: Promise<LogEntry[]>): Promise<Line[]> {
    const entries = await reading;
    await this.#pause();
    return entries.map(({ value }) => value as Line);
  }
}
