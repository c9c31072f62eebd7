import {
  type Clock,
  capReached,
  type DropReason,
  type GateVerdict,
  isLive,
  LIMITS,
  type Line,
  RESERVED_ID_PREFIX,
} from "@greenroom/core";
import type { WindowSize } from "../../prompt/window.ts";
import { selectWindow } from "../../prompt/window.ts";
import type { BatchEntry, TurnInput } from "../../turn/turn-state.ts";
import type { GateServices } from "../arriving/store-arrival.ts";
import { gateFacts } from "../arriving/store-arrival.ts";
import { STALE_MS } from "../sending/outbox.ts";
import { hasWaited } from "../stored/open-turn.ts";
import type { RoomLog } from "../stored/room-log.ts";
import { gateSettingsIn, isPaused } from "../stored/room-settings.ts";
import type { Pending, RoomState } from "../stored/room-state.ts";
import type { Outputs } from "./outputs.ts";

const SETTLE_MS = 800;
const MOST_SETTLE_MS = 3_000;
/** @limit Messages that one turn answers */
const MOST_IN_BATCH = 50;
/** How long a cue that must be answered, such as a promise's, waits for a service. */
const FORCED_CUE_MS = 2 * 3_600_000;

export interface BatchServices extends GateServices {
  readonly clock: Clock;
  readonly window: WindowSize;
  readonly outputs: Outputs;
}

/** The pending lines that one turn answers. */
export type Batch = readonly (BatchEntry & Pending)[];

/** When a burst of messages counts as finished: after a short quiet with nobody typing, or three seconds at most. */
export function settledAt({ pending }: RoomState, typingAt: number): number {
  const first = pending[0]?.settles;
  const last = pending.at(-1)?.settles;
  if (first === undefined || last === undefined || pending.some(({ settles }) => settles === undefined))
    return 0;
  return Math.min(first + MOST_SETTLE_MS, typingAt > last ? Number.POSITIVE_INFINITY : last + SETTLE_MS);
}

/** The oldest pending lines that fit one prompt. */
export async function takeBatch(log: RoomLog, pending: readonly Pending[]): Promise<Batch> {
  const candidates = pending.slice(0, MOST_IN_BATCH);
  const lines = await log.bySeq(candidates.map(({ seq }) => seq));
  const batch: (BatchEntry & Pending)[] = [];
  let length = 0;
  for (const entry of candidates) {
    const line = lines.find(({ seq }) => seq === entry.seq);
    if (!line) continue;
    length += line.text.length;
    if (length > LIMITS.messageLength && batch.length > 0) break;
    batch.push({ ...entry, line });
  }
  return batch;
}

/** A notice that the character gave itself, as a chance to speak. */
export const isCue = ({ kind, id }: Line): boolean => kind === "notice" && id.startsWith(RESERVED_ID_PREFIX);

/** Why a line that passed the gate on arrival should no longer get a turn. */
export function reasonToDrop(
  entry: Batch[number],
  state: RoomState,
  recent: readonly Line[],
  services: BatchServices,
): DropReason | undefined {
  const { line, heardAt, verdict, retry } = entry;
  if (isPaused(state, services.clock.now())) return "paused";
  if (line.kind === "work") return undefined;
  const ageMs = services.clock.now() - heardAt;
  if (state.room.kind === "group" && ageMs > STALE_MS) return "stale";
  if (retry && isCue(line) && ageMs > (verdict.disposition === "force" ? FORCED_CUE_MS : STALE_MS))
    return "stale";

  const spokeSince = (recent.findLast(({ from }) => from?.id === services.self.id)?.seq ?? 0) > line.seq;
  if (!spokeSince || !line.from || verdict.reasons.includes("host_request")) return undefined;
  const others = recent.filter(({ seq }) => seq !== line.seq);
  return capReached(gateFacts(state, line, others, services), gateSettingsIn(state, services.gate));
}

export function mergeVerdicts(batch: Batch): GateVerdict {
  if (batch.length === 1 && batch[0]) return batch[0].verdict;
  return {
    disposition: batch.some(({ verdict }) => verdict.disposition === "force") ? "force" : "deliberate",
    reasons: [...new Set(batch.flatMap(({ verdict }) => verdict.reasons))],
  };
}

export const turnIdOf = ({ uid, turn }: RoomState): string => `${uid}-${turn.number}`;

type FromRoom = Omit<TurnInput, "recovered" | "signal" | "stopWork" | "emit" | "context" | "activity">;

/** Reports and thoughts from when a room was one person's may hold what is known only in their private chats. */
const withoutPrivateWork = (lines: readonly Line[], until: number): Line[] =>
  lines.flatMap((line) => {
    if ((line.turn?.watermark ?? line.seq) > until) return line;
    if (line.kind === "work") return [];
    return line.turn ? { ...line, turn: { ...line.turn, decision: undefined } } : line;
  });

/** The lines that a prompt in this room may hold, and where its window starts. */
export function windowIn(
  { privateUntil, windowStart, freshFrom = 0 }: RoomState,
  recent: readonly Line[],
  given: { batch: readonly Line[]; watermark: number; size: WindowSize },
) {
  const start = Math.max(windowStart, freshFrom);
  return selectWindow(privateUntil ? withoutPrivateWork(recent, privateUntil) : recent, { ...given, start });
}

/** What a turn on this batch gets to see, and where the room's window starts after it. */
export function turnInputFor(
  state: RoomState,
  recent: RoomLog["lines"],
  batch: Batch,
  services: BatchServices,
): FromRoom {
  // Lines that wait for a later turn are hidden from this one, or they would be answered twice.
  // A live audience is answered out of order, so hiding its lines would hide the character's own replies.
  const later = state.pending.find(({ seq, verdict }) => seq > (batch.at(-1)?.seq ?? 0) && !isLive(verdict));
  const watermark = later ? later.seq - 1 : state.head;
  const replaces = batch.find(({ replaces, continues }) => replaces && !continues)?.replaces;
  const replaced = replaces ? recent.find(({ seq }) => seq === replaces) : undefined;
  const shown = replaced ? recent.filter((line) => line !== replaced) : recent;
  const window = windowIn(state, shown, {
    batch: batch.map(({ line }) => line),
    watermark,
    size: services.window,
  });
  const channel = services.channels.get(state.channel ?? "");
  const capabilities = services.outputs.capabilities(state.room.id, channel?.capabilities ?? {});
  const output = batch.at(-1)?.output;
  return {
    turnId: turnIdOf(state),
    room: state.room,
    instructions: state.settings?.instructions,
    verdict: mergeVerdicts(batch),
    batch,
    history: window.lines,
    windowStart: window.start,
    watermark,
    replacing: replaced?.id,
    continuing: batch.at(-1)?.continues,
    now: services.clock.now(),
    waited: hasWaited(state.turn) || Boolean(batch.at(-1)?.complete),
    capabilities: output ? { ...capabilities, [output]: true } : capabilities,
    hasChannel: state.channel !== undefined,
    buffered: state.channel !== undefined && !channel?.streams,
  };
}
