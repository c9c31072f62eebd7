import { type Line, tokenize } from "@greenroom/core";
import { Quotable } from "../heuristics/quotes.ts";
import { isWrittenBy, placesSeen, thoughtOf } from "../rooms/stored/line-index.ts";
import { takesOf } from "../rooms/stored/takes.ts";
import { REPORT_WORDING } from "../supervisor/index.ts";
import { CONTEXT_LINES, type Findings } from "./find-repeats.ts";

const cardsAndFilesOf = ({
  displays = [],
  attachments = [],
}: Pick<Line, "displays" | "attachments">): string[] =>
  [...displays, ...attachments].flatMap((each) => ("id" in each ? each.id : []));

/** Judges the character's lines of one room against what came with erased messages: files, and reports of work. */
export class QuoteFinder {
  readonly #room: Findings;
  readonly #texts = new Quotable<Line>();
  readonly #handedOver = new Set<string>();

  constructor(room: Findings) {
    this.#room = room;
  }

  /** Adds a report's text, or some of the text of a message's files. */
  addText(line: Line, text: string): void {
    this.#texts.add(line, text);
  }

  /** A reply carries copies of its reports' cards and files. */
  addHandedOver(report: Line): void {
    for (const id of cardsAndFilesOf(report)) this.#handedOver.add(id);
  }

  async judge(line: Line): Promise<void> {
    const room = this.#room;
    if (!isWrittenBy(room.reader.state.characterId, line) || room.goes(line.seq)) return;
    if (line.kind === "work") {
      if (await this.#quotes(line, thoughtOf(line))) room.onRepeat(line);
      return;
    }
    for (const [position, take] of takesOf(line).entries()) {
      const carries = cardsAndFilesOf(take).some((id) => this.#handedOver.has(id));
      if (!carries && !(await this.#quotes(line, take.text))) continue;
      if (position === (line.take ?? 0)) room.onRepeat(line);
      else room.onTake(line, take.text);
    }
  }

  async #quotes(line: Line, text: string): Promise<boolean> {
    const { reader, goes } = this.#room;
    const seen = placesSeen(line.turn);
    const query = {
      // A tool often gives everyone the same, so one person's result is no reason to erase another's work.
      saw: ({ seq, kind }: Line) => seq < line.seq && (kind !== "work" || line.kind !== "work"),
      // A report past the watermark is of this turn's own work.
      isAbout: ({ seq }: Line) => seen.includes(seq) || seq > (line.turn?.watermark ?? line.seq),
      explained: new Set<string>(),
    };
    if (!this.#texts.isQuotedIn(text, query)) return false;
    const before = await reader.range({ before: line.seq, limit: CONTEXT_LINES, newest: true });
    const staying = before.filter(({ seq, from }) => !goes(seq) && from?.id !== reader.state.characterId);
    const explained = new Set(tokenize([REPORT_WORDING, ...staying.map((each) => each.text)].join("\n")));
    return this.#texts.isQuotedIn(text, { ...query, explained });
  }
}
