import { isSearchable, type Line, tokenize, type Write } from "@greenroom/core";
import { indexTerms } from "../../heuristics/query.ts";

// A room's text index serves searches, and lets an erasure find lines without reading the log.

/** A reply or a report nearly always comes within this many lines of what it follows from. */
export const NEAR_LINES = 100;

/** The audience of the lines that the character wrote, so that a search can be held to them. */
export const WRITTEN = ["written"];

/** Terms that only an erasure searches for. No text gives them, since `tokenize` drops these marks. */
export const erasureTerms = {
  /** On a line that answers a person or reports to them, and on their pokes and reactions. */
  involves: (personId: string) => `>${personId}`,
  /** On the reports of a message's work, and on the repeats of the words that it had before an edit. */
  goesWith: (messageId: string) => `?${messageId}`,
  /** On a line that came late, for the part of the log that its turn saw. */
  lateAfter: (seq: number) => `^${Math.floor(seq / NEAR_LINES)}`,
  /** A word of a work report, of a private thought or of a take that is not chosen. */
  hidden: (term: string) => `~${term}`,
};

export const isWrittenBy = (characterId: string, { from, kind }: Line): boolean =>
  kind === "work" || from?.id === characterId;

/** The places in the log that a line's turn was looking at. */
export const placesSeen = (turn: Line["turn"]): number[] =>
  turn ? [turn.watermark, ...(turn.decision?.targets ?? [])] : [];

/** The free text of the decision behind a line. */
export function thoughtOf({ turn }: Line): string {
  const { mind, reference, query, task, input } = turn?.decision ?? {};
  return [mind, reference, query, task, input && JSON.stringify(input)].filter(Boolean).join("\n");
}

export function termsOf(line: Line): string[] {
  const { seq, kind, text, at, from, turn, request } = line;
  const searchable = isSearchable(line);
  const terms = searchable ? indexTerms(text, at, from) : [];
  if (from && !searchable) terms.push(erasureTerms.involves(from.id));
  if (request) terms.push(erasureTerms.involves(request.from.id), erasureTerms.goesWith(request.messageId));
  for (const messageId of line.repeats ?? []) terms.push(erasureTerms.goesWith(messageId));
  if (kind === "work") for (const term of new Set(tokenize(text))) terms.push(erasureTerms.hidden(term));
  for (const take of line.otherTakes ?? [])
    for (const term of new Set(tokenize(take.text))) terms.push(erasureTerms.hidden(term));
  if (from?.bot && line.replyTo?.personId) terms.push(erasureTerms.involves(line.replyTo.personId));
  if (!turn) return terms;
  const late = placesSeen(turn).filter((place) => seq - place > NEAR_LINES);
  return terms.concat(
    turn.answered.map(erasureTerms.involves),
    late.map(erasureTerms.lateAfter),
    tokenize(thoughtOf(line)).map(erasureTerms.hidden),
  );
}

/** Puts a line in the index, or takes an erased one out. */
export function indexLine(index: string, characterId: string, line: Line): Write {
  const id = String(line.seq);
  if (line.erased) return { op: "unindex", index, id };
  return {
    op: "index",
    index,
    id,
    terms: termsOf(line),
    ...(isWrittenBy(characterId, line) && { audience: WRITTEN }),
  };
}
