import {
  type ChannelHost,
  type Delivery,
  GreenroomError,
  meteredVoice,
  type OpenRequest,
  readAll,
  sleep,
  withCommandPrefix,
} from "@greenroom/core";
import { messageOf, refused, refusedForNow, unknownResult } from "../errors.ts";
import type { ConnectionReporter } from "../net/connection.ts";
import type { ChatSettings } from "../options.ts";
import { buttonsFor, renderRequest } from "../requests/prompt.ts";
import { WORDING, type Wording } from "../requests/wording.ts";
import { packCommandList } from "../text/command-list.ts";
import { plainText, readMarkdown, type TextRun } from "../text/markdown.ts";
import { splitRuns } from "../text/split.ts";
import { type Attempt, answer, withoutForgery } from "./answering.ts";
import { createInbox, type Handling } from "./inbox.ts";
import type { ChatFile, ChatMessage, Platform, Sending, TextSending } from "./platform.ts";
import { showTyping } from "./typing.ts";
import { record } from "./voice-notes.ts";

/** @limit One send to a built-in channel */
export const SEND_TIMEOUT_MS = 60_000;
const REPEAT_NOTE_MS = 10_000;
const MOST_LISTED = 5;
const FETCH_HINT = "Fetch it from the room's files.";
/** @limit A file sent to a channel */
const LARGEST_UPLOAD_BYTES = 30 * 2 ** 20;
const LONGEST_PAUSE_MS = 30_000;

/** @limit Characters of a bubble that is also read aloud */
const LONGEST_SPOKEN = 600;

export interface SessionSettings
  extends Pick<ChatSettings, "language" | "clock" | "transcriber" | "synthesizer"> {
  /** Used if the platform has neither `format` nor `escape`. */
  escape?(text: string): string;
}

/** For what fails before the platform is asked: a file that is gone, or a store that is away. */
function notSent(error: unknown): never {
  if (error instanceof GreenroomError && error.code === "not_found") throw refused(error.message, error.hint);
  throw refusedForNow(messageOf(error));
}

/** Wording for a prompt that cannot be answered by replying to it. */
const byCodeOnly = (words: Wording): Wording => ({
  ...words,
  howToApprove: words.send,
  howToAnswer: words.sendAnswer,
});

/** A chat platform while it is connected to a character. */
export class Session {
  readonly inbox: ReturnType<typeof createInbox>;
  readonly #host: ChannelHost;
  readonly #platform: Platform;
  readonly #settings: SessionSettings;
  readonly #words: Wording;
  readonly #typing: ReturnType<typeof showTyping>;
  readonly #closing = new AbortController();
  readonly #recentNotes = new Set<string>();
  /** The rooms whose last message was a voice note, with its sender. */
  readonly #spokenIn = new Map<string, string>();

  constructor(
    host: ChannelHost,
    platform: Platform,
    settings: SessionSettings,
    connection: ConnectionReporter,
  ) {
    this.#host = host;
    this.#platform = platform;
    this.#settings = settings;
    const words = WORDING[settings.language];
    this.#words = platform.singleLine ? byCodeOnly(words) : words;
    this.#typing = showTyping(host, platform, settings.clock);
    this.inbox = createInbox(host, {
      platform: platform.name,
      connection,
      transcriber: settings.transcriber,
      onMessage: (message) => this.#noteLatest(message),
      onAttempt: (...attempt) => this.#attend(...attempt),
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#typing.stop();
    await this.inbox.close();
  }

  /** Resolves to the id of the message that it made. */
  async deliver(delivery: Delivery, signal: AbortSignal): Promise<string | undefined> {
    const { room, key } = delivery;
    const sending = { room, key, signal };
    const platform = this.#platform;
    if (delivery.type === "text") {
      const runs = await this.#read(room.id, this.#packed(delivery.text)).catch(notSent);
      const messageId = await this.#say(runs, { ...sending, quote: delivery.quote });
      await this.#speak(runs, sending).catch(this.#host.report);
      this.#typing.bubbleSent(room);
      return messageId;
    }
    if (delivery.type === "request") {
      const prompt = this.#verbatim(renderRequest(delivery.request, this.#words, platform.maxLength));
      return this.#say(prompt, { ...sending, buttons: buttonsFor(delivery.request, this.#words) });
    }
    const sendImage = platform.sticker ?? platform.file;
    if (delivery.type === "sticker" && delivery.fileId && sendImage)
      return sendImage.call(platform, await this.#readFile(room.id, delivery.fileId), sending);
    if (delivery.type === "file") return this.#sendFile(delivery.fileId, sending);
    if (delivery.type === "reaction" && platform.react)
      await platform.react(delivery.messageId, delivery.reaction, sending);
    else if (delivery.type === "poke" && platform.poke) await platform.poke(delivery.personId, sending);
    else throw refused(`${platform.name} cannot send a ${delivery.type}.`, "Use its own `capabilities`.");
    return undefined;
  }

  /** Where files cannot be sent, the room is told so, since the reply has promised one. */
  async #sendFile(fileId: string, sending: Sending): Promise<string | undefined> {
    const platform = this.#platform;
    if (platform.file) return platform.file(await this.#readFile(sending.room.id, fileId), sending);
    await this.#say(this.#verbatim(this.#words.noFiles), sending);
    throw refused(`${platform.name} cannot send a file.`, FETCH_HINT);
  }

  #noteLatest({ room, from, voiceNote }: ChatMessage): void {
    if (voiceNote && this.#settings.synthesizer) this.#spokenIn.set(room.id, from.id);
    else this.#spokenIn.delete(room.id);
  }

  /** Where each line is a message, the answer to `/help` would flood the room. */
  #packed(text: string): string {
    const platform = this.#platform;
    const fits = (line: string) => (platform.lengthOf?.(line) ?? line.length) <= platform.maxLength;
    return platform.singleLine ? packCommandList(text, fits) : text;
  }

  /** Markup could hide a request's code from a check of the source, so the check is of what will be shown. */
  async #read(roomId: string, markdown: string): Promise<TextRun[]> {
    const runs = readMarkdown(markdown);
    const shown = plainText(runs);
    const text = await withoutForgery(this.#host, roomId, shown);
    return text === shown ? runs : [{ text }];
  }

  /** The runtime's own words are no Markdown. */
  #verbatim(text: string): TextRun[] {
    return [{ text: withCommandPrefix(text, this.#platform.commandPrefix) }];
  }

  /** The first piece carries the quote, and the last the buttons. */
  async #say(text: readonly TextRun[], { quote, buttons, ...sending }: Omit<TextSending, "runs">) {
    const platform = this.#platform;
    const write = (runs: readonly TextRun[]) =>
      platform.format?.(runs) ??
      platform.escape?.(plainText(runs)) ??
      this.#settings.escape?.(plainText(runs)) ??
      plainText(runs);
    const pieces = splitRuns(text, {
      maxLength: platform.maxLength,
      singleLine: platform.singleLine,
      lengthOf: (runs) => platform.lengthOf?.(write(runs)) ?? write(runs).length,
    });
    let messageId: string | undefined;
    for (const [part, runs] of pieces.entries()) {
      sending.signal.throwIfAborted();
      const piece = {
        ...sending,
        runs,
        key: `${sending.key}-${part}`,
        ...(part === pieces.length - 1 && { buttons }),
      };
      if (part === 0) messageId = await platform.text(write(runs), { ...piece, quote });
      else {
        const send = () => platform.text(write(runs), piece);
        messageId = await this.#patiently(send, sending.signal).catch((error) => {
          throw unknownResult(`Only part of a long message went out. ${messageOf(error)}`);
        });
      }
    }
    return messageId;
  }

  /** Reads a bubble aloud to someone who sent a voice note, as far as their limits allow. */
  async #speak(runs: readonly TextRun[], { room, key, signal }: Sending): Promise<void> {
    const { synthesizer } = this.#settings;
    const listener = this.#spokenIn.get(room.id);
    if (!synthesizer || !listener || !this.#platform.voice) return;
    const text = plainText(runs.filter(({ code }) => code !== "block")).replace(/https?:\/\/\S+/g, "");
    if (text.length > LONGEST_SPOKEN || !/[\p{L}\p{N}]/u.test(text)) return;
    if (!(await this.#host.charge(listener, { characters: text.length }))) return;
    const voice = meteredVoice(synthesizer, (usage) =>
      this.#host.recordUsage({ ...usage, room: room.id, person: listener }),
    );
    await this.#platform.voice(await record(voice, text, signal), {
      room,
      key: `${key}-voice`,
      signal,
    });
  }

  /** Waits out a short rate limit, for what the character cannot send again: a note, or the rest of a long message. */
  async #patiently<Result>(send: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    for (;;) {
      try {
        return await send();
      } catch (error) {
        const fault = error instanceof GreenroomError ? error.fault : undefined;
        const pauseMs = fault?.kind === "transient" && fault.retryAfterMs;
        if (!pauseMs || pauseMs > LONGEST_PAUSE_MS) throw error;
        await sleep(this.#settings.clock, pauseMs, signal);
        if (signal.aborted) throw error;
      }
    }
  }

  async #readFile(roomId: string, fileId: string): Promise<ChatFile> {
    const files = this.#host.files(roomId);
    const { name, mediaType, size } = await files.get(fileId).catch(notSent);
    const { maxFileBytes = LARGEST_UPLOAD_BYTES } = this.#platform;
    if (size > maxFileBytes) {
      const message = `"${name}" is larger than ${maxFileBytes / 2 ** 20} MiB.`;
      throw refused(message, FETCH_HINT);
    }
    const bytes = await files.read(fileId).then(readAll).catch(notSent);
    return { name, mediaType, bytes };
  }

  async #attend(message: ChatMessage, attempt: Attempt, { isRedelivery, onTaken }: Handling): Promise<void> {
    const note =
      attempt.verb === "list"
        ? this.#list(await this.#host.openRequests(message.room.id))
        : await answer(this.#host, message, attempt, { words: this.#words, onTaken });
    onTaken();
    const { room, from, id } = message;
    const repeat = JSON.stringify([room.id, attempt.verb === "list" || from.id, note]);
    if (!note || isRedelivery || this.#recentNotes.has(repeat) || this.#closing.signal.aborted) return;
    // Or anyone could have the bot flood a room.
    this.#recentNotes.add(repeat);
    this.#settings.clock.after(REPEAT_NOTE_MS, () => this.#recentNotes.delete(repeat), { background: true });
    const signal = AbortSignal.any([this.#closing.signal, AbortSignal.timeout(SEND_TIMEOUT_MS)]);
    const send = () =>
      this.#say(this.#verbatim(note), { room, key: `note-${room.id}-${id}`, signal, quote: id });
    await this.#patiently(send, signal).catch((error) => {
      if (!this.#closing.signal.aborted) throw error;
    });
  }

  /** These copies are answered by code, since only a request's own delivery is remembered. */
  #list(open: readonly OpenRequest[]): string {
    const words = byCodeOnly(this.#words);
    const prompts = open
      .slice(-MOST_LISTED)
      .map((request) => renderRequest(request, words, this.#platform.maxLength));
    return prompts.join("\n\n") || words.noneOpen;
  }
}
