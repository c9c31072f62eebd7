import {
  type ActionEvent,
  addUsage,
  type Capabilities,
  type Citation,
  type Cue,
  type Decision,
  type DecisionFrame,
  type ErrorInfo,
  type GateVerdict,
  isAddressed,
  type Json,
  type Line,
  NO_USAGE,
  newId,
  type OpenRequest,
  type Payer,
  type Room,
  type RoomFile,
  type RunReport,
  senderOf,
  type TurnEvent,
  type Usage,
  uniqueById,
  type WrittenTag,
} from "@greenroom/core";
import type { Unstored } from "../prompt/now.ts";
import type { PersonaTurn } from "../prompt/persona-turn.ts";

export interface BatchEntry {
  readonly line: Line;
  readonly verdict: GateVerdict;
  readonly data?: Json;
  /** Spent on its behalf outside any turn, as by a resumed run. */
  readonly usage?: Usage;
}

/** Everything that a room hands to one turn. */
export interface TurnInput extends Unstored {
  readonly turnId: string;
  readonly room: Room;
  readonly verdict: GateVerdict;
  readonly batch: readonly BatchEntry[];
  /** The lines of the prompt, in its order. */
  readonly history: readonly Line[];
  /** Where the room's window starts from now on. */
  readonly windowStart: number;
  readonly watermark: number;
  /** The id of the reply that this turn writes again. */
  readonly replacing?: string;
  readonly now: number;
  readonly waited: boolean;
  readonly capabilities: Capabilities;
  /** Release no text until the reply is whole. */
  readonly buffered: boolean;
  /** The room's replies go out on a channel, so one that comes later still reaches it. */
  readonly hasChannel: boolean;
  /** What an earlier attempt at this turn had already done. */
  readonly recovered: readonly RunReport[];
  /** Whom its calls are counted against. */
  readonly payer?: Payer;
  readonly signal: AbortSignal;
  /** Stops its tools. Unlike `signal`, it does not abort when the character is merely interrupted. */
  readonly stopWork: Pick<AbortController, "signal">;
  emit(event: TurnEvent): void;
}

/** How the loop ended. The room makes the turn's outcome from it. */
export type TurnResult =
  | { readonly type: "decided"; readonly decision: Decision }
  /** There was a reply, and none of it may be said. */
  | { readonly type: "withheld"; readonly reason: "duplicate_response" | "blocked_by_hook" }
  /** The request of the first run that asked something. Others of the turn may have too. */
  | { readonly type: "waiting"; readonly request: OpenRequest }
  | { readonly type: "failed"; readonly error: ErrorInfo }
  | { readonly type: "stopped" };

export const sendersOf = (lines: readonly Line[]): string[] =>
  lines.flatMap((line) => senderOf(line)?.id ?? []);

const RECENT_MS = 10 * 60_000;

export const countRecentReplies = (lines: readonly Line[], selfId: string, now: number): number =>
  lines.filter((line) => line.from?.id === selfId && now - line.at <= RECENT_MS).length;

/** What a turn has done so far. The room reads it to decide whether the turn can still be restarted. */
export class TurnState {
  readonly input: TurnInput;
  /** Chosen ahead, so that a page can show the reply under its stored id while it streams. */
  readonly replyId = newId();
  /** The text released so far. */
  spoken = "";
  /** A limit cut the reply short. */
  truncated = false;
  /** Later than the input's, if lines had to go to fit the model's context. */
  windowStart: number;
  /** Unset where the persona and the room add nothing to a turn. */
  persona: PersonaTurn | undefined;
  cue: Cue | undefined;
  sticker: string | undefined;
  /** Its picture, saved among the files of the reply that is to have this id. */
  stickerFile: { readonly file: RoomFile; readonly messageId: string } | undefined;
  /** The reply tags beside its speech. */
  tags: readonly WrittenTag[] = [];
  /** A handoff has begun, so the turn may have had effects. */
  working: boolean;
  readonly work: { decision?: Decision; report: RunReport }[];
  /** Passages that lookups showed to the model. */
  readonly consulted: Citation[] = [];
  readonly actions: ActionEvent[] = [];
  usage: Usage = NO_USAGE;
  round = 1;
  /** Rounds that had lookups, handoffs, and nothing but illegal calls. */
  readonly spent: { lookups: number; handoffs: number; slips: number };
  /** The number of the last run that it began. */
  runs: number;
  /** Put before the next text released: a blank line after an earlier round's words, with those words if buffered. */
  #lead = "";
  readonly #inputs: ActionEvent["inputs"];

  constructor(input: TurnInput, selfId: string) {
    this.input = input;
    this.windowStart = input.windowStart;
    this.work = input.recovered.map((report) => ({ report }));
    this.working = this.work.length > 0;
    for (const { usage } of [...input.batch, ...input.recovered])
      if (usage) this.usage = addUsage(this.usage, usage);
    // Recovered runs count as one round: they may all come from one response, which may have had more calls to make.
    this.spent = { lookups: 0, handoffs: Math.min(1, this.work.length), slips: 0 };
    this.runs = Number(input.recovered.at(-1)?.runId.split(".").at(-1) ?? 0);
    this.#inputs = {
      roomKind: input.room.kind,
      addressed: isAddressed(input.verdict),
      messageIds: input.batch.map(({ line }) => line.id),
      selectable: input.batch.map(({ line }) => line.seq),
      recentReplies: countRecentReplies(input.history, selfId, input.now),
    };
  }

  get selectable(): readonly number[] {
    return this.#inputs.selectable;
  }

  /** Nobody has seen or been affected by anything, so the turn can be begun afresh. */
  get restartable(): boolean {
    return this.spoken === "" && !this.working;
  }

  /** Work was done, in this turn or before it, whose result the room has not heard. */
  get owesReport(): boolean {
    return this.work.length > 0 || this.input.batch.some(({ line }) => line.kind === "work");
  }

  /** What its runs have asked of people, each request once. */
  get requests(): OpenRequest[] {
    return uniqueById(this.work.map(({ report }) => report.request).filter((each) => each !== undefined));
  }

  /** The passages that the model has been shown, in this turn or with an earlier line. */
  get citable(): Citation[] {
    const citable = [...this.consulted];
    for (const { report } of this.work) citable.push(...report.citations);
    for (const { citations } of this.input.history) if (citations) citable.push(...citations);
    return citable;
  }

  release(piece: string): void {
    const text = this.#lead + piece;
    this.#lead = "";
    this.spoken += text;
    const citations = this.citedIn(text);
    this.input.emit(citations.length > 0 ? { type: "text", text, citations } : { type: "text", text });
  }

  citedIn(text: string): Citation[] {
    return text.includes("[") ? this.citable.filter(({ id }) => text.includes(`[${id}]`)) : [];
  }

  /** Ends the words that a model wrote before its calls. Any that were `kept` back are released with the reply. */
  endParagraph(kept: string): void {
    if (kept || (this.spoken && !this.#lead)) this.#lead += `${kept}\n\n`;
  }

  record(
    frame: DecisionFrame,
    layers: Pick<ActionEvent, "status" | "decision" | "version" | "detail" | "repairs" | "observation">,
  ): void {
    const { turnId, watermark, verdict } = this.input;
    const gate = { actions: frame.actions, ...verdict };
    const event = { turnId, round: this.round, watermark, inputs: this.#inputs, gate, ...layers };
    if (layers.version) this.usage = addUsage(this.usage, layers.version.usage);
    this.actions.push(event);
    this.input.emit({ type: "action", event });
  }
}
