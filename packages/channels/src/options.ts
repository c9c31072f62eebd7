import { type Clock, having, type Synthesizer, systemClock, type Transcriber } from "@greenroom/core";
import * as z from "zod";
import { LANGUAGES, type Language } from "./requests/wording.ts";

/** Options that every chat channel takes. */
export interface ChatOptions {
  /** The language of approval prompts. Answers are understood in all. Default `"en"`, and `"zh"` on QQ. */
  readonly language?: Language;
  /** Larger pictures, recordings and files are not downloaded. Default 20 MiB. Their `[name]` stays in the text. */
  readonly maxMediaBytes?: number;
  /** Turns voice notes into text. Except on QQ it needs ffmpeg. Without one they arrive as attachments only. */
  readonly transcriber?: Transcriber;
  /** Answers a voice note with one, besides the text. On Telegram it needs ffmpeg. */
  readonly synthesizer?: Synthesizer;
  /** Downloads media, for when that needs a proxy. */
  readonly fetch?: typeof fetch;
  readonly clock?: Clock;
}

export const networkShape = {
  fetch: z.custom<typeof fetch>((value) => typeof value === "function").default(() => fetch),
  clock: having<Clock>("after", "a clock").default(() => systemClock),
};

export const nameSchema = z.string().regex(/^[\w.-]{1,40}$/, "expected letters, digits, dots and dashes");

export const chatSchema = z.strictObject({
  ...networkShape,
  language: z.enum(LANGUAGES).default("en"),
  transcriber: having<Transcriber>("transcribe", "a transcriber").optional(),
  synthesizer: having<Synthesizer>("speak", "a synthesizer").optional(),
  maxMediaBytes: z
    .int()
    .nonnegative()
    .default(20 * 2 ** 20),
});

export type ChatSettings = z.output<typeof chatSchema>;

/** A bot's token, for a channel that makes its own client. */
export interface BotLogin {
  readonly token: string;
  /** The address of the platform's API, where that is a proxy or a server of your own. */
  readonly api?: string;
}

export const botLoginSchema = z.strictObject({
  token: z.string().trim().min(1),
  api: z.url({ protocol: /^https?$/ }).optional(),
});
