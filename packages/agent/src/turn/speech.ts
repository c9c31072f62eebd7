import {
  type Clock,
  type Cue,
  createRepeatCheck,
  createSentenceSplitter,
  isAddressed,
} from "@greenroom/core";
import { type Hooks, runHook } from "../character/hooks.ts";
import type { TurnState } from "./turn-state.ts";

type Piece = string | Cue;

/** One stage between the parser and the room. */
interface Stage {
  push(piece: Piece): void;
  /** Resolves once everything pushed has been passed on or withheld. */
  end(): Promise<Withheld> | Withheld;
}

export type Withheld = "duplicate_response" | "blocked_by_hook" | undefined;

export interface Speech extends Stage {
  /** Whatever has not been released yet never will be. */
  cancel(): void;
}

const REPEAT_MEMORY = 6;

/** Keeps pieces back for as long as `undecided` says so, and at the end unless `refuse` does. */
function holdBack(
  next: Stage,
  undecided: (text: string) => boolean,
  refuse?: (text: string) => Withheld,
): Stage {
  let held: Piece[] | undefined = [];
  let text = "";
  const flush = () => {
    for (const piece of held ?? []) next.push(piece);
    held = undefined;
  };
  return {
    push(piece) {
      if (!held) return next.push(piece);
      held.push(piece);
      if (typeof piece === "string") text += piece;
      if (!undecided(text)) flush();
    },
    end() {
      const refused = held && refuse?.(text);
      if (refused) return refused;
      flush();
      return next.end();
    },
  };
}

/** Passes each sentence through `check`, in order, while the model goes on writing. */
function bySentence(next: Stage, check: (sentence: string) => Promise<string | undefined>): Stage {
  let queue = Promise.resolve();
  let gap: string | undefined;
  let blocked = false;
  const enqueue = (step: () => Promise<void> | void) => {
    queue = queue.then(step);
    // The failure is reported by `end`, which a cancelled attempt never reaches.
    queue.catch(() => {});
  };
  async function pass(piece: string) {
    const sentence = piece.trim();
    const before = piece.slice(0, piece.length - piece.trimStart().length);
    const checked = sentence && (await check(sentence))?.trim();
    if (checked) next.push((gap === undefined ? "" : gap + before) + checked);
    else blocked ||= sentence !== "";
    if (checked) gap = piece.slice(piece.trimEnd().length);
    else if (gap === "") gap = sentence ? before : piece;
  }
  const split = () => createSentenceSplitter({ onSentence: (piece) => enqueue(() => pass(piece)) });
  let splitter = split();
  return {
    push(piece) {
      if (typeof piece === "string") return splitter.push(piece);
      splitter.end();
      splitter = split();
      enqueue(() => next.push(piece));
    },
    async end() {
      splitter.end();
      await queue;
      return blocked && gap === undefined ? "blocked_by_hook" : next.end();
    },
  };
}

/** The way out for one attempt's speech: repeat suppression, then the host's hook, then the room. */
export function createSpeech(
  turn: TurnState,
  { selfId, hooks, clock }: { selfId: string; hooks: Hooks; clock: Clock },
): Speech {
  const { room, verdict, history, hold, signal } = turn.input;
  let cancelled = false;
  let stage: Stage = {
    push(piece) {
      if (cancelled || signal.aborted) return;
      if (typeof piece === "string") return turn.release(piece);
      turn.cue ??= piece;
      turn.input.emit({ type: "cue", ...piece });
    },
    end: () => undefined,
  };
  if (hold) stage = holdBack(stage, () => true);
  if (hooks.beforeSend) {
    const hook = (sentence: string) => hooks.beforeSend?.(sentence, { room });
    stage = bySentence(stage, async (sentence) =>
      cancelled
        ? undefined
        : (await runHook({ name: "beforeSend", clock, signal }, sentence, hook))?.toWellFormed(),
    );
  }
  // Someone who asked is owed an answer, even the one that somebody else just got.
  if (verdict.disposition !== "force" && !isAddressed(verdict) && !turn.owesReport) {
    const own = history.filter((line) => line.from?.id === selfId && line.kind === "message");
    const repeats = createRepeatCheck(own.slice(-REPEAT_MEMORY).map((line) => line.text));
    stage = holdBack(stage, repeats.couldRepeat, (text) =>
      repeats.isRepeat(text) ? "duplicate_response" : undefined,
    );
  }
  return {
    push: stage.push,
    end: stage.end,
    cancel() {
      cancelled = true;
    },
  };
}
