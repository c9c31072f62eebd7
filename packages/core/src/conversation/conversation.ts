import type { ErrorInfo } from "../base/errors.ts";
import type { Json } from "../base/json.ts";
import type { Person, Room, RoomInput, RoomRef } from "../base/message.ts";
import type { SpendingScope } from "../models/model.ts";
import type { Origin } from "../storage/erasure.ts";
import type { Repertoire } from "../text/cues.ts";
import type { Answer, OpenRequest, WorkEvent } from "../work/report.ts";
import type { ActionEvent } from "./action-event.ts";
import type { Line } from "./line.ts";
import type { Outcome, Turn, TurnEvent, TurnSummary } from "./turn.ts";

/** Options for one call of `hear`: overrule the gate, add context, pass data to tools, or cancel. */
export interface HearOptions {
  /** Overrules the gate. */
  readonly respond?: "always" | "never" | undefined;
  /** Added to this turn's prompt, and never stored. */
  readonly context?: string | undefined;
  /** Passed to tools, as JSON. The model never sees it. */
  readonly data?: Json | object | undefined;
  /** You show the character's face from `cue` events, so the model is taught to give cues. */
  readonly cues?: boolean | undefined;
  /** You will read the reply aloud. The model is told so, and is taught cues. */
  readonly spoken?: boolean | undefined;
  /** Holds its sender, unless an owner, to a stranger's limits. Always so for a channel. */
  readonly limited?: boolean | undefined;
  /** Stops the turn and its tools. `Turn.interrupt` only stops the talking. */
  readonly signal?: AbortSignal | undefined;
}

/** Something that shows or voices replies, whoever brought the message. Its functions are asked before each turn. */
export interface Output {
  /** A room's id. Defaults to every room. */
  readonly room?: string | undefined;
  /** It reads replies aloud. The model is told so, and is taught cues. */
  readonly spoken?: boolean | undefined;
  /** What its avatar can show. One room's output comes before a channel's, and that before one for every room. */
  repertoire?(): Repertoire | undefined;
  /** While this gives a promise, the room's next turn waits for it. */
  playing?(): Promise<void> | undefined;
}

/**
 * Something that happened in the world, with no speaker. A reply to it reaches a channel only in a room that came
 * from that channel.
 */
export interface Notice {
  readonly id?: string;
  /** An id is enough for a room that exists. */
  readonly room: RoomRef | string;
  readonly text: string;
  /** The people or messages that it tells of, as in `{ from: { id } }`. It is erased with them, as is its answer. */
  readonly origin?: Origin;
}

type InRoom<Payload> = Payload & { readonly room: Room };

/** What `on` delivers, by event name. */
export type CharacterEvents = {
  /** Lines were committed to a room's log, heard or said. */
  "lines.stored": InRoom<{ lines: readonly Line[] }>;
  /** Lines were erased, edited or given another take, or a reply was cut to what was heard. Any copy of them is out of date. */
  "lines.changed": InRoom<{ messageIds: readonly string[]; erasedIds: readonly string[] }>;
  "turn.started": InRoom<{ turnId: string }>;
  /** Every event of every turn, including turns that nobody is awaiting. */
  "turn.streamed": InRoom<{ turnId: string; event: TurnEvent }>;
  "turn.ended": InRoom<TurnSummary>;
  /** With `retryAt`, some of its lines wait, and are tried again at that time or later. */
  "turn.failed": InRoom<{ turnId: string; error: ErrorInfo; forced: boolean; retryAt?: number }>;
  /** The room was paused or `turns.stop` was called, in this process. Whatever still plays a reply should stop. */
  "turns.stopped": { room: Room };
  /**
   * The character spoke. `unprompted` is true when no `hear` call is waiting for this. With `from`, staff did.
   * With `scripted`, `say` gave the character these words, so no turn has streamed them.
   */
  "reply.committed": InRoom<
    Extract<Outcome, { status: "replied" }> & { unprompted: boolean; from?: Person; scripted?: true }
  >;
  "action.recorded": InRoom<{ event: ActionEvent }>;
  "request.opened": InRoom<{ request: OpenRequest }>;
  /** A room's settings were changed. `rooms.get` has them. */
  "room.changed": { room: Room };
  /** A channel has brought a new room, which waits for an owner to allow it. */
  "room.waiting": InRoom<{ channel: string }>;
  /** The room has begun to wait for a person. `reason` is the character's, and is not kept with the room. */
  "staff.requested": InRoom<{ reason?: string }>;
  /** Someone has sent the code from `owners.createCode`. */
  "owner.added": { person: Person };
  "delivery.failed": InRoom<{ messageId: string; status: "failed" | "unknown"; error: ErrorInfo }>;
  /** A spending limit left these messages unanswered. A stranger's limit is told of once, when it is met. */
  "spending.refused": InRoom<{
    scope: SpendingScope;
    personId?: string;
    messageIds: readonly string[];
    error: ErrorInfo;
  }>;
  /** Work that no caller is awaiting went wrong. */
  "background.failed": { error: ErrorInfo };
} & { [Event in WorkEvent as Event["type"]]: InRoom<Event> };

/** The part of a character that channels, live voice and servers talk to. */
export interface Conversation {
  readonly id: string;
  readonly name: string;
  /** A string is the owner speaking in a desktop room. Bad input ends the turn as `failed`. */
  hear(input: RoomInput | string, options?: HearOptions): Turn;
  notify(notice: Notice, options?: HearOptions): Turn;
  /** Answers an open request and continues its run. A refused answer is `failed`, and the request stays open. */
  resume(
    requestId: string,
    answer: Answer,
    options?: Pick<HearOptions, "context" | "cues" | "spoken" | "signal">,
  ): Turn;
  /** As `Turn.interrupt` with `heard`, for a reply that the caller has no turn of. Other messages never change. */
  keepHeard(reply: { room: string; messageId: string; heard: string }): Promise<void>;
  /** Returns its undo. */
  on<Name extends keyof CharacterEvents>(
    name: Name,
    listener: (event: CharacterEvents[Name]) => void,
  ): () => void;
}
