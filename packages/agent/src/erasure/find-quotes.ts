import { attachedFiles, type Line, type Pause, tokenize } from "@greenroom/core";
import { Quotable } from "../heuristics/quotes.ts";
import { isWrittenBy, placesSeen, thoughtOf } from "../rooms/stored/line-index.ts";
import { takesOf } from "../rooms/stored/takes.ts";
import { REPORT_WORDING } from "../supervisor/index.ts";
import type { Findings } from "./find-repeats.ts";

/** Every call of a tool has the same field names. */
const JSON_KEY = /"[^"]*":/g;

const cardsAndFilesOf = (take: Pick<Line, "displays" | "attachments">): string[] =>
  [...(take.displays ?? []), ...attachedFiles(take)].map(({ id }) => id);

/**
 * Judges the character's lines of one room against what came with erased messages, such as files and reports of
 * work. Those reach only their own room's prompts, and only while their line is in view.
 */
export class QuoteFinder {
  readonly #room: Findings;
  readonly #viewLines: number;
  readonly #texts = new Quotable<Line>();
  /** The places of the lines that have those texts, or quote them. */
  readonly #places = new Set<number>();
  /** The cards and files that erased reports gave to their replies. */
  readonly #handedOver = new Set<string>();
  /** The messages whose work they report. */
  readonly #requests = new Set<string>();

  constructor(room: Findings, viewLines: number) {
    this.#room = room;
    this.#viewLines = viewLines;
  }

  /** Notes a line that goes, and any text that came with it. */
  add(line: Line, text = ""): void {
    this.#places.add(line.seq);
    this.#texts.add(line, text);
    if (line.kind !== "work" || !line.request) return;
    this.#requests.add(line.request.messageId);
    for (const id of cardsAndFilesOf(line)) this.#handedOver.add(id);
  }

  /** A quote keeps the words in view, so the lines after it are judged too. */
  async search(pause: Pause): Promise<void> {
    const judged = new Set<number>();
    for (let starts = [...this.#places]; starts.length > 0; ) {
      const known = this.#places.size;
      for await (const line of this.#room.reader.following(starts, this.#viewLines)) {
        if (!judged.has(line.seq)) await this.judge(line).then(() => pause());
        judged.add(line.seq);
      }
      starts = [...this.#places].slice(known);
    }
  }

  async judge(line: Line): Promise<void> {
    const room = this.#room;
    if (!isWrittenBy(room.reader.state.characterId, line) || room.goes(line.seq)) return;
    if (line.kind === "work") {
      const isOfErasedWork = this.#requests.has(line.request?.messageId ?? "");
      if (isOfErasedWork || (await this.#quotes(line, thoughtOf(line).replace(JSON_KEY, "\n"))))
        this.#take(line);
      return;
    }
    for (const [position, take] of takesOf(line).entries()) {
      const carries = cardsAndFilesOf(take).some((id) => this.#handedOver.has(id));
      if (!carries && !(await this.#quotes(line, take.text))) continue;
      if (position === (line.take ?? 0)) this.#take(line);
      else room.onTake(line, take.text);
    }
  }

  #take(line: Line): void {
    this.#room.onRepeat(line);
    this.add(line);
  }

  async #quotes(line: Line, text: string): Promise<boolean> {
    const seen = placesSeen(line.turn);
    const query = {
      saw: ({ seq }: Line) => seq < line.seq,
      // A report past the watermark is of this turn's own work.
      isAbout: ({ seq }: Line) => seen.includes(seq) || seq > (line.turn?.watermark ?? line.seq),
      explained: new Set<string>(),
    };
    if (!this.#texts.isQuotedIn(text, query)) return false;
    return this.#texts.isQuotedIn(text, { ...query, explained: await this.#otherTermsSeenBy(line) });
  }

  /** The words of the messages, reports and passages that were in a line's prompt, and that stay. */
  async #otherTermsSeenBy(line: Line): Promise<Set<string>> {
    const { reader, goes } = this.#room;
    const before = await reader.range({ before: line.seq, limit: this.#viewLines, newest: true });
    const staying = before.filter(
      ({ seq, from }) => !goes(seq) && !this.#places.has(seq) && from?.id !== reader.state.characterId,
    );
    const texts = [...staying, ...(line.citations ?? [])].map(({ text }) => text);
    return new Set(tokenize([REPORT_WORDING, ...texts].join("\n")));
  }
}
