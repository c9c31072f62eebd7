import type {
  Capabilities,
  ChannelHost,
  Message,
  Person,
  ReactionName,
  Room,
  RoomInput,
} from "@greenroom/core";
import type { ConnectionReporter } from "../net/connection.ts";
import type { TextRun } from "../text/markdown.ts";

/** A file that came with a message, or that is to be sent. */
export interface ChatFile {
  readonly name: string;
  readonly mediaType: string;
  readonly bytes: Uint8Array;
}

/** A message from a chat platform. Its `id` is the platform's, so that a redelivery is recognised. */
export interface ChatMessage extends Message {
  readonly id: string;
  readonly replyTo?: { readonly id: string; readonly personId?: string };
  readonly attachments?: readonly ChatFile[];
  /** What the sender wrote themselves, without the bot's own mention. Only this can answer a request. */
  readonly typed?: string;
  /** Its audio attachment is a voice note, to be transcribed. */
  readonly voiceNote?: boolean;
  /** It is only kept in the history, and gets no answer. */
  readonly passive?: boolean;
}

/** Anything that a platform can pass to its inbox: a message, reaction, poke, retraction and so on. */
export type ChatInput = ChatMessage | Exclude<RoomInput, Message>;

/** Given to a platform's `start`. The platform passes it the messages and other events that arrive. */
export interface Inbox {
  readonly host: ChannelHost;
  /** Sets the channel's live state. See `reportsConnection`. */
  readonly connection: ConnectionReporter;
  /** The id of a platform's user. The bot's own account is the character, and nobody else is. */
  personId(userId: string, botId: string): string;
  /** Keeps a room's events in order however long `read` takes. Resolves once stored, and never rejects. */
  receive(roomId: string, read: (signal: AbortSignal) => Promise<ChatInput> | ChatInput): Promise<void>;
  /** The platform has removed a message. */
  retract(room: Room, messageId: string): Promise<void>;
  /** Someone has changed the message with this `id`. The new words replace the old, and get no answer. */
  edit(message: Pick<ChatMessage, "id" | "room" | "from" | "text">): Promise<void>;
  /** Someone has joined a room. `id` is the event's, so that a redelivery is recognised. */
  join(room: Room, from: Person, id: string): Promise<void>;
  /** Someone has pressed a button with this `value`. It counts as their typing its command, and any other is ignored. */
  press(room: Room, from: Person, id: string, value: string): Promise<void>;
}

/** A button under an approval prompt. Pass its `value` to `inbox.press`. */
export interface Button {
  readonly label: string;
  readonly value: string;
}

/** What goes with a text message. */
export interface TextSending extends Sending {
  /** The id of the message that it answers. */
  readonly quote?: string;
  /** The same text with its styles, for a platform that takes them apart from it. */
  readonly runs: readonly TextRun[];
  /** To be shown if the platform can. The text also says what to type. */
  readonly buttons?: readonly Button[];
}

/** Where one outgoing message goes, and how it can be deduplicated and stopped. */
export interface Sending {
  readonly room: Room;
  /** Differs for each message, and is the same if one is sent again. */
  readonly key: string;
  readonly signal: AbortSignal;
}

/**
 * What {@link chatChannel} needs to know of a chat platform. A send resolves to the new message's id. If the
 * platform certainly did not take it, throw {@link refused} or {@link refusedForNow}.
 */
export interface Platform {
  /** The channel's name, and the prefix of its ids. */
  readonly name: string;
  /** What the character may do there besides sending text. */
  readonly capabilities?: Capabilities;
  /** The longest message, after `format` or `escape`. */
  readonly maxLength: number;
  /** Measures a message, where the limit is not in UTF-16 units. */
  lengthOf?(text: string): number;
  /** A message cannot hold a line break. */
  readonly singleLine?: boolean;
  /** The largest file that can be sent. Default 30 MiB. */
  readonly maxFileBytes?: number;
  /** What prompts tell people to begin a command with, where a slash does not get through. Pass it on as a slash. */
  readonly commandPrefix?: string;
  /** It reports its state through `inbox.connection`, and is `connecting` until it does. */
  readonly reportsConnection?: boolean;
  /** Writes styled text in the platform's markup, in which nothing else may come alive. Without it, styles are dropped. */
  format?(runs: readonly TextRun[]): string;
  /** For a platform without `format`: turns its markup off in a text. By default, only the usual mentions are. */
  escape?(text: string): string;
  /** Starts passing events to `inbox`, and resolves to the function that stops. */
  start(inbox: Inbox): Promise<() => Promise<void> | void>;
  /** Posts one message. */
  text(text: string, sending: TextSending): Promise<string | undefined>;
  file?(file: ChatFile, sending: Sending): Promise<string | undefined>;
  /** Posts an image as a sticker. Without it, a sticker is sent as a file. */
  sticker?(image: ChatFile, sending: Sending): Promise<string | undefined>;
  /** Posts a WAV recording as a voice note. */
  voice?(recording: ChatFile, sending: Sending): Promise<unknown>;
  react?(messageId: string, reaction: ReactionName, sending: Sending): Promise<unknown>;
  poke?(personId: string, sending: Sending): Promise<unknown>;
  /** Shows that the character is writing. `show` is called again every `everyMs`. */
  readonly typing?: { readonly everyMs: number; show(room: Room): Promise<unknown> };
}

/** Reactions for platforms that take emoji. Telegram allows only a fixed few, and these are among them. */
export const EMOJI = {
  approval: "👍",
  laughter: "🤣",
  resignation: "🤷",
  love: "❤",
  surprise: "🤯",
  spectating: "👀",
} as const satisfies Record<ReactionName, string>;

/** The platform's own id, from one that a channel has prefixed. */
export const nativeId = (id: string): string => /-?\d+/.exec(id)?.[0] ?? "";
