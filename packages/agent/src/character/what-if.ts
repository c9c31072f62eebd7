import {
  GATE_WINDOW,
  type GateVerdict,
  type Line,
  type Model,
  type ModelMessage,
  type ToolDeclaration,
} from "@greenroom/core";
import type { NamedText } from "../prompt/system.ts";
import { turnInputFor } from "../rooms/answering/batch.ts";
import {
  gateIn,
  noteSpeaker,
  refuseIntruder,
  resolveQuote,
  roomMismatch,
} from "../rooms/arriving/store-arrival.ts";
import type { OpenRoom } from "../rooms/open-room.ts";
import { newRoomState } from "../rooms/stored/room-state.ts";
import { questionOf } from "../turn/run-turn.ts";
import { TurnPrompt } from "../turn/turn-prompt.ts";
import { TurnState } from "../turn/turn-state.ts";
import { toLine, type Utterance } from "./read-input.ts";

/** The first request of a turn, with the named blocks that it is made of. */
export interface PromptPreview {
  readonly blocks: readonly NamedText[];
  readonly messages: readonly ModelMessage[];
  readonly tools?: readonly ToolDeclaration[];
}

/** A place in the log from which every line was said after `at`, found by binary search. */
async function allLaterFrom(log: OpenRoom["log"], at: number): Promise<number> {
  const { head = 0, lagMs = 0 } = log.state ?? {};
  let [low, high] = [0, head + 1];
  while (high - low > GATE_WINDOW) {
    const middle = Math.floor((low + high) / 2);
    const [line] = await log.range({ after: middle - 1, limit: 1 });
    if (line && line.at - lagMs > at) high = middle;
    else low = middle;
  }
  return high;
}

/** The room as it stood when `input` was said, and the line that it would have become. Nothing is written. */
async function simulate(room: OpenRoom, input: Utterance) {
  const { log, services } = room;
  const { self, clock } = services;
  await room.storedUnlessInHook();
  await services.refreshPersona();
  const stored = await log.refresh();
  const mismatch = stored && (roomMismatch(stored, input.room) ?? refuseIntruder(stored, input.from.id));
  if (mismatch) throw mismatch;

  const said = toLine(input, self.id, clock.now());
  const older = await log.byId([input.id, said.replyTo?.id].filter((id) => id !== undefined));
  const place = older.find(({ id }) => id === input.id);
  const precedes = (line: Line) =>
    !line.erased && (place ? line.seq < place.seq : !input.at || line.at <= said.at);
  const recent = log.lines.every(precedes)
    ? log.lines
    : await log.last(GATE_WINDOW, place?.seq ?? (await allLaterFrom(log, said.at)), precedes);
  const seq = place?.seq ?? (recent === log.lines ? (stored?.head ?? 0) : (recent.at(-1)?.seq ?? 0)) + 1;
  const line = {
    seq,
    ...resolveQuote({ ...said, at: input.at ? said.at : (place?.at ?? said.at) }, [...older, ...recent]),
  };

  const current = { ...(stored ?? newRoomState(self.id, input.room, line.at)) };
  if (input.from.id !== self.id) noteSpeaker(current, input.from.id);
  const earlier = (mark: number | undefined) => (mark !== undefined && mark < seq ? mark : undefined);
  const state = {
    ...current,
    head: seq,
    pending: [],
    silentAt: earlier(current.silentAt),
    admittedAt: earlier(current.admittedAt),
  };
  return { state, line, recent, verdict: gateIn(state, line, recent, services) };
}

export async function explain(room: OpenRoom, input: Utterance): Promise<GateVerdict> {
  return (await simulate(room, input)).verdict;
}

/** For a line that the gate would drop, the prompt that it would get if it passed. */
export async function preview(room: OpenRoom, input: Utterance): Promise<PromptPreview> {
  const { services } = room;
  const { state, line, recent, verdict } = await simulate(room, input);
  const framed = turnInputFor(
    state,
    [...recent, line],
    [{ line, verdict, seq: line.seq, heardAt: line.at, ...(services.roleplay && { complete: true }) }],
    services,
  );
  const { signal } = new AbortController();
  const turn = new TurnState(
    { ...framed, recovered: [], signal, stopWork: { signal }, emit() {} },
    services.self.id,
  );
  const prompt = await TurnPrompt.open(turn, services.turn);
  const [model] = services.turn.models as [Model];
  const { system, now, messages } = await prompt.render(model, questionOf(turn, services.turn));
  return { blocks: [...system.blocks, ...now], messages, tools: system.tools };
}
