import { check, GreenroomError, idSchema, LIMITS, type Line } from "@greenroom/core";
import type { TurnStream } from "../rooms/answering/turn-stream.ts";
import type { OpenRoom } from "../rooms/open-room.ts";
import { type ReopenOptions, reopen } from "../rooms/reopen.ts";
import { answerAgain } from "../rooms/retry-failure.ts";
import { dataFor, failuresOf, removeFailure } from "../rooms/stored/failures.ts";
import { type LineVerdict, readVerdicts } from "../rooms/stored/verdicts.ts";

// Turns that the host asks for on lines that are stored already.

const nothingTo = (what: string, roomId: string) =>
  new GreenroomError("not_found", {
    message: `The room "${roomId}" has no ${what}.`,
    hint: "Call `hear` first.",
  });

function refuseIfFull({ otherTakes = [], text }: Line, continues: boolean): void {
  if (otherTakes.length + 1 < LIMITS.takes && !(continues && text.length >= LIMITS.replyLength)) return;
  throw new GreenroomError("too_large", {
    message: `A reply has at most ${LIMITS.takes} takes, and is not continued past ${LIMITS.replyLength} characters.`,
    hint: "Go on with a new message, or remove the reply and regenerate.",
  });
}

/** Gives the room's last message another turn. Its reply becomes a further take, and with `continues` adds to the last. */
export function regenerate(room: OpenRoom, stream: TurnStream, options: ReopenOptions, continues = false) {
  const { self } = room.services;
  return reopen(room, stream, options, ({ state, lines }) => {
    // Lines that wait after a failure are tried at once.
    const newest = state.pending.at(-1);
    if (newest?.retry) return newest;
    if (newest) {
      throw new GreenroomError("conflict", {
        message: `The room "${state.room.id}" has messages that still await their turn.`,
        hint: "Await or interrupt that turn first.",
      });
    }
    const last = lines.findLast(({ kind }) => kind === "message" || kind === "notice");
    const old = last?.from?.id === self.id ? last : undefined;
    if (old) refuseIfFull(old, continues);
    else if (continues) throw nothingTo("reply at its end to continue", state.room.id);
    const seen = old ? (old.turn?.watermark ?? old.seq) : state.head;
    const heard = lines.filter((line) => line.seq <= seen && line.from?.id !== self.id && !line.turn);
    const line = heard.findLast(({ seq }) => old?.turn?.decision?.targets?.includes(seq)) ?? heard.at(-1);
    if (!line) throw nothingTo("message to answer again", state.room.id);
    return { seq: line.seq, replaces: old?.seq, ...(continues && { continues }) };
  });
}

function assertUnanswered({ messageId, outcome, pending, passedOver, answeredBefore }: LineVerdict): void {
  const isAnswered = outcome && ["replied", "acted", "waiting"].includes(outcome.status);
  if (pending || !(answeredBefore || (isAnswered && !passedOver))) return;
  throw new GreenroomError("conflict", {
    message: `The message "${messageId}" has been answered.`,
    hint: "Call `regenerate` for another answer.",
  });
}

/**
 * Gives a turn to the message `to`, or else to the last that someone else sent, whatever has been said since. If it
 * asked for work, the turn is for that work's report. Replies that it has had stay, and with `once` it is then refused.
 */
export function respond(
  room: OpenRoom,
  stream: TurnStream,
  options: ReopenOptions,
  { to, once = false }: { to?: string; once?: boolean },
) {
  const { log, services } = room;
  const { store, self } = services;
  const isHeard = ({ kind, from }: Line) => (kind === "message" || kind === "notice") && from?.id !== self.id;
  return reopen(room, stream, options, async (draft) => {
    const id =
      to === undefined
        ? draft.lines.findLast(isHeard)?.id
        : check(idSchema, to, { what: "message id", hint: "Pass it as `to`." });
    const [found] = id === undefined ? [] : await readVerdicts(store, log, draft.state, [id]);
    if (!found)
      throw nothingTo(`message ${to === undefined ? "" : `"${to}" `}from anyone else to answer`, log.roomId);
    if (once) assertUnanswered(found.verdict);
    // Where it was given up with others, they are tried together, or the list would offer it once more.
    const failures = await failuresOf(store, self.id, log.roomId, found.seq);
    for (const { id, version, redo } of failures) {
      draft.writes.push(removeFailure(id, version));
      await answerAgain(room, draft, { ...redo, answer: redo.answer.filter((seq) => seq !== found.seq) });
    }
    return { seq: found.seq, data: failures[0] && dataFor(failures[0].redo, found.seq) };
  });
}
