import {
  type Clock,
  type Decision,
  type DecisionFrame,
  type Delegator,
  describeHeaders,
  escapeText,
  estimateTokens,
  type Line,
  type LookupName,
  type Model,
  type ModelImage,
  type ModelMessage,
  type ModelRequest,
  mustSpeak,
  type OpaqueData,
  type Persona,
  type Protocol,
  type ResponseForm,
  type RoomFiles,
  readerKeys,
  type TurnView,
} from "@greenroom/core";
import type { Features } from "../features/features.ts";
import { estimateRequest, inputBudget, takesTools } from "../models/model-limits.ts";
import { type Fit, fit, shorten } from "../prompt/fit.ts";
import { formOf, type PromptStyle, SPEECH_ALONE } from "../prompt/form.ts";
import { describeBatch, describeChoices } from "../prompt/now.ts";
import type { Prompts } from "../prompt/prompts.ts";
import { isEnding, type NamedText, type SystemPrompt } from "../prompt/system.ts";
import { joinRoles, renderReport } from "../prompt/transcript.ts";
import { append, asTakenBy, replay } from "./replay.ts";
import type { Call } from "./response-reader.ts";
import { mayHaveImages, TurnImages } from "./turn-images.ts";
import type { TurnState } from "./turn-state.ts";

export interface PromptServices {
  readonly selfId: string;
  readonly persona: Persona;
  readonly protocol: Protocol;
  readonly cues?: boolean;
  readonly clock: Clock;
  /** For the persona as it now stands. */
  prompts(): Prompts;
  readonly features: Features;
  readonly delegator: Delegator;
  /** Brings the offered workers up to date with the stored policy. Absent when there are none. */
  readonly readPolicy?: () => Promise<unknown>;
  allowsLookup(name: string): boolean;
  files(roomId: string): RoomFiles;
  onError(error: unknown): void;
}

export interface Question {
  readonly frame: DecisionFrame;
  /** Present when the action is already chosen and only speech is wanted. */
  readonly decision?: Decision;
  /** Why the last response to it was rejected. The response itself is not shown. */
  readonly correction?: string;
}

export interface RenderedPrompt {
  readonly question: Question;
  readonly style: PromptStyle;
  readonly system: SystemPrompt;
  /** The blocks that change from turn to turn. */
  readonly now: readonly NamedText[];
  readonly messages: readonly ModelMessage[];
  readonly tools?: ModelRequest["tools"];
  readonly stable?: ModelRequest["stable"];
  readonly asksHeader: boolean;
  /** Nothing that it teaches can still be called. */
  readonly isSpent: boolean;
  /** Differs between two requests of a turn if the later does not begin with the earlier. */
  readonly prefix: string;
}

/** What the model is shown of a call. */
export interface Observation {
  readonly result: string;
  readonly images?: readonly ModelImage[];
}

/** A response with calls, and what came of each. */
export interface Round {
  readonly model: Model;
  readonly prompt: RenderedPrompt;
  readonly words: string;
  /** Nobody got the words. */
  readonly unsent: boolean;
  readonly opaque?: OpaqueData;
  readonly calls: readonly (Call & Observation)[];
}

/** More of a request than this is too much for the system message. */
const MOST_FOR_SYSTEM = 0.6;
/** For the lines that close a request, and each of its rounds. */
const CLOSING_TOKENS = 100;

const wrapNow = (texts: readonly string[]) => `<now>\n${texts.join("\n")}\n</now>`;

/** An answer that is put off needs a way to the room: a channel, or in a group the turn of the next message. */
export const mayWait = ({ input }: TurnState, { persona, protocol }: PromptServices): boolean =>
  !persona.roleplay && (protocol !== "auto" || input.hasChannel || input.room.kind === "group");

/** The requests of one turn. Each round's begins with the whole of the round before, unless it has to be cut. */
export class TurnPrompt {
  readonly #turn: TurnState;
  readonly #services: PromptServices;
  readonly #prompts: Prompts;
  #view: TurnView;
  #now: readonly NamedText[] = [];
  /** Those that have something to search. The others stay legal, and are not worth their tokens. */
  #lookups: LookupName[] = [];
  readonly #images = new TurnImages();
  /** Results that the model did not ask for in this attempt at the turn. */
  readonly #shown: string[];
  readonly #rounds: Round[] = [];

  private constructor(turn: TurnState, services: PromptServices) {
    const { room, batch, history, replacing, watermark, now, signal, recovered } = turn.input;
    const characterId = services.selfId;
    const audience = readerKeys(characterId, room);
    this.#turn = turn;
    this.#services = services;
    this.#prompts = services.prompts();
    this.#view = {
      characterId,
      room,
      audience,
      batch: batch.map(({ line }) => line),
      history,
      replacing,
      watermark,
      now,
      signal,
    };
    this.#shown = recovered.map((report) => renderReport(report.text));
  }

  static async open(turn: TurnState, services: PromptServices): Promise<TurnPrompt> {
    if (services.readPolicy) await services.readPolicy();
    const { input } = turn;
    const prompt = new TurnPrompt(turn, services);
    const opening = prompt.#prompts.personaTurn(prompt.#view);
    if (opening) turn.persona = await opening;
    if (turn.persona) prompt.#view = { ...prompt.#view, history: turn.persona.history };
    await prompt.#readView();
    if (mayHaveImages(input)) await prompt.#images.readOpening(input, () => services.files(input.room.id));
    return prompt;
  }

  /** What features may know of the turn. */
  get view(): TurnView {
    return this.#view;
  }

  show(observation: string): void {
    this.#shown.push(observation);
  }

  addRound(round: Round): void {
    this.#rounds.push(round);
    for (const { images } of round.calls) this.#images.add(images);
  }

  /** The request for this model: in the form that it takes, and within its context. */
  async render(model: Model, question: Question): Promise<RenderedPrompt> {
    const { clock, protocol } = this.#services;
    const abilities = { takesTools: takesTools(model, clock.now()), takesGrammar: model.takesGrammar };
    let style = this.#styleOf(
      question.decision ? SPEECH_ALONE : formOf(protocol, this.#view.room.kind, abilities),
    );
    const budget = inputBudget(model, clock.now());
    if (budget === undefined) return this.#assemble(model, style, question);

    if (this.#systemTokens(style) > budget * MOST_FOR_SYSTEM)
      style = { ...style, loreTokens: Math.floor(budget / 4) };
    const fitted = this.#fit(style, budget);
    if (fitted.start === undefined) return this.#assemble(model, style, question, fitted);
    // What leaves the window must be known to memory, which covers it with its episode, and to `inspect`.
    const history = this.#view.history.filter(({ seq }) => fitted.lines.some((line) => line.seq === seq));
    this.#turn.windowStart = Math.max(this.#turn.windowStart, fitted.start);
    this.#view = { ...this.#view, history };
    this.#services.features.onCrowded(this.#view);
    await this.#readView();
    return this.render(model, question);
  }

  async #readView(): Promise<void> {
    this.#now = await this.#prompts.now(this.#view, this.#turn.input, this.#turn.persona?.blocks);
    const { features, allowsLookup } = this.#services;
    this.#lookups = [];
    for (const name of Object.keys(features.lookups).filter(allowsLookup)) {
      const isUseful = features.lookups[name]?.isUseful?.(this.#view);
      if ((isUseful instanceof Promise ? await isUseful : isUseful) !== false) this.#lookups.push(name);
    }
  }

  #styleOf({ header, calls }: ResponseForm): PromptStyle {
    const { room, capabilities } = this.#turn.input;
    const { cues } = this.#services;
    const isShown = cues || capabilities.cues || capabilities.spoken;
    const say = header === "full" || calls === "none" ? "always" : isShown ? "cues" : undefined;
    const waits = mayWait(this.#turn, this.#services);
    return { header, calls, say, roomKind: room.kind, capabilities, lookups: this.#lookups, waits };
  }

  #systemTokens(style: PromptStyle): number {
    const { message, tools } = this.#prompts.system(style, this.#view.history);
    return estimateRequest({ messages: [message], tools });
  }

  #fit(style: PromptStyle, budget: number): Fit {
    const results = this.#rounds.flatMap(({ words, calls }) => [words, ...calls.map(({ result }) => result)]);
    const contents = {
      lines: this.#view.history,
      batch: this.#turn.selectable,
      texts: [...this.#now.map(({ text }) => text), ...this.#shown, ...results],
      images: this.#images.choose().sent.length,
    };
    const asked = this.#rounds.flatMap(({ calls }) =>
      calls.map((call) => ("decision" in call ? call.decision : call.native)),
    );
    const fixed = estimateTokens(JSON.stringify(asked)) + CLOSING_TOKENS * (this.#rounds.length + 1);
    return fit(contents, budget - this.#systemTokens(style) - fixed);
  }

  #assemble(model: Model, style: PromptStyle, question: Question, fitted?: Fit): RenderedPrompt {
    const { fill } = this.#prompts;
    const { frame, decision } = question;
    const lines = fitted?.lines ?? this.#view.history;
    const system = this.#prompts.system(style, this.#view.history);
    const { sent, dropped, unseen } = this.#images.choose(fitted?.images);
    const seen = (images: readonly ModelImage[] = []) => images.filter((image) => sent.includes(image));
    const cut = (text: string) => (fitted ? shorten(text, fitted.textTokens) : text);
    const cuts = fitted ? `${lines.map(({ text }) => text.length)} ${fitted.textTokens}` : lines.length;
    const prefix = `${system.hash} ${cuts} ${dropped}`;
    const now = unseen
      ? [...this.#now, { name: "unseen", text: fill("unseen", { pictures: unseen }) }]
      : this.#now;
    const { messages, stableCount } = this.#opening(system, style, lines, now, cut);

    // Speech alone is written from the results, without the calls that brought them.
    const rounds = decision ? [] : this.#rounds;
    const results = decision ? this.#rounds.flatMap(({ calls }) => calls.map(({ result }) => result)) : [];
    const questionAt = (position: number) => rounds[position]?.prompt.question ?? question;
    const correct = ({ correction }: Question) => {
      // The problem may quote the model's own words.
      if (correction) append(messages, wrapNow([fill("correction", { problem: escapeText(correction) })]));
    };
    const last = now
      .filter(({ beforeHistory, depth }) => !beforeHistory && !depth)
      .map(({ text }) => cut(text));
    const tail = wrapNow([...last, ...this.#closing(style, system, questionAt(0))]);
    const images = decision ? sent : seen(this.#images.opening);
    append(messages, [...[...this.#shown, ...results].map(cut), tail].join("\n"), images);
    correct(questionAt(0));
    rounds.forEach((round, at) => {
      messages.push(
        ...replay(asTakenBy(model, round, at), style, system, round.prompt.prefix === prefix, cut, seen),
      );
      const closing = this.#closing(style, system, questionAt(at + 1), round);
      if (closing.length > 0) append(messages, wrapNow(closing));
      correct(questionAt(at + 1));
    });

    const joined = joinRoles(messages, stableCount);
    return {
      question,
      style,
      system,
      now,
      tools: system.tools,
      messages: joined.messages,
      stable: joined.stable,
      asksHeader: !decision && (style.header !== "none" || !mustSpeak(frame)),
      isSpent: system.actions.every((action) => isEnding(action) || !frame.actions.includes(action)),
      prefix,
    };
  }

  /** A request up to the end of its history, and how many of those messages the next turn's will begin with. */
  #opening(
    system: SystemPrompt,
    style: PromptStyle,
    lines: readonly Line[],
    now: readonly NamedText[],
    cut: (text: string) => string,
  ) {
    const head = [system.message];
    for (const { text, beforeHistory } of now) if (beforeHistory) append(head, cut(text));
    const transcript = this.#prompts.transcript(lines, style, this.#view.room);
    const messages = [...head, ...transcript.messages];
    let stableCount = messages.length;
    // The last is put in first, which leaves the places of the others as they were.
    const placed = now.filter(({ depth }) => depth).reverse();
    for (const { text, depth = 0 } of placed.sort((a, b) => (a.depth ?? 0) - (b.depth ?? 0))) {
      stableCount = head.length + transcript.countBefore(depth);
      messages.splice(stableCount, 0, { role: "user", content: wrapNow([cut(text)]).toWellFormed() });
    }
    return { messages, stableCount };
  }

  /** The last lines of a request: what to answer, and how. Where the room leaves no choice there are none. */
  #closing(style: PromptStyle, system: SystemPrompt, { frame, decision }: Question, after?: Round): string[] {
    const { fill } = this.#prompts;
    const { batch } = this.#turn.input;
    const messages = () => describeBatch(batch);
    if (decision && this.#services.protocol !== "plain")
      return [fill("write", { decision: describeDecision(decision) })];
    if (decision) return [fill("respond", { messages: messages() })];

    const { header, calls, capabilities } = style;
    const open = frame.actions.filter((action) => system.actions.includes(action));
    const listed = calls === "tags" ? open : open.filter(isEnding);
    const spent =
      calls === "native"
        ? system.actions.filter((action) => !isEnding(action) && !open.includes(action))
        : [];
    const functions = spent.map((action) => (action === "delegate" ? "tools or workers" : action)).join(", ");
    const choosesHere = header === "none" && !mustSpeak(frame);
    const chooses = header !== "none" || choosesHere || (calls === "tags" && !system.actions.every(isEnding));
    const hasWaited = system.actions.includes("wait") && !open.includes("wait");
    const isPlain = after !== undefined || (!hasWaited && batch.every(({ line }) => line.kind === "message"));
    return [
      after?.unsent && fill("unsent"),
      choosesHere && fill("header", { actions: describeHeaders(open.filter(isEnding), capabilities) }),
      chooses
        ? fill("choose", { messages: messages(), actions: describeChoices(listed, capabilities) })
        : !isPlain && fill("respond", { messages: messages() }),
      functions && fill("spent", { functions }),
    ].filter((text): text is string => Boolean(text));
  }
}

function describeDecision({ action, targets, length = "brief", mind, reference }: Decision): string {
  const what = action === "reply" ? `to reply to ${targets?.join(", ")}` : "to raise something of your own";
  return escapeText(
    [`${what} (${length}).`, mind && `Your thought: ${mind}`, reference && `Background: ${reference}`]
      .filter(Boolean)
      .join(" "),
  );
}
