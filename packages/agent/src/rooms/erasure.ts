import type { Line, Outcome } from "@greenroom/core";
import type { RoomParts } from "./room-parts.ts";
import { NEAR_LINES, placesSeen, type RoomDraft } from "./stored/room-draft.ts";
import { eraseInDraft } from "./stored/tombstone.ts";
import { closePending } from "./stored/turn-records.ts";

const PAGE = 500;
const RETRACTED: Outcome = { status: "dropped", reasons: ["retracted"] };

export interface Erasure {
  /** Only lines past this one are looked at. */
  readonly after: number;
  /** No line past this one is selected, so the rest of a long log need not be read. */
  readonly until?: number;
  selects(line: Line): boolean;
}

export const oneLine = ({ seq }: Line): Erasure => ({
  after: seq - 1,
  until: seq,
  selects: (line) => line.seq === seq,
});

/** Erases what was derived from the room's erased lines. Any process may do it, and doing it twice is harmless. */
export async function finishErasure({ log, services }: RoomParts): Promise<void> {
  const messageIds = log.state?.erasing ?? [];
  if (messageIds.length === 0) return;
  const sources = messageIds.map((messageId) => ({ roomId: log.roomId, messageId }));
  for (const erase of services.erasers) await erase(sources);
  await services.purges.soon();
  const done = new Set(messageIds);
  await log.update(({ state }) => {
    state.erasing = state.erasing.filter((id) => !done.has(id));
  });
}

/** What an erasure has learned from the pages that it has been through. */
interface Trail {
  readonly goneIds: Set<string>;
  /** The places from which a turn could see a line that is being erased. */
  readonly inView: Set<number>;
  /** How many more lines it takes to push the last such line out of view. Erased ones push nothing. */
  readonly linesLeft: number;
}

/** Sorts a page into the lines that go, and those that lose their private thought. */
function sift(page: readonly Line[], { selects }: Erasure, trail: Trail, viewLines: number) {
  const { goneIds, inView } = trail;
  let { linesLeft } = trail;
  const doomed: Line[] = [];
  const thoughts: Line[] = [];
  for (const line of page) {
    const { seq, id, erased, request, turn } = line;
    const goes = !erased && (selects(line) || (request && goneIds.has(request.messageId)));
    if (goes || erased) goneIds.add(id);
    if (goes || linesLeft > 0) inView.add(seq);
    if (goes) doomed.push(line);
    else if (turn?.decision && [seq, ...placesSeen(turn)].some((place) => inView.has(place)))
      thoughts.push({ ...line, turn: { ...turn, decision: undefined } });
    linesLeft = goes ? viewLines : linesLeft - Number(!erased);
  }
  return { doomed, thoughts, trail: { ...trail, linesLeft } };
}

/** Erases lines, the work reports that they asked for, and the character's private thoughts while it could see them. */
export async function eraseLines(
  parts: RoomParts,
  erasure: Erasure,
  onErased: (seqs: readonly number[]) => void,
): Promise<number> {
  const { log, callers, services } = parts;
  const { until = Number.POSITIVE_INFINITY } = erasure;
  let trail: Trail = { goneIds: new Set(), inView: new Set(), linesLeft: 0 };
  let after: number | undefined = erasure.after;
  let count = 0;

  async function erasePage(draft: RoomDraft) {
    const { state } = draft;
    const page = await log.range({ after, limit: PAGE });
    const sifted = sift(page, erasure, trail, log.recentLines);
    for (const line of sifted.thoughts) draft.replace(line);
    const now = services.clock.now();
    const seqs = sifted.doomed.map(({ seq }) => seq);
    const unanswered = seqs.filter((seq) => state.pending.some((pending) => pending.seq === seq));
    if (unanswered.length > 0) closePending(draft, unanswered, RETRACTED, now);
    if (seqs.length > 0) state.windowStart = 0;
    eraseInDraft(draft, sifted.doomed, now);

    const end = page[PAGE - 1]?.seq;
    const nearby = page.slice(-NEAR_LINES).some(({ seq }) => trail.inView.has(seq));
    const goesOn = end !== undefined && (nearby || end < Math.max(until, state.lateSeq ?? 0));
    return { seqs, unanswered, trail: sifted.trail, next: goesOn ? end : undefined };
  }

  while (after !== undefined) {
    const page: Awaited<ReturnType<typeof erasePage>> = await log.update(erasePage, {
      onCommitted({ seqs, unanswered }) {
        onErased(seqs);
        if (unanswered.length > 0) callers.settle(unanswered, RETRACTED);
      },
    });
    ({ trail, next: after } = page);
    count += page.seqs.length;
    await finishErasure(parts);
  }
  // Older lines move up to take the erased ones' place in the cache.
  if (count > 0) await log.reload();
  return count;
}
