// What the host does to a room from outside its turns: change its settings, and speak in it.
import {
  GreenroomError,
  type Line,
  newId,
  type Outcome,
  type RoomChange,
  type RoomRef,
  type RoomSettings,
} from "@greenroom/core";
import { listSpeaker, noteSpeaker, roomMismatch } from "./arriving/store-arrival.ts";
import { type OpenRoom, withoutBlanks } from "./open-room.ts";
import { enqueue, withdrawReplies } from "./sending/outbox.ts";
import { finishErasure } from "./stored/erasure.ts";
import type { RoomDraft } from "./stored/room-draft.ts";
import { changeSettings, isPaused, settingsOf } from "./stored/room-settings.ts";
import { closePending, replied } from "./stored/turn-records.ts";

const PAUSED: Outcome = { status: "dropped", reasons: ["paused"] };

/** With these, a room that does not exist is created. */
export interface NewRoom {
  readonly ref?: RoomRef;
  readonly channel?: string;
  /** Whose direct room it is. */
  readonly personId?: string;
}

function place(draft: RoomDraft, { ref, channel, personId }: NewRoom): void {
  const { state } = draft;
  const mismatch = ref && roomMismatch(state, ref);
  if (mismatch) throw mismatch;
  if (channel) state.channel = channel;
  if (!personId || state.hasSpeaker) return;
  noteSpeaker(state, personId);
  listSpeaker(draft, personId);
}

/** Closes the lines that await a turn. Those of a turn that has begun are left to it, since it may have work to store. */
function dropPending(draft: RoomDraft, now: number): number[] {
  const { lease, turn, pending } = draft.state;
  const seqs = lease || turn.status === "unfinished" ? [] : pending.map(({ seq }) => seq);
  if (seqs.length > 0) closePending(draft, seqs, PAUSED, now);
  return seqs;
}

/** `reason` is why the room needs staff. */
export async function updateSettings(
  room: OpenRoom,
  { reason, ...change }: RoomChange & { readonly reason?: string },
  target: NewRoom = {},
): Promise<RoomSettings> {
  const { log, driver, services } = room;
  const { clock, events } = services;
  const update = (draft: RoomDraft) => {
    const { state } = draft;
    const [before, now] = [{ ...state }, clock.now()];
    place(draft, target);
    state.settings = changeSettings(state.settings, change, now);
    const pauses = isPaused(state, now) && !isPaused(before, now);
    if (pauses) {
      state.pauses = (state.pauses ?? 0) + 1;
      withdrawReplies(draft, services);
    }
    const asksForStaff = change.needsStaff && before.settings?.needsStaffSince === undefined;
    return { state, asksForStaff, pauses, dropped: pauses ? dropPending(draft, now) : [] };
  };
  await room.storedUnlessInHook();
  const { state, asksForStaff } = await log.update(update, {
    create: target.ref && withoutBlanks(target.ref),
    onCommitted({ state: { room: where }, pauses, dropped }) {
      driver.stopIfAsked();
      if (pauses) events.emit("turns.stopped", { room: where });
      if (dropped.length > 0) room.settle(dropped, PAUSED);
    },
  });
  await finishErasure(log, services);
  if (state.pending.some(({ held }) => held)) driver.wake();
  events.emit("room.changed", { room: state.room });
  if (asksForStaff) events.emit("staff.requested", { room: state.room, reason });
  return settingsOf(state, clock.now());
}

/** Stops the room's turns, and takes back what they have yet to send. */
export async function stopTurns(room: OpenRoom): Promise<void> {
  const { log, services } = room;
  await room.stopTurns();
  if (!log.state?.outbox.length) return;
  await log.update((draft) => withdrawReplies(draft, services));
  await finishErasure(log, services);
}

/** History and memory stay, and prompts begin after what has been said so far. */
export async function startAfresh(room: OpenRoom): Promise<void> {
  await room.storedUnlessInHook();
  await room.log.refresh();
  await room.log.update(({ state }) => {
    state.freshFrom = state.head + 1;
    state.windowStart = state.freshFrom;
  });
}

/** Staff have seen the results so far and spoken, so the character is left only those with files to hand over. */
async function leaveReportsToStaff({ log }: OpenRoom, { state }: RoomDraft): Promise<void> {
  const reports = await log.bySeq(state.pending.flatMap(({ seq, held }) => (held ? seq : [])));
  const told = reports.filter(({ attachments }) => !attachments?.length);
  state.pending = state.pending.filter(({ seq }) => !told.some((line) => line.seq === seq));
}

/** Stores a line of the character's or of a staff member's, and queues its delivery. A repeated id gives the first line. */
export async function say(
  room: OpenRoom,
  { text, from, id, command }: Pick<Line, "text" | "from" | "command"> & { readonly id?: string },
  target: NewRoom = {},
): Promise<Line> {
  const { log, driver, services } = room;
  const { self, clock, events } = services;
  const staff = from?.id === self.id ? undefined : from;
  const append = async (draft: RoomDraft) => {
    const { state } = draft;
    place(draft, target);
    if (state.settings?.allowed === false) {
      const hint = "Allow it with `rooms.update`.";
      throw new GreenroomError("not_allowed", {
        message: `The room "${log.roomId}" has been refused.`,
        hint,
      });
    }
    const [first] = await log.byId(id === undefined ? [] : [id]);
    // Others choose ids in this room too, and one of theirs must not pass for these words having been said.
    if (first && !first.erased && (first.from?.id !== (staff ?? self).id || !first.staff !== !staff)) {
      throw new GreenroomError("conflict", {
        message: `Someone else's message has the id "${id}".`,
        hint: "Use another id, or none.",
      });
    }
    if (first) return { state, line: first, isNew: false };

    if (staff) listSpeaker(draft, staff.id);
    const at = clock.now();
    if (staff && isPaused(state, at)) await leaveReportsToStaff(room, draft);
    const speaker = staff
      ? ({ from: staff, staff: true } as const)
      : { from: { id: self.id, name: self.name } };
    const line = draft.append({
      id: id ?? newId(),
      at,
      kind: "message",
      text,
      ...speaker,
      ...(command && { command }),
    });
    enqueue(draft, line, [{ content: { type: "text", text } }], at);
    const answersCall = staff && state.settings?.needsStaffSince !== undefined;
    if (answersCall) state.settings = changeSettings(state.settings, { needsStaff: false }, at);
    return { state, line, isNew: true, answersCall };
  };
  await room.storedUnlessInHook();
  await services.refreshPersona();
  await log.refresh();
  const { state, line, isNew, answersCall } = await log.update(append, {
    create: target.ref && withoutBlanks(target.ref),
  });
  if (!isNew) return line;
  events.emit("reply.committed", {
    room: state.room,
    unprompted: true,
    ...(staff && { from: staff }),
    ...(!staff && !command && { scripted: true }),
    ...replied(line, true),
  });
  if (answersCall) events.emit("room.changed", { room: state.room });
  if (state.outbox.length > 0) driver.wake();
  return line;
}
