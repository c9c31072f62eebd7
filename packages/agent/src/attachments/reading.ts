// Reads a file that was sent in chat, once, and keeps what it says with the file.
import {
  createPause,
  decodeText,
  type FeatureHost,
  GreenroomError,
  type Line,
  type Room,
  type RoomFile,
  readAll,
  splitPassages,
} from "@greenroom/core";

/** Gives a file's text, or rejects with the reason why not. `readDocument` from `greenroom/rag` is one. */
export type AttachmentReader = (
  file: { readonly name: string; readonly mediaType: string; readonly bytes: Uint8Array },
  options: { readonly signal: AbortSignal; readonly ocrPages: number },
) => Promise<{
  readonly sections: readonly { readonly text: string; readonly page?: number | undefined }[];
  readonly warnings?: readonly string[];
}>;

export interface ReadingDeps {
  readonly host: FeatureHost;
  readonly read: AttachmentReader;
}

/** A file, and the message that brought it. */
export interface Sent {
  readonly file: RoomFile;
  readonly line: Line;
  readonly room: Room;
}

/** What a prompt needs of a file. Its passages are kept apart, since only a lookup needs those. */
export type Reading =
  | { readonly problem: string }
  | { readonly opening: string; readonly isWhole: boolean; readonly warnings: readonly string[] };

export type Passage = { readonly text: string; readonly label: string };

export const NOTES = { reading: "reading", passages: "passages" };
/** In characters. */
const LENGTHS = {
  /** @limit Characters of a chat file that is shown whole */
  whole: 8_000,
  opening: 1_000,
  /** @limit Characters read of a chat file */
  searched: 500_000,
};
const BOUNDS = {
  owner: {
    /** @limit A file that is read in chat, from an owner */
    mebibytes: 100,
    /** @limit Scanned pages read of an owner's file */
    ocrPages: 50,
    filesPerDay: Number.POSITIVE_INFINITY,
  },
  stranger: {
    /** @limit A file that is read in chat, from a stranger */
    mebibytes: 20,
    /** @limit Scanned pages read of a stranger's file */
    ocrPages: 5,
    /** @limit A stranger's files read in a day */
    filesPerDay: 20,
  },
};
const DAY_MS = 86_400_000;
/** One word. That is how a key is handed to a tool, so that no model sees it. */
const SECRET = /^(?![[{<])[!-~]+$/;
/** What code puts after such a name in place of a password: a type, nothing, or another variable. */
const NO_PASSWORD = String.raw`(?!(?:str|string|null|none|true|false)\b(?!\S)|[\w.]{0,40}password(?!\S))`;
/** A value in quotes, or one word that ends its line and is no part of an expression. */
const SHORT_VALUE = String.raw`"[^"\n]{1,200}"|'[^'\n]{1,200}'|${NO_PASSWORD}[!-~]{1,200}(?<![,;({[)])(?= {0,8}(?:$| #))`;
/**
 * Keys amid other text: a private key, a service's token, a long value with a digit under a name like API_KEY, a
 * value of any length under a name like DB_PASSWORD, and the password in an address.
 */
const KEYS = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----.*?(?:-----END [A-Z ]{0,50}-----|$)/gs,
  /(?<![\w-])(?:sk-|[sr]k_live_|gh[opsu]_|github_pat_|xox[abp]-|AIza)(?=[\w-]{0,100}\d)[\w-]{20,}/g,
  /(?<=(?:(?:(?:api|access|secret)[ _-]?key|token|secret|password)["']? ?[:=] ?|_key=)["']?)(?=[\w+/.:-]{0,100}\d)[\w+/.:-]{20,}=*/gi,
  new RegExp(
    `(?<=(?:pass(?:word|wd|phrase|code)|_pass|_pwd|_secret|密码|パスワード)["']? {0,8}[:=：] {0,8})(?:${SHORT_VALUE})`,
    "gim",
  ),
  /(?<=:\/\/[^\s:/@]{0,100}:)[^\s/]{1,200}(?=@)/g,
];

const withoutKeys = (text: string) => KEYS.reduce((rest, key) => rest.replace(key, "[secret]"), text);

/** The default reader, which needs no library. */
export const readPlainText: AttachmentReader = async ({ name, bytes }) => {
  const isPacked = ["%PDF", "PK\x03\x04", "{\\rt"].includes(String.fromCharCode(...bytes.subarray(0, 4)));
  if (!isPacked) return { sections: [decodeText(name, bytes)] };
  const hint = "Give the character a knowledge base, or pass `attachments: { read: readDocument }`.";
  throw new GreenroomError("unsupported_document", { message: "Only plain text can be read here.", hint });
};

/** Counts a file against its sender's day, in all rooms together. */
async function isWithinDay({ host }: ReadingDeps, { line, room }: Sent, most: number): Promise<boolean> {
  if (most === Number.POSITIVE_INFINITY || !line.from) return true;
  const day = Math.floor(host.clock.now() / DAY_MS);
  const counts = host.records<{ day: number; files: number }>("counts").shared({ room, from: line.from });
  const count = await counts.update(line.from.id, (last) => ({
    day,
    files: last?.day === day ? last.files + 1 : 1,
  }));
  return (count?.files ?? 0) <= most;
}

async function readSent(deps: ReadingDeps, sent: Sent, signal: AbortSignal): Promise<Reading> {
  const { file, line, room } = sent;
  const files = deps.host.files(room.id);
  const isOwner = room.kind === "desktop" || (line.from && (await deps.host.people.isOwner(line.from.id)));
  const { mebibytes, ocrPages, filesPerDay } = BOUNDS[isOwner ? "owner" : "stranger"];
  if (file.size > mebibytes * 2 ** 20) return { problem: `It is larger than ${mebibytes} MiB.` };
  if (!(await isWithinDay(deps, sent, filesPerDay)))
    return { problem: `Its sender has already had ${filesPerDay} files read today.` };

  const bytes = await readAll(await files.read(file.id));
  const { sections, warnings = [] } = await deps.read(
    { name: file.name, mediaType: file.mediaType, bytes },
    { signal, ocrPages },
  );
  const texts: string[] = [];
  const passages: Passage[] = [];
  const pause = createPause();
  let left = LENGTHS.searched;
  for (const { text, page } of sections) {
    if (left <= 0) break;
    const kept = withoutKeys(text.slice(0, left)).toWellFormed();
    left -= text.length;
    texts.push(page && sections.length > 1 ? `[page ${page}]\n${kept}` : kept);
    for (const passage of splitPassages(kept)) {
      passages.push({ text: passage, label: page ? `${file.name}, page ${page}` : file.name });
      await pause();
    }
  }
  const text = texts.join("\n\n").trim();
  if (!text) return { problem: "It holds no text." };
  if (SECRET.test(text))
    return { problem: "It holds a single word that may be a key or a password, so it is not shown." };
  await files.putNote(file.id, NOTES.passages, passages);
  const isWhole = text.length <= LENGTHS.whole;
  const cut = left <= 0 ? [`Only its first ${LENGTHS.searched} characters were read.`] : [];
  return {
    opening: isWhole ? text : text.slice(0, LENGTHS.opening).toWellFormed(),
    isWhole,
    warnings: [...warnings, ...cut],
  };
}

/** A failure is kept too, or every turn would pay for it again. Rejects if `signal` aborts or the store fails. */
export async function readAndKeep(deps: ReadingDeps, sent: Sent, signal: AbortSignal): Promise<Reading> {
  const reading = await readSent(deps, sent, signal).catch((error): Reading => {
    signal.throwIfAborted();
    const { code = "", message = "" } = error instanceof GreenroomError ? error : {};
    if (code === "storage_error") throw error;
    if (/_document$|^too_large$|^not_found$/.test(code)) return { problem: message };
    // Any other error is the host's to mend, and its words are not for the room.
    deps.host.report(error);
    return { problem: "Reading it failed. It may work if it is sent again." };
  });
  await deps.host.files(sent.room.id).putNote(sent.file.id, NOTES.reading, reading);
  return reading;
}
