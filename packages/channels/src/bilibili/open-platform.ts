import { createHmac, randomUUID } from "node:crypto";
import type { Clock } from "@greenroom/core";
import * as z from "zod";
import { jsonInteger, wireId } from "../net/json.ts";
import {
  giftText,
  guardText,
  type LiveEvent,
  md5,
  type Route,
  readReply,
  superChatId,
  withTimeout,
} from "./route.ts";

interface OpenPlatform {
  readonly accessKeyId: string;
  readonly accessKeySecret: string;
  readonly appId: string;
  readonly identityCode: string;
  readonly fetch: typeof fetch;
  readonly clock: Clock;
}

const ENDED = [7000, 7003];
const HINT = "Check the access key, `appId`, `identityCode` and this machine's time.";

const startSchema = z.object({
  game_info: z.object({ game_id: z.string() }),
  websocket_info: z.object({ auth_body: z.string(), wss_link: z.array(z.string()).min(1) }),
  anchor_info: z.object({ room_id: wireId, open_id: z.string().optional() }),
});

const viewer = z.object({ open_id: z.string().optional(), uname: z.string() });
const event = z.object({ msg_id: wireId, timestamp: z.number().optional() });
const byViewer = event.extend(viewer.shape);

function said(
  data: z.output<typeof byViewer>,
  text: string,
  more: { id?: string; paid?: number; answers?: string },
) {
  const { msg_id: id, open_id: userId, uname: name, timestamp } = data;
  return { comment: { id, userId, name, text, atMs: timestamp && timestamp * 1_000, ...more } };
}

/** Gifts are priced in thousandths of a yuan, and super chats in yuan. */
const COMMANDS: Record<string, z.ZodType<LiveEvent> | undefined> = {
  LIVE_OPEN_PLATFORM_DM: byViewer
    .extend({ msg: z.string(), reply_open_id: z.string().optional() })
    .transform((data) => said(data, data.msg, { answers: data.reply_open_id })),
  LIVE_OPEN_PLATFORM_SEND_GIFT: byViewer
    .extend({ gift_name: z.string(), gift_num: z.number(), price: z.number(), paid: z.boolean() })
    .transform(({ gift_name, gift_num, price, paid, ...data }) =>
      said(data, giftText(gift_name, gift_num), { paid: paid ? (price * gift_num) / 1_000 : 0 }),
    ),
  LIVE_OPEN_PLATFORM_SUPER_CHAT: byViewer
    .extend({ message_id: wireId, message: z.string(), rmb: z.number() })
    .transform((data) => said(data, data.message, { id: superChatId(data.message_id), paid: data.rmb })),
  LIVE_OPEN_PLATFORM_GUARD: event
    .extend({ user_info: viewer, guard_level: z.number(), guard_num: z.number(), price: z.number() })
    .transform(({ user_info, guard_level, guard_num, price, ...data }) =>
      said({ ...data, ...user_info }, guardText(guard_level, guard_num), { paid: price / 1_000 }),
    ),
  LIVE_OPEN_PLATFORM_SUPER_CHAT_DEL: z
    .object({ message_ids: z.array(wireId) })
    .transform(({ message_ids }) => ({ removed: message_ids.map(superChatId) })),
  LIVE_OPEN_PLATFORM_INTERACTION_END: z
    .object({ game_id: z.string() })
    .transform(({ game_id }) => ({ ended: game_id })),
};

function signedHeaders({ accessKeyId, accessKeySecret, clock }: OpenPlatform, body: string) {
  const signed = {
    "x-bili-accesskeyid": accessKeyId,
    "x-bili-content-md5": md5(body),
    "x-bili-signature-method": "HMAC-SHA256",
    "x-bili-signature-nonce": randomUUID(),
    "x-bili-signature-version": "1.0",
    "x-bili-timestamp": String(Math.floor(clock.now() / 1_000)),
  };
  const lines = Object.entries(signed).map(([name, value]) => `${name}:${value}`);
  const authorization = createHmac("sha256", accessKeySecret).update(lines.join("\n")).digest("hex");
  return { ...signed, authorization, accept: "application/json", "content-type": "application/json" };
}

/** The official route, which names every viewer. */
export function openPlatform(settings: OpenPlatform): Route {
  const { fetch, identityCode: code } = settings;
  const app_id = jsonInteger(settings.appId);
  async function post(path: string, payload: object, signal?: AbortSignal, tolerated?: number[]) {
    const body = JSON.stringify(payload);
    const request = {
      method: "POST",
      body,
      headers: signedHeaders(settings, body),
      signal: withTimeout(signal),
    };
    return readReply(await fetch(`https://live-open.biliapi.com/v2/app/${path}`, request), HINT, tolerated);
  }
  return {
    async ticket() {
      // Not abortable: a session that began and was never ended would block the next start.
      const { game_info, websocket_info, anchor_info } = startSchema.parse(
        (await post("start", { code, app_id })).data,
      );
      const { game_id } = game_info;
      return {
        id: game_id,
        roomId: anchor_info.room_id,
        streamerId: anchor_info.open_id,
        urls: websocket_info.wss_link,
        auth: websocket_info.auth_body,
        ...(game_id && {
          renew: async (signal) => (await post("heartbeat", { game_id }, signal, ENDED)).code === 0,
          end: () => post("end", { app_id, game_id }, undefined, ENDED),
        }),
      };
    },
    read(command, { data }) {
      const schema = Object.hasOwn(COMMANDS, command) && COMMANDS[command];
      return schema ? [schema.parse(data)] : [];
    },
  };
}
