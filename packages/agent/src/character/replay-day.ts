import { createPause, GATE_WINDOW, type GateVerdict, type Line, type RoomChange } from "@greenroom/core";
import { type HistoryMessage, toHistory } from "../history/history-message.ts";
import { type GateServices, gateIn } from "../rooms/arriving/store-arrival.ts";
import type { OpenRoom } from "../rooms/open-room.ts";
import { noSuchRoom, type RoomLog } from "../rooms/stored/room-log.ts";
import { changeSettings, countAnswer, type StoredSettings } from "../rooms/stored/room-settings.ts";
import type { RoomState } from "../rooms/stored/room-state.ts";

const DAY_MS = 24 * 3_600_000;
/** @limit Lines replayed to try a room's settings */
const MOST_LINES = 5_000;
const MOST_CHANGES = 100;
const PAGE = 250;

/** How many messages the character had to answer, was left to decide on, and never saw. */
type Counts = Record<GateVerdict["disposition"], number>;

/**
 * A room's last day, put before the gate twice. The character's replies stay as they were, so this tells how often
 * a model would have been asked, and not what it would have said.
 */
export interface DayReplay {
  /** Under the room's settings, leaving aside any pause, and under the proposed ones. */
  readonly current: Counts;
  readonly proposed: Counts;
  /** The last hundred messages on which the two differ, oldest first. */
  readonly changes: readonly { message: HistoryMessage; current: GateVerdict; proposed: GateVerdict }[];
  /** The day had more than 5,000 lines, and only the last of them were replayed. */
  readonly truncated: boolean;
}

/** Judges lines one after another, with the counters that the gate would have kept. */
function createJudge(stored: RoomState, settings: StoredSettings, services: GateServices) {
  const state: RoomState = {
    ...stored,
    settings,
    silentAt: undefined,
    admittedAt: undefined,
    answers: undefined,
  };
  const counts: Counts = { force: 0, deliberate: 0, drop: 0 };
  function judge(line: Line, recent: readonly Line[]): GateVerdict {
    const verdict = gateIn(state, line, recent, services);
    counts[verdict.disposition]++;
    if (verdict.disposition === "drop") return verdict;
    state.admittedAt = line.seq;
    countAnswer(state, line.at);
    return verdict;
  }
  return { counts, judge };
}

/** The lines said after `since`, as far as they are replayed, with enough earlier ones for the gate to look back on. */
async function readSince(log: RoomLog, { head, lagMs = 0 }: RoomState, since: number): Promise<Line[]> {
  const lines: Line[] = [];
  for (let before = head + 1; before > Math.max(1, head - MOST_LINES - GATE_WINDOW); before -= PAGE) {
    lines.unshift(
      ...(await log.range({ before, limit: PAGE, newest: true })).filter(({ erased }) => !erased),
    );
    // No line is later than one that follows it by more than `lagMs`.
    const first = lines[GATE_WINDOW];
    if (first && first.at + lagMs <= since) break;
  }
  return lines;
}

export async function replayDay(room: OpenRoom, change: RoomChange): Promise<DayReplay> {
  const { log, services } = room;
  const { self, clock, features } = services;
  await room.storedUnlessInHook();
  await services.refreshPersona();
  const state = await log.refresh();
  if (!state) throw noSuchRoom(log.roomId);

  const now = clock.now();
  const settings = changeSettings(state.settings, { paused: false, allowed: true }, now);
  const current = createJudge(state, settings, services);
  const proposed = createJudge(state, changeSettings(settings, change, now), services);
  const lines = await readSince(log, state, now - DAY_MS);
  const isOfDay = ({ at }: Line) => at > now - DAY_MS;
  const isReplayed = ({ seq }: Line) => seq > state.head - MOST_LINES;
  const changes: DayReplay["changes"][number][] = [];
  const pause = createPause();
  for (const [position, line] of lines.entries()) {
    const isHeard = line.from && line.from.id !== self.id && !line.staff && !features.commandIn(line);
    if (!isHeard || !isOfDay(line) || !isReplayed(line)) continue;
    const recent = lines.slice(Math.max(0, position - GATE_WINDOW), position);
    const verdicts = { current: current.judge(line, recent), proposed: proposed.judge(line, recent) };
    if (verdicts.current.disposition !== verdicts.proposed.disposition)
      changes.push(...toHistory([line]).map((message) => ({ message, ...verdicts })));
    await pause();
  }
  return {
    current: current.counts,
    proposed: proposed.counts,
    changes: changes.slice(-MOST_CHANGES),
    truncated: lines.some((line) => isOfDay(line) && !isReplayed(line)),
  };
}
