import {
  type DeliveryContent,
  defineCollection,
  type ErrorCode,
  type ErrorInfo,
  type GateVerdict,
  type IndexEntry,
  type Json,
  type Lease,
  newShortId,
  type Room,
  type Store,
  storeKey,
  type Usage,
} from "@greenroom/core";
import { backoffMs, isTransient } from "../../backoff.ts";
import type { OpenTurn } from "./open-turn.ts";
import { FIRST_TURN, hasWaited, startsAt, startWaiting } from "./open-turn.ts";
import type { Governed } from "./room-settings.ts";

/** The character, as its rooms know it. `names` are all that it answers to. */
export interface Self {
  readonly id: string;
  readonly name: string;
  readonly names: readonly string[];
}

/** Why a line or a delivery waits after a failure, and until when. */
export interface Retry {
  readonly at: number;
  /** How many attempts in a row have failed in this way. */
  readonly failures: number;
  readonly code: ErrorCode;
  readonly reason?: string;
  readonly transient: boolean;
}

export function nextRetry(last: Retry | undefined, error: ErrorInfo, now: number): Retry {
  const transient = isTransient(error);
  const failures = last?.transient === transient ? last.failures + 1 : 1;
  const { code, reason } = error;
  return { at: now + backoffMs(failures, error), failures, code, ...(reason && { reason }), transient };
}

/** A stored line that has passed the gate and awaits its turn. */
export interface Pending {
  readonly seq: number;
  readonly verdict: GateVerdict;
  readonly heardAt: number;
  readonly paid?: number;
  /** When it arrived, if it may be part of a burst from a channel. */
  readonly settles?: number;
  /** Its sender has certainly finished, so the character may not `wait` for more. */
  readonly complete?: true;
  /** What its caller does with the reply besides showing it. */
  readonly output?: "cues" | "spoken";
  readonly data?: Json;
  readonly usage?: Usage;
  /** The reply that this turn's reply is another take of. */
  readonly replaces?: number;
  /** That take is the old one with this turn's words added. */
  readonly continues?: true;
  /** A report that a pause kept from being told. It gets its turn when the pause ends. */
  readonly held?: true;
  readonly retry?: Retry;
}

export interface OutboxEntry {
  readonly key: string;
  /** The line that it delivers. */
  readonly seq: number;
  readonly messageId: string;
  readonly content: DeliveryContent;
  readonly unspoken?: true;
  readonly delayMs: number;
  readonly queuedAt: number;
  /** Sends whose result is unknown. Each is counted before it begins, so that this holds after a crash. */
  readonly sends: number;
  readonly retry?: Retry;
}

/**
 * All that is known of a room besides its log. Every commit to the room is conditional on this record's
 * version, which orders the log, fences the lease and tells a process that its cached copy is stale.
 */
export interface RoomState extends Governed {
  characterId: string;
  room: Room;
  /** Unique across stores and scopes. Turn and run ids begin with it. */
  uid: string;
  createdAt: number;
  /** The channel that its replies go out on. */
  channel?: string;
  /** Someone has spoken, so a room with no `person` by now never gets one. */
  hasSpeaker?: true;
  /** Once a second person has spoken in a private room: whose it was, and its last line before that. */
  privateTo?: string;
  privateUntil?: number;
  /** In a direct room that 0.1.0 let a second person join: all who had spoken there. Nobody else may. */
  members?: readonly string[];

  /** The last line's sequence number. */
  head: number;
  /** Lines up to here are in the text index. */
  indexed: number;
  /** Counts changes to existing lines. */
  edits: number;
  /** The `head` when people could last see a line change. */
  changedAt?: number;
  /** The latest time of any line, and the furthest that a line has been out of time order. They bound a search by time. */
  latestAt?: number;
  lagMs?: number;
  /** In a room from 0.1.0, how far the text index has been given stems, and what erasure searches by. True once it all has. */
  backfilled?: number | true;
  /** The first line that prompts show. */
  windowStart: number;
  /** Prompts show no line before this one, where the conversation was started afresh. */
  freshFrom?: number;
  /** A line has carried a card's variables, so they are worth looking for before the window. */
  hasVariables?: true;
  /** Counts the times that it was paused, so that a turn can tell that it was, however briefly. */
  pauses?: number;
  /** Counts the times that a process stopped a turn that another was taking. */
  stops?: number;
  /** For the gate: the last line that the character chose to be silent on, and the last that the gate passed. */
  silentAt?: number;
  admittedAt?: number;

  pending: readonly Pending[];
  turn: OpenTurn;
  /** The last turn record's sequence number. */
  recorded: number;

  outbox: readonly OutboxEntry[];
  /** Erased messages whose derived records may still exist. */
  erasing: readonly string[];
  /** Messages that have other words now, and whose former words may still have derived records. */
  revising?: readonly string[];
  lease?: Lease;
  /** Counts the leases granted, so that a commit made under an earlier one can be refused. */
  fence: number;
}

export const newRoomState = (characterId: string, room: Room, createdAt: number): RoomState => ({
  characterId,
  room,
  uid: newShortId(),
  createdAt,
  head: 0,
  indexed: 0,
  backfilled: true,
  edits: 0,
  windowStart: 0,
  pending: [],
  turn: FIRST_TURN,
  recorded: 0,
  outbox: [],
  erasing: [],
  fence: 0,
});

/** Whether this is the person's private chat, even if someone else has since joined in. */
export const isChatOf = (state: RoomState | undefined, personId: string): boolean =>
  (state?.room.person ?? state?.privateTo) === personId;

/** When the pending lines can have their turn. Undefined if there are none, or they wait for another message or for the host. */
export function turnDueAt({ pending, turn, outbox, settings }: RoomState): number | undefined {
  const earliest = startsAt(turn);
  if (pending.length === 0 || earliest === undefined) return undefined;
  const isHeld = turn.status !== "unfinished" && pending.every(({ held }) => held);
  const pause = isHeld && (settings?.allowed === false || settings?.pause);
  if (pause === true) return undefined;
  // New lines join those that wait for a service, but do not wait for a report that failed in another way.
  const outage = pending.find(({ retry }) => retry?.transient)?.retry;
  const retryAt = outage?.at ?? Math.min(...pending.map(({ retry }) => retry?.at ?? 0));
  return Math.max(earliest, retryAt, pause || 0, outbox[0]?.retry?.at ?? 0);
}

export const hasRetries = ({ pending }: RoomState): boolean => pending.some(({ retry }) => retry);

/** When some process should look at the room, should its holder not have finished by then. */
function dueAt(state: RoomState): number | undefined {
  if (state.lease) return state.lease.expiresAt;
  if (state.erasing.length > 0 || state.revising?.length) return 0;
  const [delivery] = state.outbox;
  return delivery ? (delivery.retry?.at ?? 0) : turnDueAt(state);
}

export const roomKeys = {
  id: (characterId: string, roomId: string) => storeKey(characterId, roomId),
  all: (characterId: string) => storeKey("all", characterId),
  due: (characterId: string) => storeKey("due", characterId),
  needsStaff: (characterId: string) => storeKey("needs-staff", characterId),
  /** Names both the log and its text index. */
  lines: (characterId: string, roomId: string) => storeKey("lines", characterId, roomId),
  turns: (characterId: string, roomId: string) => storeKey("turns", characterId, roomId),
};

function indexesOf(state: RoomState): IndexEntry[] {
  const due = dueAt(state);
  const since = state.settings?.needsStaffSince;
  const entries = [{ key: roomKeys.all(state.characterId), order: state.createdAt }];
  if (due !== undefined) entries.push({ key: roomKeys.due(state.characterId), order: due });
  if (since !== undefined) entries.push({ key: roomKeys.needsStaff(state.characterId), order: since });
  return entries;
}

/** As 0.1.0 stored it, with the open turn spread over five fields. */
interface Format1 extends Omit<RoomState, "turn" | "hasSpeaker"> {
  peopled?: true;
  turn: number;
  failures: number;
  begun?: true;
  waiting?: { until?: number };
  waited?: true;
}

function fromFormat1({
  peopled,
  turn: number,
  failures,
  begun,
  waiting,
  waited,
  ...rest
}: Format1): RoomState {
  let turn: OpenTurn = { number, status: waited ? "waited" : "new" };
  if (waiting) turn = startWaiting(turn, waiting.until);
  if (begun && startsAt(turn) !== undefined)
    turn = { number, status: "unfinished", crashes: failures, waited: hasWaited(turn) };
  return { ...rest, hasSpeaker: peopled, turn };
}

export const roomStates = defineCollection<RoomState>("rooms", indexesOf, [fromFormat1]);

/** A room's state as the store has it, without opening the room. */
export const loadRoomState = async (
  store: Store,
  characterId: string,
  roomId: string,
): Promise<RoomState | undefined> => (await roomStates.get(store, roomKeys.id(characterId, roomId)))?.value;

/** Which rooms each person has spoken in, so that forgetting them need not read every log. */
export const speakers = defineCollection<{ characterId: string; personId: string; roomId: string }>(
  "speakers",
  ({ characterId, personId }) => [{ key: storeKey(characterId, personId), order: 0 }],
);
