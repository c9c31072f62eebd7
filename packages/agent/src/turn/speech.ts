import {
  type Clock,
  type Cue,
  createRepeatCheck,
  createSentenceSplitter,
  ESCAPE_REACH,
  isAddressed,
  normalizeMarks,
  unescapeText,
  unfinishedMarkAt,
} from "@greenroom/core";
import { type Hooks, runHook } from "../hooks.ts";
import type { Lookups } from "./look-up.ts";
import type { TurnState } from "./turn-state.ts";

export type Piece = string | Cue;

/** One stage between the parser and the room. */
interface Stage {
  push(piece: Piece): void;
  /** Resolves once everything pushed has been passed on or withheld. */
  end(): Promise<Withheld> | Withheld;
}

export type Withheld = "duplicate_response" | "blocked_by_hook" | undefined;

export interface Speech extends Stage {
  /** Ends words that come before calls. In a room that takes only whole replies, they wait for the reply. */
  pause(): Promise<void>;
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

/** Passes text through `change`, and keeps back only a tail whose meaning the next piece may alter. */
function rewrite(next: Stage, tailAt: (text: string) => number, change: (text: string) => string): Stage {
  let held = "";
  const pass = (upTo = -1) => {
    const text = change(upTo < 0 ? held : held.slice(0, upTo));
    held = upTo < 0 ? "" : held.slice(upTo);
    if (text) next.push(text);
  };
  return {
    push(piece) {
      if (typeof piece !== "string") {
        pass();
        return next.push(piece);
      }
      held += piece;
      pass(tailAt(held));
    },
    end() {
      pass();
      return next.end();
    },
  };
}

/** A card's scripts may match any part of a reply, so they wait for the whole. If they leave nothing, nothing is sent. */
function throughScripts(next: Stage, change: (text: string) => string): Stage {
  const lengths = { before: 0, after: 0 };
  const { push, end } = rewrite(
    next,
    () => 0,
    (text) => {
      const changed = change(text);
      lengths.before += text.length;
      lengths.after += changed.trim().length;
      return changed.trim() && changed;
    },
  );
  return {
    push,
    async end() {
      const withheld = await end();
      return lengths.before > 0 && lengths.after === 0 ? "blocked_by_hook" : withheld;
    },
  };
}

const UNFINISHED_ESCAPE = new RegExp(`&(?:lt;(?:\\S[^\\n>]{0,${ESCAPE_REACH}})?|lt?)?$`);

const unfinishedEscapeAt = (text: string) => (text.includes("&") ? text.search(UNFINISHED_ESCAPE) : -1);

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

/** The way out for one attempt's speech: escapes and citation marks, repeat suppression, the host's hook, the room. */
export function createSpeech(
  turn: TurnState,
  {
    selfId,
    hooks,
    clock,
    features,
  }: { selfId: string; hooks: Hooks; clock: Clock; features: { lookups: Lookups } },
): Speech {
  const { room, verdict, history, buffered, signal } = turn.input;
  let cancelled = false;
  let kept: Piece[] | undefined;
  let stage: Stage = {
    push(piece) {
      if (cancelled || signal.aborted) return;
      if (kept) return void kept.push(piece);
      if (typeof piece === "string") return turn.release(piece);
      turn.cue ??= piece;
      turn.input.emit({ type: "cue", ...piece });
    },
    end: () => undefined,
  };
  if (buffered) stage = holdBack(stage, () => true);
  if (hooks.beforeSend) {
    const hook = (sentence: string) => hooks.beforeSend?.(sentence, { room });
    stage = bySentence(stage, async (sentence) =>
      cancelled
        ? undefined
        : (await runHook({ name: "beforeSend", clock, signal }, sentence, hook))?.toWellFormed(),
    );
  }
  // Only unprompted repeats are suppressed. Someone who asks gets an answer, even if another person just got the same.
  if (verdict.disposition !== "force" && !isAddressed(verdict) && !turn.owesReport) {
    const own = history.filter((line) => line.from?.id === selfId && line.kind === "message");
    const repeats = createRepeatCheck(own.slice(-REPEAT_MEMORY).map((line) => line.text));
    stage = holdBack(stage, repeats.couldRepeat, (text) =>
      repeats.isRepeat(text) ? "duplicate_response" : undefined,
    );
  }
  if (turn.persona?.rewriteReply) stage = throughScripts(stage, turn.persona.rewriteReply);
  const { citable } = turn;
  if (features.lookups.consult || citable.length > 0)
    stage = rewrite(stage, unfinishedMarkAt, (text) => normalizeMarks(text, citable));
  const { push, end } = rewrite(stage, unfinishedEscapeAt, unescapeText);
  return {
    push,
    end,
    async pause() {
      if (buffered) kept = [];
      await end();
      turn.endParagraph(kept?.filter((piece) => typeof piece === "string").join("") ?? "");
    },
    cancel() {
      cancelled = true;
    },
  };
}
