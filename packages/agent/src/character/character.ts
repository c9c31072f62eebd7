import type {
  Channel,
  Conversation,
  GateVerdict,
  HearOptions,
  Jobs,
  Memory,
  Output,
  Persona,
  Personas,
  Room,
  RoomFiles,
  RoomSettings,
  Turn,
} from "@greenroom/core";
import type { Owners } from "../admission/owners.ts";
import type { History } from "../history/history.ts";
import type { HistoryMessage } from "../history/history-message.ts";
import type { Moods } from "../mood/mood.ts";
import type { RoomId } from "../queries.ts";
import type { Failure } from "../rooms/stored/failures.ts";
import type { TurnRecord } from "../rooms/stored/turn-records.ts";
import type { LineVerdict } from "../rooms/stored/verdicts.ts";
import type { Promises } from "../schedules/records.ts";
import type { Schedules } from "../schedules/schedules.ts";
import type { UsageLedger } from "../spending/report.ts";
import type { Stickers } from "../stickers/sticker.ts";
import type { Stories, Story, StoryOptions } from "../stories/story.ts";
import type { Supervisor } from "../supervisor/index.ts";
import type { Generate } from "./generate.ts";
import type { Recorded, Utterance } from "./read-input.ts";
import type { RoomControl } from "./room-control.ts";
import type { Spending } from "./spending.ts";
import type { PromptPreview } from "./what-if.ts";

/** A running character, from {@link createCharacter}. It hears messages, answers, remembers and gets work done. */
export interface Character
  extends Conversation,
    RoomRecords,
    Pick<Supervisor, "runs" | "requests" | "policy" | "tools"> {
  /** With its stored edits. Those of another process, or from before a restart, show within a second. */
  readonly persona: Persona;
  readonly personas: Personas;
  readonly owners: Owners;
  readonly promises: Promises;
  readonly spending: Spending;
  readonly usage: UsageLedger;
  readonly generate: Generate;
  readonly history: History;
  readonly stories: Stories;
  readonly memory: Memory;
  readonly jobs: Jobs;

  /** The `api` of one of its `features`. Throws `not_found` if it has none of that name. */
  feature(name: "schedules"): Schedules;
  feature(name: "mood"): Moods;
  feature(name: "stickers"): Stickers;
  feature<Api extends object>(name: string): Api;
  /**
   * Stores a message without answering it. `from.id === id` records a line of the character's own. Calls that are
   * awaited together keep their order and share commits, which is much faster for a long history.
   */
  record(message: Recorded): Promise<void>;
  /** What the gate says of a message as of its `at`. Nothing is stored. */
  explain(message: Utterance | string): Promise<GateVerdict>;
  /** The request that a message would lead to. Nothing is stored, and no model is called. */
  preview(message: Utterance | string): Promise<PromptPreview>;
  /**
   * Answers the room's last message again. The old reply is kept as a take, and no effect is repeated. If it stops or
   * fails, the old take stays chosen. The model is not shown memories that came from the old reply.
   */
  regenerate(target: { room: RoomId }, options?: Omit<HearOptions, "respond" | "limited">): Turn;
  /** Writes on from the end of the room's last reply. The whole becomes a new take, and the outcome has what was added. */
  continue(target: { room: RoomId }, options?: Omit<HearOptions, "respond" | "limited">): Turn;
  /** Answers a message that is stored already, whatever the gate said: `to`, or the last that someone else sent. */
  respond(target: { room: RoomId; to?: string }, options?: Omit<HearOptions, "respond" | "limited">): Turn;
  /** Opens an isolated room with one of the persona's greetings. The persona must have `roleplay`. */
  beginStory(options?: StoryOptions): Promise<Story>;
  /** Attaches a channel. Resolves, once it has started, to the function that detaches it. */
  connect(channel: Channel): Promise<() => Promise<void>>;
  /** Attaches something that shows or voices replies, such as a stage. Returns the function that detaches it. */
  attachOutput(output: Output): () => void;
  /** One room's attachments and results. */
  files(room: RoomId): RoomFiles;
  /** Does the work that is due: unfinished turns, waits, runs and jobs. Begins none after `deadlineMs`. */
  runDue(options?: { deadlineMs?: number }): Promise<void>;
  /**
   * Stops its channels and turns, and releases its leases and the store. Turns get `drainMs` to finish, and
   * running tools at least five seconds. Messages left unanswered are answered after the next start.
   */
  close(options?: { drainMs?: number }): Promise<void>;
}

/** A room with those of its settings that are set. */
export interface RoomInfo extends Room, RoomSettings {
  /** Given by `rooms.list({ details: true })`. */
  readonly details?: {
    /** The name of the channel that it is on. */
    readonly channel?: string;
    readonly createdAt: Date;
    readonly needsStaffSince?: Date;
    /** How many messages await a turn. */
    readonly unanswered: number;
    readonly lastMessage?: HistoryMessage;
  };
}

export interface RoomQuery {
  /** Only those that this person has spoken in, by id. */
  readonly person?: string;
  /** Only those that wait for staff, longest first. */
  readonly needsStaff?: boolean;
  readonly details?: boolean;
  /** 100 by default. */
  readonly limit?: number;
  /** The last of the page before. */
  readonly after?: RoomId;
}

export interface RoomRecords extends Pick<RoomControl, "say"> {
  readonly rooms: Omit<RoomControl, "say" | "stopTurns"> & {
    /** Newest first. */
    list(query?: RoomQuery): Promise<RoomInfo[]>;
    get(room: RoomId): Promise<RoomInfo | undefined>;
    /**
     * Yields at once, and again soon after any process changes the room's lines, turns or settings. It may yield when
     * nothing that you show has changed. It ends when `signal` aborts, and throws `closed` if the character closes.
     */
    watch(room: RoomId, options?: { signal?: AbortSignal }): AsyncIterable<void>;
  };
  readonly turns: {
    /** A room's last turns (50 by default), oldest first, with their rounds and token usage. */
    list(query: { room: RoomId; limit?: number }): Promise<TurnRecord[]>;
    /**
     * Interrupts a room's turn, its unsent bubbles and its voice on a stream, and withdraws the lines behind it,
     * except a group's paid ones. Another process's turn stops within four seconds.
     */
    stop(target: { room: RoomId }): Promise<void>;
    /** What became of each of these messages (1,000 at most), in the room's order. The character's own are left out. */
    verdicts(query: { room: RoomId; ids: readonly string[] }): Promise<LineVerdict[]>;
    /**
     * Answers a message whose turn failed or was stopped, or that was dropped, whatever has been said since. No effect
     * is repeated. It fails with `conflict` if the message has its answer.
     */
    retry(target: { room: RoomId; id: string }, options?: Omit<HearOptions, "respond" | "limited">): Turn;
  };
  readonly failures: {
    /** Messages that were given up and deliveries that failed, newest first. */
    list(query?: { room?: RoomId; limit?: number }): Promise<Failure[]>;
    /**
     * Gives its messages another turn, and takes it off the list. No effect is repeated, and the answer arrives
     * through `on` and channels. One whose status is `unknown` is refused with `conflict`.
     */
    retry(id: string): Promise<void>;
  };
}
