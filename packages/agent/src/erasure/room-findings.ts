import type { Line } from "@greenroom/core";
import { fingerprint } from "../fingerprint.ts";
import { erasureTerms, isWrittenBy } from "../rooms/stored/line-index.ts";
import type { QuoteFinder } from "./find-quotes.ts";
import type { Findings, RepeatFinder } from "./find-repeats.ts";
import { ascending, type RoomReader } from "./room-reader.ts";

/** The lines past the first number, up to and with the second. */
export type Range = readonly [after: number, upTo: number];

/** What goes from one room. It holds no words, so it can be stored. */
export interface RoomPlan {
  readonly roomId: string;
  readonly range?: Range;
  readonly seqs: readonly number[];
  /** Lines that stay, and lose their private thought. */
  readonly thoughts: readonly number[];
  /** Lines that stay, each with the fingerprint of a take that it loses. */
  readonly takes?: readonly (readonly [seq: number, mark: string])[];
  /** Messages that stay, and lose the journal of the work that they asked for. */
  readonly work: readonly string[];
}

/** One room's part of a plan, being put together. */
export class RoomFindings implements Findings {
  readonly reader: RoomReader;
  range: Range | undefined;
  /** Whether a line that is stored after planning goes too. */
  takes: (line: Line) => boolean = () => false;
  readonly finders: (RepeatFinder | QuoteFinder)[] = [];
  /** Lines that go, and hold more than the erased messages' words: their files, reports or former words. */
  readonly carriers = new Map<number, Line>();
  /** The ids of the lines that go, by place. */
  readonly #lines = new Map<number, string>();
  readonly #repeats = new Set<number>();
  readonly #thoughts = new Set<number>();
  readonly #takes: [number, string][] = [];
  readonly #work = new Set<string>();

  constructor(reader: RoomReader) {
    this.reader = reader;
  }

  get isEmpty(): boolean {
    return (
      !this.range && this.#lines.size + this.#repeats.size + this.#thoughts.size + this.#takes.length === 0
    );
  }

  get plan(): RoomPlan {
    const seqs = ascending(new Set([...this.#lines.keys(), ...this.#repeats]));
    const { id: roomId } = this.reader.state.room;
    return {
      roomId,
      range: this.range,
      seqs,
      thoughts: [...this.#thoughts],
      takes: [...this.#takes],
      work: [...this.#work],
    };
  }

  readonly goes = (seq: number): boolean =>
    this.#lines.has(seq) || (this.range !== undefined && seq > this.range[0] && seq <= this.range[1]);

  /** Adds these lines, the reports of the work that they asked for, and the repeats of their former words. */
  async add(lines: readonly Line[]): Promise<void> {
    const asking = lines.filter((line) => !isWrittenBy(this.reader.state.characterId, line));
    const ids = new Set(asking.map(({ id }) => id));
    const tied = await this.reader.having([...ids].map(erasureTerms.goesWith));
    const isReport = ({ request }: Line) => request !== undefined && ids.has(request.messageId);
    for (const line of tied.filter((each) => !isReport(each))) {
      this.onRepeat(line);
      this.carriers.set(line.seq, line);
    }
    for (const line of [...lines, ...tied.filter(isReport)]) {
      this.#lines.set(line.seq, line.id);
      if (line.kind === "work" || (line.attachments && ids.has(line.id))) this.carriers.set(line.seq, line);
    }
  }

  onRepeat(line: Line): void {
    this.#repeats.add(line.seq);
    if (line.request) this.#work.add(line.request.messageId);
    if (line.kind === "work") this.carriers.set(line.seq, line);
  }

  onThought({ seq }: Line): void {
    this.#thoughts.add(seq);
  }

  onTake({ seq }: Line, text: string): void {
    this.#takes.push([seq, fingerprint(text)]);
  }

  /** What goes of the lines that were stored since planning, up to `head`. */
  async since(head: number): Promise<RoomPlan> {
    const ids = new Set(this.#lines.values());
    const planned = new Set(this.plan.seqs);
    for await (const page of this.reader.pages(this.range?.[1] ?? this.reader.state.head, head))
      for (const line of page) {
        if (this.takes(line) || ids.has(line.request?.messageId ?? "")) this.#lines.set(line.seq, line.id);
        else for (const finder of this.finders) await finder.judge(line, true);
      }
    const { plan } = this;
    return { ...plan, range: undefined, seqs: plan.seqs.filter((seq) => !planned.has(seq)) };
  }
}
