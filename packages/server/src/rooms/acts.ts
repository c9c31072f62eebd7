import type { HistoryMessage } from "@greenroom/agent";
import {
  type Answer,
  GreenroomError,
  type HearOptions,
  type OpenRequest,
  type RoomInput,
  type RoomRef,
  type Turn,
} from "@greenroom/core";
import { charge, checkAffordable } from "../access/allowances.ts";
import { operatorOnly } from "../access/caller.ts";
import { refuseIfShared, refuseReservedId, type Seat } from "../access/seat.ts";
import { digest } from "../access/secrets.ts";
import { type Input, OPERATOR_FIELDS, type Output } from "./inputs.ts";
import type { Traffic } from "./traffic.ts";

/** The part of a server's services that these acts use. */
export interface Tracking {
  readonly traffic: Traffic;
}

// What a caller can do in a room. Every transport goes through these, so the rules are stated once.

const PAGE = 1_000;

const notAllowed = (message: string, hint: string) => new GreenroomError("not_allowed", { message, hint });

/** The operator may name any room, but cannot change whose it is. */
async function operatorsRoom(seat: Seat, speaker: string, named: Input["room"]) {
  const { character, roomId: id } = seat;
  const found = await character.rooms.get(id);
  if (found?.kind === "desktop")
    throw notAllowed("Only host code speaks in a desktop room.", "Use a direct room.");
  if (!found) refuseReservedId(seat);
  if (found?.person !== undefined && found.person !== speaker) {
    const hint = 'Use another room, with `room: { "kind": "group" }` if it is for several people.';
    throw notAllowed(`"${id}" is the private room of "${found.person}".`, hint);
  }
  return { id, kind: found?.kind ?? "direct", ...named };
}

/** In a shared room one person's choice of id must not make another's message look like a repeat. */
export const messageIdOf = ({ shared, caller }: Seat, id: string | undefined): string =>
  id === undefined ? crypto.randomUUID() : shared ? digest(JSON.stringify([caller.person.id, id])) : id;

/** Turns what a caller sent into what the character hears. Who and where come from the seat. */
export async function placeInput(seat: Seat, input: Input) {
  const { caller, character } = seat;
  const claimed = !caller.operator && OPERATOR_FIELDS.find((field) => input[field] !== undefined);
  if (claimed) throw operatorOnly(`set \`${claimed}\``);
  const story = character.persona.roleplay ? await character.stories.get(seat.roomId) : undefined;
  const name = story?.player?.id === caller.person.id ? story.player.name : caller.person.name;
  const {
    from = { ...caller.person, name },
    room: named,
    respond,
    context,
    data = caller.data,
    cues,
    spoken,
    id,
    ...said
  } = input;
  if (from.id === character.id)
    throw notAllowed(`"${from.id}" is the character's own id.`, "Speak under another id.");
  const room: RoomRef = caller.operator
    ? await operatorsRoom(seat, from.id, named)
    : { id: seat.roomId, kind: seat.shared ? "group" : (story?.room.kind ?? "direct") };
  if (input.type !== "typing") {
    const text = "text" in input ? input.text : "";
    // In a group, only the gate can tell whether a line will be answered.
    await checkAffordable(seat, { text, characters: text.length + 1, answers: seat.shared ? 0 : 1 });
  }
  return {
    heard: { ...said, id: messageIdOf(seat, id), room, from } satisfies RoomInput,
    options: { respond, context, data, cues, spoken, limited: !caller.operator } as HearOptions,
  };
}

export async function say({ traffic }: Tracking, seat: Seat, input: Input) {
  const { heard, options } = await placeInput(seat, input);
  return { turn: traffic.track(seat, seat.character.hear(heard, options)), messageId: heard.id };
}

/** To a caller, another room's request does not exist. */
export async function openRequest({ character, roomId }: Seat, requestId: string): Promise<OpenRequest> {
  const request = await character.requests.get(requestId);
  if (request?.roomId === roomId) return request;
  throw new GreenroomError("not_found", {
    message: `This room has no open request "${requestId}".`,
    hint: "It may have been answered or have expired. The room's runs show what came of it.",
  });
}

export async function answer(
  { traffic }: Tracking,
  seat: Seat,
  { id }: OpenRequest,
  given: Partial<Answer> & Output & { context?: string },
): Promise<Turn> {
  const { caller, character } = seat;
  if (given.by !== undefined && !caller.operator) throw operatorOnly("set `by`");
  const { by = caller.person.id, approve, reason, input, cues, spoken } = given;
  await charge(seat, {
    answers: 1,
    characters: (input ? JSON.stringify(input).length : 0) + (reason?.length ?? 0),
  });
  const context = seat.shared ? undefined : given.context;
  return traffic.track(seat, character.resume(id, { by, approve, reason, input }, { cues, spoken, context }));
}

/** Resolves to the number of turns stopped, once they have ended. */
export async function interrupt({ traffic }: Tracking, seat: Seat): Promise<number> {
  const turns = traffic.turnsOf(seat);
  await Promise.all(turns.map((turn) => turn.interrupt()));
  return turns.length;
}

/** Like `interrupt`, but outside a shared room it also stops the turns of other processes, channels and restarts. */
export async function stop(services: Tracking, seat: Seat): Promise<number> {
  const { shared, character, roomId: room } = seat;
  const [count] = await Promise.all([interrupt(services, seat), !shared && character.turns.stop({ room })]);
  return count;
}

/** `clear` erases what stands in the way, once the caller is known to be allowed another answer. */
export async function regenerate(
  services: Tracking,
  seat: Seat,
  { cues, spoken, continues, context }: Output & { continues?: boolean; context?: string },
  clear?: () => Promise<void>,
): Promise<Turn> {
  refuseIfShared(seat, "have a message answered again");
  const { character, caller, roomId } = seat;
  const lately = caller.operator ? [] : await character.history.list({ room: roomId, limit: 2 });
  await charge(seat, { answers: 1, text: lately.map(({ text }) => text).join("\n") });
  await clear?.();
  await interrupt(services, seat);
  return services.traffic.track(
    seat,
    character[continues ? "continue" : "regenerate"](
      { room: roomId },
      { data: caller.data, context, cues, spoken },
    ),
  );
}

/** Has a message that got no answer answered. It can overrule the gate, so it is the operator's. */
export function retry({ traffic }: Tracking, seat: Seat, id: string, { cues, spoken }: Output): Turn {
  if (!seat.caller.operator) throw operatorOnly("retry a message");
  return traffic.track(seat, seat.character.turns.retry({ room: seat.roomId, id }, { cues, spoken }));
}

/** The message with this id or, if people do not see that line, the next. */
export async function messageFrom({ character, roomId: room }: Seat, id: string) {
  const { history } = character;
  const [before] = await history.list({ room, before: id, limit: 1 });
  const [message] = await history.list({ room, after: before?.seq ?? 0, limit: 1 });
  return message;
}

/** A customer may erase their whole chat, but may not cut what staff said out of one that goes on. */
export function refuseIfStaffs({ caller }: Seat, erased: readonly (HistoryMessage | undefined)[]): void {
  if (caller.operator || !erased.some((message) => message?.staff)) return;
  throw new GreenroomError("conflict", {
    message: "That would erase what staff said.",
    hint: "Erase your own messages, or the whole history.",
  });
}

/** Erases everything after the message `to`, or without it the whole history. */
export async function rewind(seat: Seat, to: string | undefined): Promise<number> {
  refuseIfShared(seat, "erase the history");
  const { character, caller, roomId: room } = seat;
  let page = to === undefined || caller.operator ? [] : [await messageFrom(seat, to)];
  for (let last = page.at(-1); last; last = page.at(-1)) {
    refuseIfStaffs(
      seat,
      page.filter((message) => message?.id !== to),
    );
    page = await character.history.list({ room, after: last.seq, limit: PAGE });
  }
  return character.history.rewind({ room, to });
}
