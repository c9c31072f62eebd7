import {
  type Channel,
  type Clock,
  GATE_WINDOW,
  type GateFacts,
  type GateSettings,
  type GateVerdict,
  GreenroomError,
  gate,
  isLive,
  LIMITS,
  type Line,
  type Outcome,
  type RoomRef,
  storeKey,
} from "@greenroom/core";
import type { AskedCommand } from "../../features/commands.ts";
import type { Features } from "../../features/features.ts";
import { enqueue } from "../sending/outbox.ts";
import { stopWaiting } from "../stored/open-turn.ts";
import type { RoomDraft } from "../stored/room-draft.ts";
import { countAnswer, gateSettingsIn, isOutOfAnswers, isPaused } from "../stored/room-settings.ts";
import type { Self } from "../stored/room-state.ts";
import { type RoomState, speakers } from "../stored/room-state.ts";
import { holdReports } from "../stored/turn-records.ts";
import { type Arrival, outputOf } from "./arrival.ts";

export interface GateServices {
  readonly self: Self;
  readonly gate: GateSettings;
  readonly channels: ReadonlyMap<string, Channel>;
  readonly features: Features;
}

export interface ArrivalServices extends GateServices {
  readonly clock: Clock;
  /** The character writes prose, so it never waits for the rest of a burst of messages. */
  readonly roleplay?: boolean;
}

/** What became of an arrival: it has its outcome already, is the pending line with this sequence number, or is a command. */
export type ArrivalResult = { readonly line?: Line; readonly verdict?: GateVerdict } & (
  | { readonly outcome: Outcome }
  | { readonly pending: number }
  | { readonly line: Line; readonly command: AskedCommand }
);

const PAUSED: GateVerdict = { disposition: "drop", reasons: ["paused"] };
const OUT_OF_ANSWERS: GateVerdict = { disposition: "drop", reasons: ["rate_limited"] };

const MENTIONS = ["at_mention_must_reply", "direct_mention", "name_mention"];

export function roomMismatch({ room }: RoomState, named: RoomRef): GreenroomError | undefined {
  const field = (["kind", "space", "isolated"] as const).find(
    (key) => named[key] !== undefined && (named[key] || undefined) !== (room[key] || undefined),
  );
  if (!field) return undefined;
  return new GreenroomError("room_mismatch", {
    message: `The room "${room.id}" has ${field} ${room[field] ?? "unset"}, and the message says ${named[field]}.`,
    hint: "Who may know what depends on this, so it never changes. Use another room id.",
  });
}

/** A direct room holds what only its person may hear, so nobody else may speak there. */
export function refuseIntruder(
  { room, members, characterId }: RoomState,
  personId: string,
): GreenroomError | undefined {
  const allowed = room.kind === "direct" && (room.person ? [room.person] : members);
  if (!allowed || personId === characterId || allowed.includes(personId)) return undefined;
  return new GreenroomError("not_allowed", {
    message: `The direct room "${room.id}" is someone else's, so "${personId}" cannot speak in it.`,
    hint: 'Give each person a direct room of their own, or use a room of the kind "group".',
  });
}

/** Fills in the place and author of the message that a line quotes. */
export function resolveQuote(line: Omit<Line, "seq">, known: readonly Line[]): Omit<Line, "seq"> {
  const { replyTo } = line;
  const quoted =
    replyTo && known.findLast(({ id, sentAs }) => id === replyTo.id || sentAs?.includes(replyTo.id));
  return quoted
    ? { ...line, replyTo: { id: quoted.id, seq: quoted.seq, personId: quoted.from?.id ?? replyTo.personId } }
    : line;
}

export const gateFacts = (
  state: RoomState,
  line: Line,
  recent: readonly Line[],
  { self, features }: GateServices,
): GateFacts => ({
  self,
  roomKind: state.room.kind,
  line,
  recent: recent.slice(-GATE_WINDOW).filter(({ command }) => !command),
  silentAt: state.silentAt,
  admittedAt: state.admittedAt,
  ...features.gateFacts(line, recent, state.room, state.settings?.talkativeness),
});

/** The gate's verdict, under the room's settings and in the mode that its channel calls for. */
export function gateIn(state: RoomState, line: Line, recent: readonly Line[], services: GateServices) {
  if (isPaused(state, line.at)) return PAUSED;
  const live = services.channels.get(state.channel ?? "")?.live;
  const settings = live ? ({ ...services.gate, mode: "live" } as const) : services.gate;
  const verdict = gate(gateFacts(state, line, recent, services), gateSettingsIn(state, settings));
  return verdict.disposition !== "drop" && !line.paid && isOutOfAnswers(state, line.at)
    ? OUT_OF_ANSWERS
    : verdict;
}

function verdictFor(
  draft: RoomDraft,
  line: Line,
  { respond }: Arrival,
  services: ArrivalServices,
): GateVerdict {
  if (isPaused(draft.state, services.clock.now())) return PAUSED;
  if (line.kind === "work") return { disposition: "force", reasons: ["pending_thread"] };
  if (respond === "always") return { disposition: "force", reasons: ["host_request"] };
  if (line.kind === "notice") return { disposition: "deliberate", reasons: ["world_event"] };
  return gateIn(draft.state, line, draft.lines.slice(0, -1), services);
}

/** A private room is its first speaker's. A desktop room stops being so when a second owner speaks in it. */
export function noteSpeaker(state: RoomState, personId: string): void {
  const { room } = state;
  if (room.kind !== "group" && room.person !== personId && (room.person || !state.hasSpeaker)) {
    if (room.person) Object.assign(state, { privateTo: room.person, privateUntil: state.head });
    state.room = { ...room, person: state.hasSpeaker ? undefined : personId };
  }
  state.hasSpeaker = true;
}

/** Lists the room as one that this person has spoken in, which is how erasure and export find their lines. */
export function listSpeaker(draft: RoomDraft, personId: string): void {
  const { characterId, room } = draft.state;
  if (draft.lines.findLast((line) => line.from?.id === personId)) return;
  draft.writes.push(
    speakers.put(storeKey(characterId, personId, room.id), { characterId, personId, roomId: room.id }),
  );
}

/** Keeps with a line what was decided of it. One that was only recorded, or is a command or a report, has no verdict. */
export function keepVerdict(draft: RoomDraft, result: ArrivalResult): void {
  const { line, verdict } = result;
  if (!line || line.kind === "work") return;
  const outcome = "outcome" in result ? result.outcome : undefined;
  if ("pending" in result) draft.amend(line, { heard: { verdict, turnsBefore: draft.state.recorded } });
  else if (outcome?.status === "dropped" && !outcome.reasons.includes("host_declined"))
    draft.amend(line, { heard: { ...(verdict && { verdict }), dropped: outcome.reasons } });
}

/** Stores one arrival in the draft, and puts it before the gate. `older` holds lines that have left the cache. */
export function storeArrival(
  draft: RoomDraft,
  arrival: Arrival,
  older: readonly Line[],
  services: ArrivalServices,
): ArrivalResult {
  const { state } = draft;
  const { from, request: asked } = arrival.line;
  const refusal =
    (arrival.room && roomMismatch(state, arrival.room)) ?? (from && refuseIntruder(state, from.id));
  if (refusal) return { outcome: { status: "failed", error: refusal.toJSON() } };
  // Work that was done is still recorded.
  if (state.settings?.allowed === false && arrival.line.kind !== "work")
    return { outcome: { status: "dropped", reasons: ["room_closed"] } };

  const known = older.length > 0 ? [...older, ...draft.lines] : draft.lines;
  const first = known.findLast(({ id }) => id === arrival.line.id);
  if (first) {
    const unfinished =
      arrival.respond !== "never" &&
      state.turn.status !== "waiting" &&
      state.pending.some(({ seq }) => seq === first.seq);
    return unfinished ? { pending: first.seq } : { outcome: { status: "dropped", reasons: ["duplicate"] } };
  }

  // A report that was on its way while its message was erased would bring the words back.
  if (asked && older.some(({ id, erased }) => erased && id === asked.messageId))
    return { outcome: { status: "dropped", reasons: ["retracted"] } };
  if (from && from.id !== services.self.id) {
    noteSpeaker(state, from.id);
    listSpeaker(draft, from.id);
  }
  if (arrival.channel) state.channel = arrival.channel;
  const line = draft.append(resolveQuote(arrival.line, known));
  const command = services.features.commandIn(line);
  if (command) draft.amend(line, { command: true });
  if (arrival.respond === "never")
    return { line, outcome: { status: "dropped", reasons: ["host_declined"] } };
  if (command) return { line, command };

  const now = services.clock.now();
  const { request } = arrival;
  if (request) {
    enqueue(draft, line, [{ content: { type: "request", request } }], now);
    return { line, outcome: { status: "waiting", request, requests: [request] } };
  }

  const verdict = verdictFor(draft, line, arrival, services);
  const passed = verdict.disposition !== "drop";
  if (passed || line.kind === "message") state.turn = stopWaiting(state.turn);
  if (!passed && line.kind === "work") holdReports(draft, [{ seq: line.seq, data: arrival.data }], now);
  if (!passed) return { line, verdict, outcome: { status: "dropped", reasons: verdict.reasons } };
  // Every commit rewrites the pending list, so its length is capped. Work reports and paid messages are exempt.
  // So are comments on a live stream, where the newest matter most and each turn drops the oldest instead.
  if (state.pending.length >= LIMITS.backlog && line.kind !== "work" && !line.paid && !isLive(verdict))
    return { line, outcome: { status: "dropped", reasons: ["backlog"] } };

  const complete =
    services.roleplay ||
    arrival.voice ||
    arrival.respond === "always" ||
    line.kind !== "message" ||
    isLive(verdict);
  const settles =
    arrival.channel && !complete && !verdict.reasons.some((reason) => MENTIONS.includes(reason));
  // A channel that reconnects passes on old messages, so their age counts from when they were sent.
  const heardAt = arrival.channel ? Math.min(line.at, now) : now;
  state.pending = [
    ...state.pending,
    {
      seq: line.seq,
      verdict,
      heardAt,
      data: arrival.data,
      usage: arrival.usage,
      paid: line.paid || undefined,
      settles: settles ? now : undefined,
      complete: complete || undefined,
      output: outputOf(arrival),
    },
  ];
  state.admittedAt = line.seq;
  if (from) countAnswer(state, line.at);
  return { line, verdict, pending: line.seq };
}
