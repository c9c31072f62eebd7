import {
  check,
  decodeText,
  GreenroomError,
  type Message,
  type RoomRef,
  type StoryFile,
} from "@greenroom/core";
import { unzipSync } from "fflate";
import * as z from "zod";
import { decoding } from "../bytes.ts";
import type { Chat, ChatFormat, Entry } from "./format.ts";
import { jsonLog } from "./json-log.ts";
import { qq } from "./qq.ts";
import { readSillyTavern, sillyTavern } from "./sillytavern.ts";
import { readTextLog } from "./text-log.ts";
import { type DateOrder, dateOrderOf, readTime, type Time } from "./times.ts";
import { whatsApp } from "./whatsapp.ts";

/** Tried in order. Any other text is read as a log with one message a line. */
const FORMATS: readonly ChatFormat[] = [sillyTavern, whatsApp, qq, jsonLog];
/** @limit A chat export or log */
const MOST_BYTES = 128 * 2 ** 20;
const HINT = "Pass a text export from WhatsApp or QQ, or a JSON one from Discord, Telegram or SillyTavern.";

/** A message of an exported chat, as `record` takes it. */
export interface ChatMessage extends Message {
  readonly id: string;
  readonly replyTo?: string;
  readonly takes?: readonly string[];
  readonly take?: number;
  /** Its line in the file, or in JSON its place among the messages. Counts from 1. */
  readonly line: number;
  /** In place of `at`, where the file has times but no dates. */
  readonly timeOfDayMs?: number;
}

/** How {@link readChat} reads a file, and where its messages go. */
export interface ReadChatOptions {
  /** Defaults to the room that the file names, or else "imported": a group, unless one person talks with a character. */
  readonly room?: RoomRef;
  /** Person ids, by the id that the file has or else by name. Without one, that is the person's id. */
  readonly people?: Readonly<Record<string, string>>;
  /** Needed only where no date of the file tells the day from the month. */
  readonly dateOrder?: DateOrder;
  /** Is told of each line that cannot be read, which is then left out. Without it, the first such line throws. */
  onUnreadable?(problem: string): void;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: a log copied from a terminal keeps its colours
const COLOURS = /\x1b\[[\d;?]*[a-z]/gi;

const dateOrderSchema = z.enum(["dmy", "mdy", "ymd"]).optional();

const unsupported = (message: string, hint = HINT) =>
  new GreenroomError("unsupported_document", { message, hint });

function refuseIfLarge(size: number): void {
  if (size <= MOST_BYTES) return;
  const message = `The chat is larger than ${MOST_BYTES / 2 ** 20} MiB.`;
  throw new GreenroomError("too_large", { message, hint: "Export a part of it." });
}

/** WhatsApp packs the chat with its media, among which may be other text files. */
function unpack(archive: Uint8Array): Uint8Array {
  let chosen = false;
  const files = decoding("This archive", () =>
    unzipSync(archive, {
      filter({ name, originalSize }) {
        if (chosen || !/^(?:[^/]*\/)?(?:_chat|[^/.][^/]*WhatsApp[^/]*|WhatsApp[^/]*)\.txt$/i.test(name))
          return false;
        refuseIfLarge(originalSize);
        chosen = true;
        return true;
      },
    }),
  );
  const [chat] = Object.values(files);
  if (chat) return chat;
  throw unsupported("This archive holds no WhatsApp chat.", "Unpack it, and pass the chat's own file.");
}

function textOf(file: Uint8Array | string): string {
  if (typeof file !== "string" && !(file instanceof Uint8Array))
    throw new GreenroomError("invalid_input", {
      message: "The chat is not bytes or text.",
      hint: "Pass a Uint8Array, or a string.",
    });
  refuseIfLarge(file.length);
  if (typeof file === "string") return file.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const isZip = [0x50, 0x4b, 3, 4].every((byte, at) => file[at] === byte);
  return decodeText("The chat", isZip ? unpack(file) : file).text;
}

function parse(text: string): Chat {
  if (!/\S/.test(text))
    throw unsupported("The file is empty, and holds no messages.", "Export the chat again.");
  if (/^\s*<(?:!doctype html|html[\s>])/i.test(text))
    throw unsupported("This chat was exported as HTML, which cannot be read.", "Export it again as JSON.");
  return (FORMATS.find(({ matches }) => matches(text))?.read ?? readTextLog)(text);
}

type Timed = Omit<Entry, "time"> & { readonly time?: Time };

/** Some logs list the newest message first. */
function inOrder(entries: Timed[]): Timed[] {
  if (!entries.every(({ time }) => time?.dated)) return entries;
  const at = (entry?: Timed) => entry?.time?.ms ?? 0;
  return (at(entries[0]) > at(entries.at(-1)) ? entries.reverse() : entries).sort((a, b) => at(a) - at(b));
}

/** Makes ids of a message's time, speaker and words, so that a later, longer export gives it the same one. */
function createIds(): (entry: Timed) => string {
  const seen = new Map<string, number>();
  return ({ time, from, text }) => {
    const said = `${from.id}\n${text}`;
    // FNV-1a.
    let hash = 0x811c9dc5;
    for (let at = 0; at < said.length; at++) hash = Math.imul(hash ^ said.charCodeAt(at), 0x01000193);
    const key = `imported:${time?.ms ?? 0}:${(hash >>> 0).toString(36)}`;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return `${key}:${seen.get(key)}`;
  };
}

function readEntries({ entries, unreadable = [], unit, unsorted }: Chat, options: ReadChatOptions): Timed[] {
  const given = check(dateOrderSchema, options.dateOrder, {
    what: "dateOrder",
    hint: "Pass dmy, mdy or ymd.",
  });
  const order = given ?? dateOrderOf(entries, unit ?? "line");
  const problems = [...unreadable];
  const timed = entries.flatMap((entry) => {
    const time = entry.time === undefined ? undefined : readTime(entry.time, order);
    if (time || entry.time === undefined) return { ...entry, time };
    const problem = `the time "${String(entry.time).slice(0, 64)}" is not like 12:01 or 2026-01-31 12:01`;
    problems.push({ line: entry.line, problem });
    return [];
  });
  for (const { line, problem } of problems.sort((a, b) => a.line - b.line)) {
    const where = `${unit ?? "line"} ${line}: ${problem}`;
    if (options.onUnreadable) options.onUnreadable(where);
    else if (timed.length === 0)
      throw unsupported(`This is not a chat in a format that can be read (${where}).`);
    else {
      const hint = "Mend it, or pass `onUnreadable` to go on past it.";
      throw new GreenroomError("invalid_input", {
        message: `Part of the chat cannot be read (${where}).`,
        hint,
      });
    }
  }
  return unsorted ? inOrder(timed) : timed;
}

/**
 * Reads a chat from WhatsApp, QQ, Discord, Telegram or SillyTavern, or a log in IRC's form, JSON or `Name: text`, as
 * messages that `record` takes, oldest first and without system events. A message's id is the same on every reading,
 * so recording a chat twice stores it once. Bytes must be UTF-8, or marked as UTF-16; decode any other text first.
 */
export function readChat(file: Uint8Array | string, options: ReadChatOptions = {}): ChatMessage[] {
  const { room, people = {} } = options;
  const chat = parse(textOf(file).replace(COLOURS, ""));
  const entries = readEntries(chat, options);
  if (room && entries.some((entry) => entry.room !== entries[0]?.room))
    throw new GreenroomError("invalid_input", {
      message: "The file holds several chats, whose people must not hear each other.",
      hint: "Export one chat, or leave `room` out.",
    });
  const idOf = createIds();
  const personOf = (id: string) => (Object.hasOwn(people, id) && people[id]) || id;
  return entries.map((entry) => {
    const { time, from, mentions, ...message } = entry;
    return {
      ...message,
      id: entry.id ?? idOf(entry),
      room: room ?? { id: entry.room ?? "imported", kind: chat.kind ?? "group" },
      from: { ...from, id: personOf(from.id) },
      ...(mentions?.length && { mentions: mentions.map(personOf) }),
      ...(time && (time.dated ? { at: new Date(time.ms) } : { timeOfDayMs: time.ms })),
    };
  });
}

/**
 * Reads a SillyTavern chat as a story for `stories.import`, with its takes, player and author's note. Comments, help
 * messages and pictures are left out. So are messages that were hidden from the model, which `warnings` counts. A group
 * chat becomes a group story of its first character.
 */
export function readStory(bytes: Uint8Array): StoryFile & { readonly warnings?: readonly string[] } {
  const text = textOf(bytes);
  if (sillyTavern.matches(text)) return readSillyTavern(text);
  throw unsupported("This is not a SillyTavern chat.", "Export the chat from SillyTavern as JSONL.");
}
