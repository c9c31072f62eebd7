import {
  blanked,
  check,
  GreenroomError,
  joinContinued,
  LIMITS,
  type Line,
  leaveTombstone,
  messageTextSchema,
  type Take,
  uniqueById,
} from "@greenroom/core";
import * as z from "zod";
import type { RoomDraft } from "./room-draft.ts";
import type { RoomLog } from "./room-log.ts";

// A line is its chosen take, and carries the others. So whatever reads a room sees only the chosen ones.

/** The line's own words, as a take that can be set aside. */
export function asTake(line: Line): Take {
  const { text, citations, attachments, displays, interrupted, truncated, cardState } = line;
  const { cue, sticker } = line.turn ?? {};
  return { text, citations, attachments, displays, interrupted, truncated, cardState, cue, sticker };
}

/** Oldest first, with the chosen one in its place. */
export const takesOf = (line: Line): Take[] =>
  (line.otherTakes ?? []).toSpliced(line.take ?? 0, 0, asTake(line));

/** The fields of a line whose own words come at position `take` among these others. */
export const amongTakes = (others: readonly Take[], take: number): Pick<Line, "otherTakes" | "take"> =>
  others.length > 0 ? { otherTakes: others, take } : { otherTakes: undefined, take: undefined };

/** The line with one of `takes` as its words. The thought behind its former words does not explain these. */
export function withTake(line: Line, takes: readonly Take[], position: number): Line {
  const { text, citations, attachments, displays, interrupted, truncated, cardState, cue, sticker } = takes[
    position
  ] as Take;
  const { decision } = line.turn ?? {};
  const turn = line.turn && {
    ...line.turn,
    decision: decision && { ...decision, mind: undefined, reference: undefined },
    cue,
    sticker,
    addedAt: undefined,
  };
  const others = amongTakes(takes.toSpliced(position, 1), position);
  return {
    ...line,
    text,
    citations,
    attachments,
    displays,
    interrupted,
    truncated,
    cardState,
    turn,
    ...others,
  };
}

/** Gives a line other words, and notes that what was derived from the former ones is still to go. */
export function reviseInDraft(draft: RoomDraft, line: Line, now: number): void {
  const { state } = draft;
  draft.rewrite(line);
  state.revising = [...(state.revising ?? []), line.id];
  draft.writes.push(leaveTombstone(state.characterId, state.room.id, now));
}

/** Blanks a reply whose takes have gone on to a new line, and leaves a pointer to that. */
export function retireInDraft(draft: RoomDraft, old: Line, successor: Line, now: number): void {
  const { state } = draft;
  reviseInDraft(draft, { ...blanked(old), movedTo: successor.seq }, now);
  state.erasing = [...state.erasing, old.id];
  state.outbox = state.outbox.filter(({ seq }) => seq !== old.seq);
}

/** The line that now holds this one's takes, which is itself unless it was regenerated. */
export async function latestOf(
  log: Pick<RoomLog, "range">,
  first: Line | undefined,
): Promise<Line | undefined> {
  let line = first;
  while (line?.movedTo) [line] = await log.range({ after: line.movedTo - 1, limit: 1 });
  return line;
}

/** Where a line first stood. Regenerating keeps this, and so does a branch's copy. */
export const firstSeqOf = ({ firstSeq, seq }: Line): number => firstSeq ?? seq;

/** What a new line takes over from the reply that it replaces. */
export function asNextTake(
  old: Line,
  content: Pick<Line, "text" | "citations">,
  continues = false,
): Partial<Line> {
  const takes = takesOf(old);
  const taken = { ...amongTakes(takes, takes.length), firstSeq: firstSeqOf(old), repeats: old.repeats };
  if (!continues) return taken;
  const citations = uniqueById([...(old.citations ?? []), ...(content.citations ?? [])]);
  const text = joinContinued(old.text, content.text);
  return { ...taken, text, ...(citations.length > 0 && { citations }), attachments: old.attachments };
}

/** The words that a reply's turn released: all of them, unless it continued an earlier take. */
export const spokenOf = ({ text, turn }: Line): string => text.slice(turn?.addedAt);

/** A reply's text if only `kept` got out of those words. Empty if nothing did. */
export const withSpoken = ({ text, turn }: Line, kept: string): string =>
  kept && text.slice(0, turn?.addedAt ?? 0) + kept;

/** The line with one more take after its others, and its own words still the chosen ones. */
export const withLastTake = (line: Line, take: Take): Line => ({
  ...line,
  ...amongTakes([...(line.otherTakes ?? []), take], line.take ?? 0),
});

const takesSchema = z.object({
  takes: z.array(messageTextSchema).max(LIMITS.takes).default([]),
  take: z.int().min(0).optional(),
});

/** The takes that were passed beside a message's text, as a line has them. */
export function readTakes(given: unknown, text: string): Pick<Line, "otherTakes" | "take"> {
  const hint = `Pass at most ${LIMITS.takes} texts as \`takes\`, with the message's own among them.`;
  const { takes, take = takes.indexOf(text) } = check(takesSchema, given, { what: "takes", hint });
  if (takes.length === 0) return {};
  if (takes[take] !== text)
    throw new GreenroomError("invalid_input", {
      message: "The message's text is not its chosen take.",
      hint,
    });
  const others = takes.toSpliced(take, 1).map((other) => ({ text: other }));
  return amongTakes(others, take);
}
