import { check, GreenroomError, type StoryFile } from "@greenroom/core";
import * as z from "zod";
import type { ChatFormat } from "./format.ts";
import { readTime } from "./times.ts";

// A SillyTavern chat is JSON Lines: a header, which old group chats lack, and then one message a line.

type StoryMessage = StoryFile["messages"][number];

const HINT = "Export the chat from SillyTavern as JSONL.";

const headerSchema = z.object({
  user_name: z.string().nullish(),
  character_name: z.string().nullish(),
  chat_metadata: z
    .object({ note_prompt: z.string().catch(""), note_depth: z.int().min(0).optional().catch(undefined) })
    .nullish(),
});

const messageSchema = z.object({
  name: z.string().min(1),
  mes: z.string(),
  is_user: z.boolean().nullish(),
  is_system: z.unknown().optional(),
  send_date: z.unknown().optional(),
  swipes: z.array(z.string().nullable()).nullish(),
  swipe_id: z.int().nullish(),
  extra: z.object({ type: z.unknown().optional() }).nullish(),
});
type Written = z.output<typeof messageSchema>;

const STAMP = /^(\d{4})-(\d\d?)-(\d\d?) ?@(\d\d?)h ?(\d\d?)m ?(\d\d?)s/;

/** Versions differ in how they write a time. One without a zone is local, as it was when written. */
function sentAt(written: unknown): Date | undefined {
  const [year, month = 1, ...rest] = STAMP.exec(String(written))?.slice(1).map(Number) ?? [];
  if (year) return new Date(year, month - 1, ...rest);
  // It never writes a date whose order could be in doubt, so such a one is left out.
  const [time, other] = (["dmy", "mdy"] as const).map((order) => readTime(String(written), order));
  const found = time && other && time.ms !== other.ms ? undefined : (time ?? other);
  return found?.dated ? new Date(found.ms) : undefined;
}

/** `mes` is what was shown, so it wins over its swipe. Should `swipe_id` point at none, it is a take of its own. */
function takesOf({ mes, swipes, swipe_id: chosen }: Written): Pick<StoryMessage, "takes" | "take"> {
  const takes = (swipes ?? []).map((swipe) => swipe ?? "");
  let take = chosen ?? takes.indexOf(mes);
  if (takes[take] === undefined) take = takes.includes(mes) ? takes.indexOf(mes) : takes.length;
  takes[take] = mes;
  return takes.length > 1 ? { takes, take } : {};
}

function parseLine(line: string, number: number): unknown {
  try {
    return JSON.parse(line);
  } catch (cause) {
    const message = `Line ${number} of the chat is not JSON.`;
    throw new GreenroomError("invalid_input", { message, hint: HINT, cause });
  }
}

function parse(text: string) {
  let header: z.output<typeof headerSchema> | undefined;
  const written: Written[] = [];
  for (const [position, line] of text.split("\n").entries()) {
    if (!line.trim()) continue;
    const value = parseLine(line, position + 1);
    const where = { what: `line ${position + 1} of the chat`, hint: HINT };
    if (!header && written.length === 0 && !("mes" in Object(value)))
      header = check(headerSchema, value, where);
    else written.push(check(messageSchema, value, where));
  }
  return { header, written };
}

const isNarration = ({ extra }: Written) => extra?.type === "narrator";

/** `is_system` keeps a message from the model. Help and comments, which have a type, are the app's own. */
const isHidden = ({ is_system, extra }: Written) => is_system && !extra?.type;
const isOfStory = (message: Written) => !message.is_system || isNarration(message);

export function readSillyTavern(text: string): StoryFile & { readonly warnings?: readonly string[] } {
  const { header, written } = parse(text);
  const told = written.filter(isOfStory);
  const hidden = written.filter(isHidden).length;
  const warning = `Hidden messages were left out: ${hidden}. To keep them, unhide them and export the chat again.`;
  const cast = told.filter((message) => !message.is_user && !isNarration(message)).map(({ name }) => name);
  // Newer versions fill the header's names with a placeholder, so the messages are believed first.
  const named = header?.character_name ?? "";
  const characterName = cast.includes(named) ? named : (cast[0] ?? named);
  function speakerOf(message: Written): StoryMessage["speaker"] {
    if (isNarration(message)) return "narrator";
    if (message.is_user) return "player";
    return message.name === characterName ? "character" : "other";
  }
  const { note_prompt: note, note_depth: depth } = header?.chat_metadata ?? {};
  const userName = header?.user_name === "unused" ? undefined : header?.user_name;
  return {
    characterName,
    player: { name: told.findLast(({ is_user }) => is_user)?.name ?? userName ?? "User" },
    ...(note && { note: { text: note, depth } }),
    ...(hidden > 0 && { warnings: [warning] }),
    messages: told.map((message) => ({
      speaker: speakerOf(message),
      name: message.name,
      text: message.mes,
      at: sentAt(message.send_date),
      ...takesOf(message),
    })),
  };
}

export const sillyTavern: ChatFormat = {
  matches: (text) => /^\s*\{[^\n]*?"(?:user_name|chat_metadata|is_user)"\s*:/.test(text),
  read(text) {
    const { player, messages } = readSillyTavern(text);
    const isDirect = messages.every(({ speaker }) => speaker === "player" || speaker === "character");
    return {
      unit: "entry",
      kind: isDirect ? "direct" : "group",
      // The player may have changed their name along the way.
      entries: messages.map(({ speaker, name, at, ...message }, position) => ({
        ...message,
        line: position + 1,
        time: at,
        from: { id: speaker === "player" ? player.name : name, name },
      })),
    };
  },
};

/** Writes a story, from `stories.export`, as a SillyTavern chat: JSON Lines, with takes as swipes. */
export function writeChat({ characterName, player, note, messages }: StoryFile): Uint8Array {
  const header = {
    user_name: player.name,
    character_name: characterName,
    create_date: messages[0]?.at?.toISOString(),
    chat_metadata: note ? { note_prompt: note.text, note_depth: note.depth } : {},
  };
  const lines = messages.map(({ speaker, name, text, at, takes, take }) => ({
    name: speaker === "character" ? characterName : name,
    is_user: speaker === "player",
    is_system: false,
    send_date: at?.toISOString(),
    mes: text,
    extra: speaker === "narrator" ? { type: "narrator" } : {},
    ...(takes && { swipes: takes, swipe_id: take ?? takes.indexOf(text) }),
  }));
  return new TextEncoder().encode([header, ...lines].map((line) => `${JSON.stringify(line)}\n`).join(""));
}
