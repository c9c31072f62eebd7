import type { Line, Write } from "@greenroom/core";
import { indexLine } from "./line-index.ts";
import type { RoomState } from "./room-state.ts";

/** Lines are indexed in batches, which costs a store far less than one at a time. A search indexes the rest first. */
const INDEX_BATCH = 32;

/** A change to one room, being put together. It is committed whole or not at all. */
export class RoomDraft {
  readonly state: RoomState;
  /** The room's recent lines, with this draft's changes and without erased ones. */
  readonly lines: Line[];
  readonly appended: Line[] = [];
  /** The lines whose text was erased or cut. */
  readonly changed: Line[] = [];
  /** Other writes for the same commit. */
  readonly writes: Write[] = [];
  /** An earlier draft of this change met a conflict, perhaps over a message id that the log already has. */
  readonly retried: boolean;
  readonly #log: string;

  constructor(state: RoomState, lines: readonly Line[], log: string, retried: boolean) {
    this.state = { ...state };
    this.lines = [...lines];
    this.retried = retried;
    this.#log = log;
  }

  append(content: Omit<Line, "seq">): Line {
    const unlearnable = this.state.settings?.learning === false && ({ unlearnable: true } as const);
    const line = { seq: ++this.state.head, ...content, ...unlearnable };
    this.#noteLateness(line);
    this.#noteVariables(line);
    this.lines.push(line);
    this.appended.push(line);
    this.writes.push({ op: "append", log: this.#log, seq: line.seq, id: line.id, value: line });
    if (this.state.head - this.state.indexed >= INDEX_BATCH) this.index();
    return line;
  }

  /** Adds to a line that this draft appended, which nobody else has seen yet, so it takes no further write. */
  amend(line: Line, more: Partial<Line>): void {
    Object.assign(line, more);
  }

  /** Fills a new room with another's first lines. Nobody is told of them as of new lines. */
  appendCopies(lines: readonly Line[]): void {
    for (const line of lines) {
      this.#noteLateness(line);
      this.#noteVariables(line);
      this.writes.push({ op: "append", log: this.#log, seq: ++this.state.head, id: line.id, value: line });
      if (!line.erased) this.lines.push(line);
    }
    this.index();
  }

  /** For a change that people can see. */
  rewrite(line: Line): void {
    this.replace(line);
    this.changed.push(line);
    this.state.changedAt = this.state.head;
  }

  replace(line: Line): void {
    const position = this.lines.findIndex(({ seq }) => seq === line.seq);
    if (position >= 0) this.lines.splice(position, 1, ...(line.erased ? [] : [line]));
    this.state.edits++;
    this.#noteVariables(line);
    this.writes.push({ op: "replace", log: this.#log, seq: line.seq, value: line });
    if (line.seq <= this.state.indexed) this.reindex(line);
  }

  reindex(line: Line): void {
    this.writes.push(indexLine(this.#log, this.state.characterId, line));
  }

  /** Brings the text index up to the last line. */
  index(): void {
    for (const line of this.lines) if (line.seq > this.state.indexed) this.reindex(line);
    this.state.indexed = this.state.head;
  }

  #noteVariables({ cardState }: Line): void {
    if (cardState?.variables) this.state.hasVariables = true;
  }

  #noteLateness({ at }: Line): void {
    const { state } = this;
    state.latestAt = Math.max(state.latestAt ?? at, at);
    if (at < state.latestAt) state.lagMs = Math.max(state.lagMs ?? 0, state.latestAt - at);
  }
}
