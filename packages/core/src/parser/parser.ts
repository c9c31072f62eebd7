import { type Validation, validateDecision } from "../actions/decision.ts";
import { type DecisionFrame, mustSpeak, namesAction, speakingAction } from "../actions/frame.ts";
import { layoutOf } from "../actions/header.ts";
import { isAction, specOf } from "../actions/table.ts";
import { type Callables, functionNames, readCall } from "../models/calls.ts";
import type { ReplyTag } from "../ports/feature.ts";
import { actedCalls, isCallAsCode, jsonCalls, mayBeCall, START_LENGTH, wholeJson } from "./acted-calls.ts";
import { readAttributes } from "./attributes.ts";
import { Body, OVERLONG } from "./body.ts";
import { type ParserEvent, parseError } from "./events.ts";
import { Scanner, type Sink } from "./scanner.ts";
import type { Markup } from "./vocabulary.ts";

/** Options of {@link createTagParser}: what the response may hold, and where its events go. */
export interface TagParserOptions {
  /** With a frame, a header that is legal in it comes first. Without one, the answer is speech alone. */
  readonly frame?: DecisionFrame;
  /** False if the model was asked for no header. One that it writes anyway is still checked against the frame. */
  readonly header?: boolean;
  /** The tools and workers on offer. With them, a call that is acted out in the text is read as a call. */
  readonly callables?: Callables;
  /**
   * Where no header is asked for, an answer that starts with bare text is held to its end, because a later
   * `</think>` would show it to be reasoning. Set this to stream it, for a model that never writes reasoning that way.
   */
  readonly eager?: boolean;
  /** The answer is a story, whose author may ask for tags of any name, such as a status bar's. */
  readonly prose?: boolean;
  /** The character's name. A model may wrap its speech as the prompt wraps other people's. */
  readonly name?: string;
  /** The reply tags to take out of the speech and report, by name. */
  readonly tags?: Readonly<Record<string, ReplyTag>>;
  onEvent(event: ParserEvent): void;
}

/** What is known of a response besides its text. */
export interface ResponseEnd {
  /** It made native function calls, so it needs neither a header nor speech. */
  readonly called?: boolean;
  /** A limit cut it short. */
  readonly truncated?: boolean;
}

/** Reads one model response as it streams. `push` each chunk, then call `end`. */
export interface TagParser {
  push(chunk: string): void;
  /** Releases what was held, and reports an answer that is incomplete. */
  end(how?: ResponseEnd): void;
  /** No further input can change the result. */
  readonly isDone: boolean;
  /** The slips so far that had one reading. */
  readonly repairs: readonly string[];
  /** Reasoning ended that had no opener, so this model's bare text cannot be trusted to be speech. */
  readonly sawUnopenedReasoning: boolean;
}

export const NO_HEADER = "It must start with a whole header tag, with nothing before it.";

/** Between calls there may be a few words. More is a conversation that the model has made up. */
const MOST_BETWEEN_CALLS = 400;
const ENDS_SENTENCE = /(?:^|[\n.!:。！：])\s*$/;
const SPEECH_KEYS = ["say", "text", "speech", "message", "content", "reply", "response"];

/** A piece of an answer: text, markup, or the whole of an acted-out call. */
type Token = string | Markup | { readonly kind: "acted"; readonly source: string };

const textOf = (tokens: readonly Token[]) => tokens.filter((token) => typeof token === "string").join("");

const isMarkup = (token: Token, kind: Markup["kind"]): token is Markup =>
  typeof token !== "string" && token.kind === kind && !token.closing;

/** A short header's name is its action. Cues on a header are meant for the speech. */
function fieldsOf({ name, attributes = "" }: Markup): Record<string, string | undefined> {
  const { to, id, emotion: _, gesture: __, ...fields } = readAttributes(attributes);
  const isShort = name !== "decision";
  const targets = to ?? (isShort ? (id ?? /^\d[\d,\s]*/.exec(attributes)?.[0]) : undefined);
  return { ...(targets && { targets }), ...(isShort ? { action: name } : { id }), ...fields };
}

function isCallTag(markup: Markup, frame: DecisionFrame | undefined): boolean {
  const written = fieldsOf(markup).action?.trim() ?? "";
  const action = frame && [written, written.toLowerCase()].find((name) => namesAction(name, frame));
  return action !== undefined && specOf(action).kind !== "terminal";
}

/** Decides what an answer is: a header and speech, speech alone, or calls. It lets nothing out before that. */
class Answer implements Sink {
  readonly repairs: string[] = [];
  sawUnopenedReasoning = false;
  readonly #options: TagParserOptions;
  readonly #asksHeader: boolean;
  readonly #body: Body;
  /** `unsure`: it began with bare text, which may yet turn out to be reasoning or a preamble. */
  #stage: "opening" | "unsure" | "speech" | "calls" | "done" = "opening";
  #held: Token[] = [];
  #eager: boolean;
  #betweenCalls = 0;

  constructor(options: TagParserOptions, asksHeader: boolean) {
    const { frame, eager = false } = options;
    this.#options = options;
    this.#asksHeader = asksHeader;
    this.#eager = eager;
    this.#body = new Body(
      (event) => this.#emit(event),
      !frame || frame.capabilities.stickers,
      options.tags,
      frame?.capabilities.repertoire,
    );
  }

  get isDone(): boolean {
    return this.#stage === "done";
  }

  get isSpeaking(): boolean {
    return this.#stage === "speech";
  }

  text(text: string): void {
    if (this.#stage === "speech") return void this.#body.text(text);
    if (this.#stage === "calls") this.#betweenCalls += text.length;
    if (this.#stage === "calls" || this.#stage === "done") return;
    this.#held.push(text);
    if (text.trim()) this.#stage = "unsure";
    if (this.#stage !== "unsure" || !this.#eager || this.#asksHeader) return;
    if (this.#options.callables && mayBeCall(textOf(this.#held.slice(0, START_LENGTH)), this.#callNames))
      return;
    this.#speakBare();
  }

  markup(markup: Markup): boolean {
    const { kind, closing } = markup;
    if (this.#stage === "done") return false;
    if (this.#isOwnMessage(markup)) {
      this.repairs.push("Took the speech out of a message tag.");
      return !this.markup({ kind: "say", name: "say", source: markup.source });
    }
    if (kind === "reasoning") this.#reasoning(markup);
    else if (this.#stage === "speech" || this.#stage === "calls") this.#afterOpening(markup);
    else if (this.#stage === "unsure" || closing) this.#held.push(markup);
    else if (kind === "decision" && this.#options.frame) this.#header(markup, this.#options.frame);
    else if (kind === "overlong") this.#emit(parseError(OVERLONG));
    else {
      this.#held.push(markup);
      if (kind !== "say" && kind !== "decision") return true;
      // A wrapper such as `<answer>` may still have the header inside it.
      if (this.#asksHeader && markup.name !== "say") return true;
      if (this.#takesBareSpeech) this.#speakBare();
      else this.#stage = "unsure";
    }
    return true;
  }

  call(source: string): void {
    const { frame, callables } = this.#options;
    if (!frame || !callables || this.#stage === "done") return;
    if (this.#stage === "opening" || this.#stage === "unsure")
      return void this.#held.push({ kind: "acted", source });
    const calls = actedCalls(source, this.#callNames);
    if (Array.isArray(calls)) this.#acted(calls);
    else if (calls) {
      const problem = `The call to ${calls.unreadable} was written in a form that cannot be run. Make it as you were told to.`;
      this.#call({ ok: false, problem });
    }
  }

  end({ called = false, truncated = false }: ResponseEnd): void {
    if (this.#stage === "opening" || this.#stage === "unsure") this.#settle(called, truncated);
    if (this.#stage === "speech") this.#body.end(called);
    this.#stage = "done";
  }

  get #takesBareSpeech(): boolean {
    const { frame } = this.#options;
    return !frame || !this.#asksHeader || mustSpeak(frame);
  }

  get #callNames(): string[] {
    const { frame, callables } = this.#options;
    const names = frame && callables ? functionNames(frame, callables) : [];
    return names.filter((name) => !isAction(name) || specOf(name).kind !== "terminal");
  }

  #isOwnMessage({ name, attributes }: Markup): boolean {
    const own = this.#options.name;
    return name === "message" && own !== undefined && readAttributes(attributes).from === own;
  }

  #reasoning({ closing }: Markup): void {
    this.sawUnopenedReasoning ||= closing === true;
    if (this.#stage !== "opening" && this.#stage !== "unsure") return;
    if (closing) {
      this.#held = [];
      this.#stage = "opening";
    }
    // What follows reasoning is no more of it.
    this.#eager ||= this.#stage === "opening";
  }

  #afterOpening(markup: Markup): void {
    const { frame } = this.#options;
    const isDecision = markup.kind === "decision" && !markup.closing;
    if (frame && isDecision && isCallTag(markup, frame)) this.#call(this.#validate(markup, frame));
    else if (this.#stage === "speech") this.#body.markup(markup);
    // What follows a made-up result rests on nothing.
    else if (isDecision || (markup.kind === "foreign" && markup.until)) this.#stage = "done";
  }

  #validate(markup: Markup, frame: DecisionFrame): Validation {
    const { name } = markup;
    const asked = namesAction(name, frame)
      ? layoutOf(name, "short").attributes.map(({ field }) => field)
      : undefined;
    return validateDecision(fieldsOf(markup), frame, asked);
  }

  #header(markup: Markup, frame: DecisionFrame): void {
    const read = this.#validate(markup, frame);
    if (isCallTag(markup, frame)) return void this.#call(read);
    this.#decide(read);
    if (this.#stage === "speech") this.#body.markup(markup);
  }

  #decide(read: Validation): void {
    if (!read.ok) return void this.#emit({ type: "error", status: "illegal_action", problem: read.problem });
    this.repairs.push(...(read.repairs ?? []));
    this.#emit({ type: "decision", decision: read.decision });
    this.#stage = specOf(read.decision.action).speaks ? "speech" : "done";
    this.#replay(this.#held);
  }

  /** Words after a call are left out, since the model cannot yet know what came of it. */
  #call(read: Validation): void {
    if (this.#stage === "speech") this.#body.end(true);
    if (this.#stage === "done" || this.#betweenCalls > MOST_BETWEEN_CALLS) return;
    if (!read.ok)
      return void this.#emit({ type: "error", status: "illegal_action", problem: read.problem, call: true });
    this.#stage = "calls";
    this.repairs.push(...(read.repairs ?? []));
    this.#emit({ type: "decision", decision: read.decision });
  }

  #acted(calls: readonly { name: string; input: unknown }[]): void {
    const { frame, callables } = this.#options;
    if (!frame || !callables) return;
    this.repairs.push("Read a call that was written as text.");
    for (const call of calls) this.#call(readCall(call, frame, callables));
  }

  #speakBare(): void {
    const { frame } = this.#options;
    if (frame) {
      const action = speakingAction(frame);
      this.#emit({
        type: "decision",
        decision: action === "reply" ? { action, targets: frame.selectable } : { action },
      });
    }
    if (this.#asksHeader) this.repairs.push("Took text with no header as the reply, the only legal ending.");
    this.#stage = "speech";
    this.#replay(this.#held);
  }

  #replay(tokens: readonly Token[]): void {
    this.#held = [];
    for (const token of tokens) {
      if (typeof token === "string") this.text(token);
      else if (token.kind === "acted") this.call(token.source);
      else this.markup(token);
    }
  }

  /** The answer has ended with everything still held, so no reasoning is left to be closed. */
  #settle(called: boolean, truncated: boolean): void {
    const { frame } = this.#options;
    if (!frame) return void this.#speakBare();
    const text = textOf(this.#held);
    const held: Token[] = isCallAsCode(text, this.#callNames)
      ? [{ kind: "acted", source: text }]
      : this.#held;
    if (this.#readJson(frame)) return;
    const at = held.findIndex((token) => isMarkup(token, "decision") && !isCallTag(token, frame));
    const callAt = held.findIndex((token) => this.#isCall(token));
    const hasHeader = at >= 0 && (callAt < 0 || at < callAt);
    // Reasoning that was cut short may hold a draft of anything.
    if (truncated && this.#stage === "unsure" && (at >= 0 || callAt >= 0))
      return void this.#emit(parseError(NO_HEADER));
    if (hasHeader) return void this.#afterPreamble(held, at, frame);
    const isBroken = held.some((token) => isMarkup(token, "broken") && token.name === "decision");
    const hasCalls = called || callAt >= 0;
    if (this.#takesBareSpeech && !isBroken && (textOf(held).trim() || !hasCalls))
      return void this.#speakBare();
    if (!hasCalls) return void this.#emit(parseError(NO_HEADER));
    this.#stage = "calls";
    this.#replay(held.slice(Math.max(0, callAt)));
  }

  #isCall(token: Token): boolean {
    if (typeof token === "string") return false;
    if (token.kind === "acted") return actedCalls(token.source, this.#callNames) !== undefined;
    return isMarkup(token, "decision") && isCallTag(token, this.#options.frame);
  }

  /** A late header counts if it is the only one and stands apart, and not if a sentence merely mentions it. */
  #afterPreamble(held: readonly Token[], at: number, frame: DecisionFrame): void {
    const [before, header, after] = [held.slice(0, at), held[at] as Markup, held.slice(at + 1)];
    const read = this.#validate(header, frame);
    const speaks = read.ok && specOf(read.decision.action).speaks;
    const isLast = !textOf(after).trim();
    const saidBefore = before.some((token) => isMarkup(token, "say"));
    const isSole = !after.some((token) => isMarkup(token, "decision") && !isCallTag(token, frame));
    const isClear = isLast
      ? speaks
        ? saidBefore || mustSpeak(frame)
        : !saidBefore
      : speaks && !saidBefore && ENDS_SENTENCE.test(textOf(before));
    if (read.ok && !(isSole && isClear)) return void this.#emit(parseError(NO_HEADER));
    this.repairs.push(
      speaks && isLast ? "Read a header that came last." : "Dropped the text before the header.",
    );
    this.#held = speaks && isLast ? [...before, ...after] : [header, ...after];
    this.#decide(read);
  }

  /** An answer that is one JSON value may be calls or, where a header was asked for, a decision with its speech. */
  #readJson(frame: DecisionFrame): boolean {
    const isText = this.#held.every((token) => typeof token === "string" || token.kind === "foreign");
    const value = isText && wholeJson(textOf(this.#held));
    if (!value || typeof value !== "object") return false;
    const calls = jsonCalls(value, this.#callNames);
    const fields = value as Record<string, unknown>;
    if (calls) this.#acted(calls);
    if (calls || !this.#asksHeader || !namesAction(String(fields.action), frame)) return calls !== undefined;

    const key = SPEECH_KEYS.find((name) => typeof fields[name] === "string") ?? "";
    const { [key]: speech = "", to, ...rest } = fields;
    const read = validateDecision({ targets: to, ...rest }, frame);
    this.repairs.push("Read a decision that was written as JSON.");
    this.#held = [String(speech)];
    if (read.ok && specOf(read.decision.action).kind !== "terminal") this.#call(read);
    else this.#decide(read);
    return true;
  }

  #emit(event: ParserEvent): void {
    if (this.#stage === "done") return;
    if (event.type === "error" || event.type === "truncated") this.#stage = "done";
    this.#options.onEvent(event);
  }
}

class Parser implements TagParser {
  readonly #answer: Answer;
  readonly #scanner: Scanner;

  constructor(options: TagParserOptions) {
    const header = options.frame !== undefined && options.header !== false;
    this.#answer = new Answer(options, header);
    this.#scanner = new Scanner(this.#answer, {
      header,
      prose: options.prose,
      tags: Object.keys(options.tags ?? {}),
      lookups: options.frame?.lookups,
    });
  }

  get isDone() {
    return this.#answer.isDone;
  }

  get repairs() {
    return this.#answer.repairs;
  }

  get sawUnopenedReasoning() {
    return this.#answer.sawUnopenedReasoning;
  }

  // These two are bound, since callers hand them to streams.
  readonly push = (chunk: string): void => {
    if (!this.isDone) this.#scanner.push(chunk);
  };

  readonly end = (how: ResponseEnd = {}): void => {
    if (!this.isDone) this.#scanner.end();
    this.#answer.end(how);
  };
}

/**
 * Parses one answer of a model as it streams. The events are the same however the input is cut. Reasoning, special
 * tokens and echoes of the prompt's own tags are left out, and such a block that is never closed takes the rest of
 * the answer with it. Unknown tags, and known ones in code or mentioned in a sentence, are text. Tag names ignore
 * case, and values may be quoted or bare.
 */
export function createTagParser(options: TagParserOptions): TagParser {
  return new Parser(options);
}
