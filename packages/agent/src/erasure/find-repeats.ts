import { type Line, splitSentences, tokenize } from "@greenroom/core";
import { byPerson } from "../heuristics/query.ts";
import { type ErasedWords, type Exchange, type Named, repeatsOf } from "../heuristics/repeats.ts";
import { tellingTerms, traceableTerms } from "../heuristics/tracing.ts";
import { NEARBY_LINES } from "../rooms/stored/erasure.ts";
import { isWrittenBy, placesSeen, thoughtOf } from "../rooms/stored/line-index.ts";
import { ascending, type RoomReader } from "./room-reader.ts";

const CONTEXT_LINES = 8;
/** A word that more lines than this have is nobody's own. */
const COMMON_USES = 100;
/** A word that someone uses in this many messages that stay is part of how they talk. */
const HABITUAL_USES = 2;
const ALTERNATIVES = 16;
const QUERY_TERMS = 32;

/**
 * Whether all of these lines may be the character's repeats of a message that was erased before. They stayed then if
 * its sender still used their words elsewhere, and must not shield those words when the other messages go too.
 */
async function areLeftovers(reader: RoomReader, seqs: readonly number[]): Promise<boolean> {
  if (seqs.length === 0) return true;
  const before = await reader.range({ before: seqs[0], limit: CONTEXT_LINES, newest: true });
  if (!before.some(({ erased }) => erased)) return false;
  return (await reader.bySeq(seqs)).every((line) => isWrittenBy(reader.state.characterId, line));
}

/** One person's erased messages in one room. */
export class Said {
  readonly room: Findings;
  readonly lines: readonly Line[];
  readonly #uses = new Map<string, Line[]>();
  /** By room id and term. */
  readonly #isNew = new Map<string, boolean>();
  readonly #isHabitual = new Map<string, boolean>();

  constructor(room: Findings, lines: readonly Line[]) {
    this.room = room;
    this.lines = lines;
    for (const line of lines)
      for (const term of traceableTerms(line.text)) {
        if (!this.#uses.has(term)) this.#uses.set(term, []);
        this.#uses.get(term)?.push(line);
      }
  }

  /** Whether they were the first to use a term, in their own room and in `other`. */
  async introduced(term: string, other: Findings): Promise<boolean> {
    const uses = this.#uses.get(term);
    if (!uses) return false;
    for (const room of new Set([this.room, other])) {
      const key = `${room.reader.state.room.id} ${term}`;
      if (!this.#isNew.has(key)) this.#isNew.set(key, await this.#isNewIn(room, term, uses));
      if (!this.#isNew.get(key)) return false;
    }
    return true;
  }

  /** Whether they also use a term in messages of this room that stay. */
  async isHabitual(term: string): Promise<boolean> {
    if (!this.#isHabitual.has(term)) {
      const uses = await this.#staying([term], this.#uses.get(term)?.length ?? 0);
      this.#isHabitual.set(term, uses.length >= HABITUAL_USES);
    }
    return this.#isHabitual.get(term) === true;
  }

  /** Whether one of their messages in this room that stays has all of these terms. */
  async isStillSaid(terms: readonly string[]): Promise<boolean> {
    return (await this.#staying(terms, this.lines.length)).length > 0;
  }

  /** Their messages that stay and have all of these terms, of which up to `erased` others go. */
  async #staying(terms: readonly string[], erased: number): Promise<Line[]> {
    const { reader, goes } = this.room;
    const personId = this.lines[0]?.from?.id;
    if (personId === undefined) return [];
    const seqs = await reader.search([...terms, byPerson(personId)], erased + ALTERNATIVES);
    return (await reader.bySeq(seqs.filter((seq) => !goes(seq)))).filter(
      ({ from, text }) => from?.id === personId && terms.every((term) => tokenize(text).includes(term)),
    );
  }

  async #isNewIn({ reader }: Findings, term: string, uses: readonly Line[]): Promise<boolean> {
    const [first] = uses as [Line];
    const limit = uses.length + COMMON_USES;
    const seqs = ascending(await reader.search([term], limit));
    if (seqs.length >= limit) return false;
    if (reader === this.room.reader)
      return areLeftovers(
        reader,
        seqs.filter((seq) => seq < first.seq),
      );
    // Only their times put the lines of two rooms in order.
    const [earliest] = await reader.bySeq(seqs.slice(0, 1));
    return !earliest || earliest.at > first.at || isWrittenBy(reader.state.characterId, earliest);
  }
}

/** What is being erased of one person, as far as one room could know it. */
export interface Known extends Named {
  readonly said: readonly Said[];
  readonly facts: readonly string[];
  /** The one message from which all of that came, if there is one. */
  readonly origin?: Pick<Line, "at" | "seq"> & { readonly room: Findings };
}

/** A room in which repeats are looked for, and what is found there. */
export interface Findings {
  readonly reader: RoomReader;
  /** Whether a line is being erased for a reason of its own, and not as a repeat. */
  goes(seq: number): boolean;
  onRepeat(line: Line): void;
  /** Only the private thought behind the line repeats something. */
  onThought(line: Line): void;
  /** Only this take of the line, which is not the chosen one, repeats something. */
  onTake(line: Line, text: string): void;
}

async function exchangeOf(
  room: Findings,
  line: Line,
  sawErased: boolean,
  origin: Known["origin"],
): Promise<Exchange> {
  const { reader, goes } = room;
  const { seq, turn, request, replyTo } = line;
  const before = await reader.range({ before: seq, limit: CONTEXT_LINES, newest: true });
  const askerId = request?.from.id ?? turn?.answered.at(-1) ?? replyTo?.personId ?? reader.state.room.person;
  const asks = (each: Line) =>
    askerId !== undefined && each.from?.id === askerId && each.seq <= (turn?.watermark ?? seq);
  const question =
    before.findLast(asks) ??
    (await (request ? reader.byId([request.messageId]) : reader.bySeq(placesSeen(turn)))).findLast(asks);
  // Only their times put the lines of two rooms in order.
  const precedes =
    origin && (origin.room === room ? seq < origin.seq && line.at <= origin.at : line.at < origin.at);
  return {
    line,
    isEarlier: precedes && !before.some(({ erased }) => erased),
    nearby: before.filter(({ erased }) => !erased).slice(-NEARBY_LINES),
    question,
    questionGoes: question !== undefined && goes(question.seq),
    sawErased,
  };
}

/** Judges the character's lines of one room against what is being erased of one person. */
export class RepeatFinder {
  readonly #room: Findings;
  readonly #known: Known;
  readonly #nameTerms: Set<string>;
  readonly #sentences: readonly string[];
  readonly #terms: ReadonlySet<string>;
  readonly #repeats: ReturnType<typeof repeatsOf>;
  readonly #verdicts = new Map<number, boolean>();

  constructor(room: Findings, known: Known, otherNames: readonly string[]) {
    const said = known.said.flatMap(({ lines }) => lines.map(({ text }) => text));
    const words: ErasedWords = {
      ...known,
      said,
      otherNames,
      async introduced(term) {
        for (const each of known.said) if (await each.introduced(term, room)) return true;
        return false;
      },
      async isStillSaid(terms) {
        for (const each of known.said) if (await each.isStillSaid(terms)) return true;
        return false;
      },
    };
    this.#room = room;
    this.#known = known;
    this.#nameTerms = new Set(tokenize([...known.names, ...otherNames].join("\n")));
    this.#sentences = [...new Set([...known.facts, ...said.flatMap((text) => splitSentences(text))])];
    this.#terms = new Set(this.#sentences.flatMap((sentence) => this.#keyTerms(sentence)));
    this.#repeats = repeatsOf(words);
  }

  /** Tells whether the line repeats something. `sawErased` says that an erased message was in its prompt. */
  async judge(line: Line, sawErased: boolean): Promise<boolean> {
    const room = this.#room;
    if (!isWrittenBy(room.reader.state.characterId, line) || room.goes(line.seq)) return false;
    const verdict = this.#verdicts.get(line.seq) ?? (await this.#test(line, sawErased));
    this.#verdicts.set(line.seq, verdict);
    return verdict;
  }

  /** Finds the repeats that a lookup or a memory led to, however long after. */
  async searchIndex(): Promise<void> {
    const { reader, goes } = this.#room;
    const names = this.#known.names.flatMap((name) => [...tellingTerms(name)]);
    const queries = this.#sentences.map((sentence) => this.#keyTerms(sentence).slice(0, QUERY_TERMS).sort());
    for (const terms of new Map(queries.map((each) => [each.join(" "), each])).values()) {
      if (terms.length === 0) continue;
      await reader.searchWritten([...terms, ...names], async (seqs) => {
        for (const line of await reader.bySeq(seqs.filter((seq) => !this.#verdicts.has(seq) && !goes(seq))))
          await this.judge(line, false);
        // Repeats rank first, so there are more only if they, or lines that go anyway, fill much of the page.
        return seqs.filter((seq) => this.#verdicts.get(seq) || goes(seq)).length > seqs.length / 4;
      });
    }
  }

  #keyTerms(text: string): string[] {
    return [...tellingTerms(text)].filter((term) => !this.#nameTerms.has(term));
  }

  /** Few lines look like a repeat, so only for those is it worth looking for what else they could be retelling. */
  async #confirm(exchange: Exchange): Promise<boolean> {
    if (!(await this.#repeats(exchange))) return false;
    const keyTerms = this.#keyTerms(exchange.line.text);
    const habitual: string[] = [];
    for (const term of keyTerms.filter((each) => this.#terms.has(each)))
      for (const said of this.#known.said) if (await said.isHabitual(term)) habitual.push(term);
    const terms = keyTerms.filter((term) => !this.#terms.has(term));
    if (terms.length === 0) return this.#repeats({ ...exchange, habitual });
    const alternatives: Line[] = [];
    for (const { reader, goes } of new Set([this.#room, ...this.#known.said.map(({ room }) => room)])) {
      const seqs = await reader.search(terms.slice(0, QUERY_TERMS), ALTERNATIVES);
      const stays = (seq: number) => !goes(seq) && (reader !== this.#room.reader || seq < exchange.line.seq);
      alternatives.push(...(await reader.bySeq(seqs.filter(stays))));
    }
    return this.#repeats({ ...exchange, alternatives, habitual });
  }

  async #test(line: Line, sawErased: boolean): Promise<boolean> {
    const thought = thoughtOf(line);
    const others = (line.otherTakes ?? []).map(({ text }) => text);
    if (!tokenize([line.text, thought, ...others].join("\n")).some((term) => this.#terms.has(term)))
      return false;
    const exchange = await exchangeOf(this.#room, line, sawErased, this.#known.origin);
    const inText = await this.#confirm(exchange);
    const inThought = !inText && (await this.#confirm({ ...exchange, line: { ...line, text: thought } }));
    // The task behind a report is in its run's journal too, which goes only with the report.
    if (inText || (inThought && line.kind === "work")) this.#room.onRepeat(line);
    else if (inThought) this.#room.onThought(line);
    let inTake = false;
    for (const text of inText ? [] : others) {
      if (!(await this.#confirm({ ...exchange, line: { ...line, text } }))) continue;
      this.#room.onTake(line, text);
      inTake = true;
    }
    return inText || inThought || inTake;
  }
}
