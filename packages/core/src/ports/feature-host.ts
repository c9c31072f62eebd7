import type { Clock, Random } from "../base/index.ts";
import type { Json } from "../base/json.ts";
import type { Person, Room } from "../base/message.ts";
import type { OutputOf, StandardSchema } from "../base/schema.ts";
import type { Conversation } from "../conversation/conversation.ts";
import type { Line } from "../conversation/line.ts";
import type { PersonExport, Remembered, RoomName } from "../memory/memory.ts";
import type { Model, ModelImage, Payer, UsageEntry } from "../models/model.ts";
import type { Audience } from "../storage/audience.ts";
import type { Origin, Source } from "../storage/erasure.ts";
import type { RoomFiles } from "../storage/room-files.ts";
import type { LogRange, Match, Store, Write } from "../storage/store.ts";
import type { Job, JobDefinition, Jobs, StartOptions } from "../work/job.ts";
import type { RoomChange, RoomSettings, Saying } from "./room-settings.ts";

/** The origin of a record. Its room also decides who reads it. */
export interface RecordOrigin extends Origin {
  readonly room: Room | string;
}

/** A value that a feature has stored. It is erased with any of its `sources` or `people`. */
export interface FeatureRecord<Value = Json> {
  readonly id: string;
  readonly value: Value;
  /** When it was first stored, in milliseconds since the epoch. */
  readonly at: number;
  readonly people: readonly string[];
  readonly sources: readonly Source[];
}

/** The records of one collection that one audience shares. Values are JSON. */
export interface Records<Value> {
  get(id: string): Promise<FeatureRecord<Value> | undefined>;
  /** Newest first, and all of them unless there is a `limit`. With `person`, those that came from them. `after` is the last of the page before. */
  list(query?: {
    person?: string;
    limit?: number;
    after?: Pick<FeatureRecord, "id" | "at">;
  }): Promise<FeatureRecord<Value>[]>;
  /**
   * Stores a value. It may have been built from the one before, so it is erased with that one's origin too. False,
   * with nothing stored, if a source has been erased meanwhile.
   */
  put(id: string, value: Value): Promise<boolean>;
  /** As `put`, for a value that holds nothing of the one before. It is erased only with its own origin. */
  replace(id: string, value: Value): Promise<boolean>;
  /** Changes a value atomically, and adds to its origin. `change` may run again. Undefined where `put` gives false. */
  update(id: string, change: (value: Value | undefined) => Value): Promise<Value | undefined>;
  delete(id: string): Promise<void>;
}

/** One kind of a feature's records. */
export interface RecordCollection<Value> {
  /** Those of the origin's room. No other room can read them. */
  in(origin: RecordOrigin): Records<Value>;
  /** Those that the rooms of its space share. A room that is in none, or is isolated, has only its own. */
  inSpace(origin: RecordOrigin): Records<Value>;
  /** Those that all of the character's rooms share. An isolated room gets a set of its own instead. */
  shared(origin?: RecordOrigin): Records<Value>;
}

/** One use of a chat command. */
export interface CommandCall {
  /** What follows the command's name, trimmed. */
  readonly text: string;
  readonly room: Room;
  readonly from: Person;
  /** Whether the sender is one of `owners`, or speaks in a desktop room. */
  readonly isOwner: boolean;
  /** Whether they may manage this room: an owner, an admin on its platform, or the person whose direct chat it is. */
  readonly isAdmin: boolean;
  readonly messageId: string;
  /** Aborts when the command has taken too long. */
  readonly signal: AbortSignal;
}

/** A room, and how far the character has got in it. */
export interface RoomStatus {
  readonly room: Room;
  readonly settings: RoomSettings;
  /** The `seq` of its last line. */
  readonly head: number;
  /** Lines before this one have left its prompts. */
  readonly windowStart: number;
  /** How many lines await a turn. */
  readonly unanswered: number;
  /** The character chose to wait for more before it answers them. */
  readonly isWaiting: boolean;
  /** They wait for a service that has failed. */
  readonly isRetrying: boolean;
  /** Some process is taking a turn or sending a reply there. */
  readonly isAnswering: boolean;
  /** Lines have changed, and what was derived from their former words is still being erased. */
  readonly isRevising: boolean;
}

interface LineQuery {
  readonly room: string;
  /** Who gets the lines: `turn.audience`, or the id of the room they are for. A room that it may not hear has none. */
  readonly audience: Audience | string;
}

/** Reads what was said. Erased lines keep their place, with `erased` set and no text. */
export interface LineReader {
  /** Oldest first. */
  list(query: LineQuery & LogRange): Promise<Line[]>;
  get(query: LineQuery & { readonly ids: readonly string[] }): Promise<Line[]>;
  /** Best first. `before` hides that `seq` and all after it. `similar` adds matches by meaning, with `seq`s as ids. */
  search(
    query: LineQuery & {
      readonly query: string;
      readonly limit: number;
      readonly before?: number;
      readonly similar?: () => Promise<readonly Match[]>;
    },
  ): Promise<Line[]>;
}

/** The character's job runner, as a feature uses it. */
export interface FeatureJobs extends Omit<Jobs, "start"> {
  /** As `jobs.start`. It needs an `origin`, which is `null` if the input holds nobody's words or data. */
  start<Input>(
    job: JobDefinition<Input>,
    input: Input,
    options: StartOptions & { readonly origin: Origin | null },
  ): Promise<Job>;
  /** A new job as a write, to start together with a commit. Call `wake` after that. Erasure skips it, so give it ids. */
  prepare<Input>(job: JobDefinition<Input>, input: Input, key: string): { jobId: string; write: Write };
  wake(): void;
  /** The job with this key, with its cursor and, until it has ended, the input that it last got. */
  find<Input>(
    job: JobDefinition<Input>,
    key: string,
  ): Promise<(Job & { readonly input?: Input; readonly cursor?: Json }) | undefined>;
}

/** A question for a model, outside any turn. */
export interface GenerateRequest {
  readonly system?: string;
  readonly prompt: string;
  /** Pictures to go with the prompt. If the model cannot take them, the call rejects with `invalid_result`. */
  readonly images?: readonly ModelImage[];
  /** The prompt describes the JSON itself, so the schema is not added to it. */
  readonly describesSchema?: boolean;
  /** Names the task in traces and to the model's adapter. Defaults to the feature's name. */
  readonly purpose?: string;
  /** Tried in order while their services are down. Defaults to the character's. */
  readonly models?: readonly Model[];
  /** Whose spending limits it counts against, besides the character's. */
  readonly payer?: Payer;
  readonly signal?: AbortSignal;
}

/** Something for the character to speak about. It needs a `messageId` or an `origin`. */
export interface FeatureNotice {
  /** The id of a room that exists. */
  readonly room: string;
  readonly text: string;
  /** The message in that room that asked for it. The turn answers its sender, and the notice is erased with either. */
  readonly messageId?: string;
  /** The people and messages, in any room, that it is erased with. `null` if it holds nobody's words or data. */
  readonly origin?: Origin | null;
  /**
   * A repeat of an id is dropped, so a job that runs twice speaks once. Its line's id is `greenroom:` and this. All
   * features share these ids, so begin yours with the feature's name.
   */
  readonly id?: string;
  /** With `"always"` the character may not stay silent. */
  readonly respond?: "always";
}

/** All of a character that a feature gets. While `setup` runs, only `records` and `on` may be called. */
export interface FeatureHost extends Pick<Conversation, "on"> {
  /** The character, with its names as they now stand. */
  readonly self: { readonly id: string; readonly name: string; readonly names: readonly string[] };
  readonly clock: Clock;
  readonly random: Random;
  /** The character's IANA time zone, unless it goes by the system's. */
  readonly timeZone: string | undefined;
  /** Writes an instant in the character's time zone, as `Sat 2027-01-02 14:05`. */
  readonly localTime: (at: number) => string;
  /** The feature's own data, which scope, audience, erasure, export and backup all cover. */
  records<Value>(collection: string): RecordCollection<Value>;
  /** For data that needs indexes of its own. The feature must then filter, erase and export it itself. */
  readonly store: Store;
  readonly jobs: FeatureJobs;
  readonly lines: LineReader;
  /** A room's attachments and results. */
  files(roomId: string): RoomFiles;
  readonly rooms: {
    /** Undefined if there is no such room. Rejects with `room_mismatch` if it is not as described. */
    get(room: RoomName): Promise<RoomStatus | undefined>;
    /** The ids of the rooms that a person has spoken in. */
    of(personId: string): Promise<string[]>;
    /** As `rooms.update`. With `needsStaff`, a `reason` goes to the listeners of `staff.requested`. */
    update(change: RoomChange & { readonly room: string; readonly reason?: string }): Promise<RoomSettings>;
    /** As `rooms.startAfresh`. */
    startAfresh(room: string): Promise<void>;
    /** As `turns.stop`. */
    stopTurns(room: string): Promise<void>;
    /** What the room has used today, as in `usage.report`. */
    usedToday(room: string): Promise<{ calls: number; inputTokens: number; outputTokens: number }>;
  };
  readonly commands: {
    /** The commands, of all features and of the room's channel, that the sender of this call may use there. */
    list(call: CommandCall): Promise<{ name: string; description: string }[]>;
  };
  readonly people: {
    isOwner(personId: string): Promise<boolean>;
    /** What the character knows of a person in one room, newest first. */
    facts(query: { person: string; room: string; limit?: number }): Promise<Remembered[]>;
    /** As `memory.export`. */
    export(personId: string): Promise<PersonExport>;
    /** As `memory.forget`. */
    forget(personId: string): Promise<void>;
  };
  /** Has the bytes of what was deleted from `store` cleared about a second later. */
  purgeSoon(): Promise<void>;
  /** Asks a model for JSON that fits `schema`, with one corrective retry. Rejects with `invalid_result` if it still does not. */
  generate<Schema extends StandardSchema>(
    request: GenerateRequest & { schema: Schema },
  ): Promise<OutputOf<Schema>>;
  /** Asks a model for text. */
  generate(request: GenerateRequest): Promise<string>;
  /** As `usage.record`, for calls that the feature makes other than through `generate`. */
  recordUsage(entry: UsageEntry): void;
  /** Gives the character a turn in a room, unless that is paused. Resolves once the notice is stored. */
  notify(notice: FeatureNotice & ({ messageId: string } | { origin: Origin | null })): Promise<void>;
  /** Stores and delivers these exact words as the character's, even in a paused room. `origin` is as in `notify`. */
  say(saying: Omit<Saying, "from"> & { readonly origin: Origin | null }): Promise<void>;
  /** Tells the character's `background.failed` listeners. */
  report(error: unknown): void;
}
