import type { HistoryMessage, TurnRecord } from "greenroom";
import type { ErrorInfo, GateVerdict, OpenRequest } from "greenroom/core";
import type { Frame } from "greenroom/server";

/** As JSON carries it. */
export type Message = Omit<HistoryMessage, "at"> & { readonly at: string | Date };

/** What became of one line. */
export interface Fate {
  readonly verdict: GateVerdict;
  readonly outcome?: {
    readonly status: TurnRecord["outcome"]["status"];
    readonly reasons?: readonly string[];
  };
  /** The lookups and handoffs of its turn. */
  readonly steps: readonly string[];
}

export interface RoomState {
  readonly status: "connecting" | "ready" | "offline";
  readonly messages: readonly Message[];
  readonly hasEarlier: boolean;
  readonly fates: ReadonlyMap<string, Fate>;
  readonly requests: readonly OpenRequest[];
  /** The turn under way. `text` is gone once the reply is among the messages. */
  readonly turn?: Partial<Fate> & { readonly steps: readonly string[]; readonly text?: string };
  readonly error?: ErrorInfo;
}

export const EMPTY_ROOM: RoomState = {
  status: "connecting",
  messages: [],
  hasEarlier: false,
  fates: new Map(),
  requests: [],
};

const STEPS = ["inspect", "recall", "consult", "load_skill", "delegate"];

export const stepsOf = (actions: readonly (string | undefined)[]): string[] =>
  STEPS.filter((step) => actions.includes(step));

function withFates({ fates }: RoomState, ids: readonly string[], fate: Fate): RoomState["fates"] {
  return new Map([...fates, ...ids.map((id) => [id, fate] as const)]);
}

function withTurnEvent(turn: NonNullable<RoomState["turn"]>, frame: Frame): RoomState["turn"] {
  if (frame.type === "text") return { ...turn, text: (turn.text ?? "") + frame.text };
  if (frame.type === "gate") return { ...turn, verdict: frame.verdict };
  if (frame.type === "action")
    return { ...turn, steps: stepsOf([...turn.steps, frame.event.decision?.action]) };
  return turn;
}

/** The room after one more frame of its feed. */
export function applyFrame(state: RoomState, frame: Frame, characterId: string): RoomState {
  const { turn, messages, requests } = state;
  switch (frame.type) {
    case "message": {
      const { message } = frame;
      const others = messages.filter(({ id }) => id !== message.id);
      const isReply = message.from?.id === characterId;
      return {
        ...state,
        messages: [...others, message],
        turn: turn && isReply ? { ...turn, text: undefined } : turn,
      };
    }
    case "message.dropped": {
      const fate = { verdict: { disposition: "drop", reasons: frame.reasons }, steps: [] } as const;
      return { ...state, fates: withFates(state, [frame.messageId], fate) };
    }
    case "request.opened":
      return { ...state, requests: [...requests.filter(({ id }) => id !== frame.request.id), frame.request] };
    case "worker.started":
    case "tool.started":
    case "worker.ended": {
      const isSettled = frame.type !== "worker.ended" || frame.status !== "waiting";
      return isSettled
        ? { ...state, requests: requests.filter(({ runId }) => runId !== frame.runId) }
        : state;
    }
    case "turn.started":
      return { ...state, turn: { steps: [], text: "" }, error: undefined };
    case "turn.ended": {
      const { outcome, messageIds } = frame;
      const fates = turn?.verdict
        ? withFates(state, messageIds, { ...turn, verdict: turn.verdict, outcome })
        : state.fates;
      return {
        ...state,
        fates,
        turn: undefined,
        error: outcome.status === "failed" ? outcome.error : undefined,
      };
    }
    default:
      return turn ? { ...state, turn: withTurnEvent(turn, frame) } : state;
  }
}
