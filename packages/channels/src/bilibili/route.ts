import { createHash } from "node:crypto";
import { GreenroomError } from "@greenroom/core";
import * as z from "zod";
import { parseJson } from "../net/json.ts";

const REQUEST_TIMEOUT_MS = 10_000;

/** What a viewer did. A viewer with no `userId` is anonymous. */
export interface Comment {
  readonly id: string;
  readonly userId?: string;
  readonly name: string;
  readonly text: string;
  readonly atMs?: number;
  /** In yuan. */
  readonly paid?: number;
  /** The user that it answers. */
  readonly answers?: string;
}

export type LiveEvent = { comment: Comment } | { removed: readonly string[] } | { ended: string };

/** Leave to join a room's socket. */
export interface Ticket {
  /** Names the session in an `ended` event. */
  readonly id?: string;
  readonly roomId: string;
  readonly streamerId?: string;
  readonly urls: readonly string[];
  readonly auth: string;
  readonly headers?: Record<string, string>;
  /** Resolves to false once the ticket has lapsed. */
  renew?(signal: AbortSignal): Promise<boolean>;
  end?(): Promise<unknown>;
}

/** One of the two ways into a room. */
export interface Route {
  ticket(signal: AbortSignal): Promise<Ticket>;
  /** Throws if a command that it knows has an unknown shape. */
  read(command: string, notification: Record<string, unknown>): LiveEvent[];
}

export const md5 = (text: string): string => createHash("md5").update(text).digest("hex");

export const giftText = (name: string, count: number): string => `🎁 ${name} ×${count}`;
export const guardText = (level: number, count: number): string =>
  giftText(["", "总督", "提督"][level] || "舰长", count);
export const superChatId = (id: string): string => `superchat:${id}`;

export const withTimeout = (signal?: AbortSignal): AbortSignal =>
  AbortSignal.any([...(signal ? [signal] : []), AbortSignal.timeout(REQUEST_TIMEOUT_MS)]);

const replySchema = z.object({
  code: z.number(),
  message: z.string().catch(""),
  data: z.unknown().optional(),
});

/** Bilibili answers 200 to a failed call, and says what happened in `code`. */
export async function readReply(response: Response, hint: string, tolerated: readonly number[] = []) {
  const text = await response.text();
  const reply = response.ok
    ? replySchema.parse(parseJson(text))
    : { code: response.status, message: "HTTP error" };
  if (reply.code === 0 || tolerated.includes(reply.code)) return { data: undefined, ...reply };
  const message = `Bilibili refused a call with code ${reply.code}: ${reply.message}`;
  throw new GreenroomError("unauthorized", { message, hint });
}
