import type { Capabilities } from "../actions/frame.ts";
import type { ReactionName } from "../actions/table.ts";
import type { ErrorInfo } from "../base/errors.ts";
import type { Message, Room } from "../base/message.ts";
import type { Conversation } from "../conversation/conversation.ts";
import type { UsageEntry } from "../models/model.ts";
import type { RoomFiles } from "../storage/room-files.ts";
import type { OpenRequest } from "../work/report.ts";

/** What the character does in a room. Ids are the ones that the channel gave. */
export type DeliveryContent =
  /** Words, perhaps in Markdown. The channel must keep them from coming alive as a mention or a command. */
  | { readonly type: "text"; readonly text: string; readonly quote?: string }
  /** `sticker` is its name, and `fileId` its image among the room's files. */
  | { readonly type: "sticker"; readonly sticker: string; readonly fileId?: string }
  | { readonly type: "reaction"; readonly messageId: string; readonly reaction: ReactionName }
  | { readonly type: "poke"; readonly personId: string }
  | { readonly type: "file"; readonly fileId: string }
  | { readonly type: "request"; readonly request: OpenRequest };

/** Something for a channel to send to a room. */
export type Delivery = DeliveryContent & {
  /** The same when a send is repeated after a crash. */
  readonly key: string;
  readonly room: Room;
  /** The id in history of the line that it is part of. */
  readonly lineId?: string;
  /** A command's answer, a notice or a staff member's words, which the character's voice should not read. */
  readonly unspoken?: true;
};

/** The account that a channel is logged in as, in the platform's own terms. */
export interface ChannelAccount {
  readonly id: string;
  readonly name: string;
}

/** How a channel stands with its platform. One that is `down` keeps trying; a wrong token has the code `unauthorized`. */
export type ConnectionState =
  | { readonly status: "stopped" | "connecting" }
  | { readonly status: "connected"; readonly account?: ChannelAccount }
  | { readonly status: "down"; readonly error: ErrorInfo };

/** The live state of a channel. */
export interface Connection {
  readonly state: ConnectionState;
  /** Calls back at each change, and returns the function that stops it. */
  watch(listener: (state: ConnectionState) => void): () => void;
}

/** A connection to a chat platform. It prefixes person and room ids with its platform. */
export interface Channel {
  /** Unique among a character's channels and stable across restarts: rooms remember it. */
  readonly name: string;
  readonly capabilities?: Capabilities;
  /** Its live state, which all the built-in channels have. */
  readonly connection?: Connection;
  /** What people begin a command with, where a slash does not get through. */
  readonly commandPrefix?: string;
  /** Whether it takes `/requests`, `/approve`, `/deny` and `/answer` itself, so that `/help` lists them. */
  readonly answersRequests?: boolean;
  /** Whether it can send a sticker that has a `fileId`. */
  readonly sendsStickers?: boolean;
  /** Whether the platform ignores a second send with the same key, which makes a retry safe. */
  readonly deduplicates?: boolean;
  /**
   * Whether the audience follows `turn.streamed`, as on a live stream. Otherwise text is released only when
   * the reply is whole, so that until then a failing model can be replaced and a late message merged in.
   */
  readonly streams?: boolean;
  /** Its group rooms are a stream's audience, and get the gate's `live` mode. */
  readonly live?: boolean;
  /** How long one send may take before its result counts as unknown. Defaults to 30 seconds. */
  readonly sendTimeoutMs?: number;
  /** Begins passing what happens to `host`, and returns the function that stops it. */
  start(host: ChannelHost): Promise<() => Promise<void> | void> | (() => Promise<void> | void);
  /**
   * Called for one delivery of a room at a time, after its typing delay. The room's next turn waits for it.
   * Throw `delivery_failed` when the platform certainly did not take it; any other error means unknown.
   * A refusal is tried five times, unless its `fault` says that it is `transient` or `permanent`.
   */
  send(delivery: Delivery, options: { signal: AbortSignal }): Promise<{ messageId?: string } | undefined>;
}

/** The character as a channel sees it. It is given to the channel's `start`, to pass on messages and answers. */
export interface ChannelHost
  extends Pick<Conversation, "id" | "name" | "hear" | "notify" | "resume" | "keepHeard" | "on"> {
  /** False where a message of this person's would be dropped as `room_closed`. Ask before spending anything on it. */
  admits(room: Room, personId: string): Promise<boolean>;
  /** Gives a stored message its sender's new words, as `history.edit` does, if `beforeHear` and their limits allow. */
  edit(message: Pick<Message, "room" | "from" | "text"> & { readonly id: string }): Promise<void>;
  /** The files of a room that belongs to this channel. */
  files(roomId: string): RoomFiles;
  /** A room's requests that can still be answered, oldest first. */
  openRequests(roomId: string): Promise<OpenRequest[]>;
  /** The id of the request, open or not, whose delivery `send` gave this `messageId`. */
  requestShownAs(roomId: string, messageId: string): Promise<string | undefined>;
  /** The time of the stored message that has this id, for a platform that may use an id again. */
  timeOf(roomId: string, messageId: string): Promise<number | undefined>;
  /** Counts what is spent on a person outside `hear` against a stranger's limits. False if they do not allow it. */
  charge(personId: string, cost: { characters?: number; fileBytes?: number }): Promise<boolean>;
  /** Adds a call that the channel made to a service, such as for a voice note, to the usage ledger. */
  recordUsage(entry: UsageEntry): void;
  /** Tells of a failure that no caller is awaiting, as `background.failed`. */
  report(error: unknown): void;
}
