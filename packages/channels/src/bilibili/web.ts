import type { Clock } from "@greenroom/core";
import * as z from "zod";
import { jsonInteger, wireId } from "../net/json.ts";
import { md5, type Route, readReply, withTimeout } from "./route.ts";
import { readWebCommand } from "./web-commands.ts";

interface Web {
  readonly roomId: string;
  readonly sessdata?: string;
  readonly fetch: typeof fetch;
  readonly clock: Clock;
}

/** The token is bound to this, so the socket must send the same. */
const USER_AGENT =
  "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";
const LIVE_API = "https://api.live.bilibili.com";
const LOGGED_OUT = -101;
const HINT = "Check `roomId` and `sessdata`, or use the open platform.";
const KEY_ORDER = [
  46, 47, 18, 2, 53, 8, 23, 32, 15, 50, 10, 31, 58, 3, 45, 35, 27, 43, 5, 49, 33, 9, 42, 19, 29, 28, 14, 39,
  12, 38, 41, 13,
];

const roomSchema = z.object({ room_id: wireId, uid: wireId.optional() });
const navSchema = z.object({
  mid: wireId.default("0"),
  wbi_img: z.object({ img_url: z.string(), sub_url: z.string() }),
});
const danmuSchema = z.object({
  token: z.string(),
  host_list: z.array(z.object({ host: z.string(), wss_port: z.int() })).min(1),
});

/** Bilibili's "WBI" signature, for a query whose parameters are already sorted. */
function signed(query: string, { img_url, sub_url }: z.output<typeof navSchema>["wbi_img"]): string {
  const stems = [img_url, sub_url].map((url) => url.split("/").at(-1)?.split(".")[0]).join("");
  return `${query}&w_rid=${md5(query + KEY_ORDER.map((position) => stems[position]).join(""))}`;
}

/** The route that the web page takes. It needs no key, and is not a published interface. */
export function web({ roomId, sessdata, fetch, clock }: Web): Route {
  const agent = { "user-agent": USER_AGENT };
  async function ticket(signal: AbortSignal) {
    const home = await fetch("https://www.bilibili.com/", { headers: agent, signal: withTimeout(signal) });
    await home.body?.cancel();
    const buvid = /\bbuvid3=([^;]*)/.exec(home.headers.getSetCookie().join(";"))?.[1] ?? "";
    const headers = { ...agent, cookie: `buvid3=${buvid}${sessdata ? `; SESSDATA=${sessdata}` : ""}` };
    const get = async (url: string, tolerated?: number[]) =>
      (await readReply(await fetch(url, { headers, signal: withTimeout(signal) }), HINT, tolerated)).data;

    const room = roomSchema.parse(await get(`${LIVE_API}/room/v1/Room/get_info?room_id=${roomId}`));
    // A login that has lapsed is an error, or every viewer would quietly become anonymous.
    const nav = navSchema.parse(
      await get("https://api.bilibili.com/x/web-interface/nav", sessdata ? [] : [LOGGED_OUT]),
    );
    const query = signed(`id=${room.room_id}&type=0&wts=${Math.floor(clock.now() / 1_000)}`, nav.wbi_img);
    const { token, host_list } = danmuSchema.parse(
      await get(`${LIVE_API}/xlive/web-room/v1/index/getDanmuInfo?${query}`),
    );
    const ids = { uid: jsonInteger(nav.mid), roomid: jsonInteger(room.room_id) };
    return {
      roomId: room.room_id,
      streamerId: room.uid,
      urls: host_list.map(({ host, wss_port }) => `wss://${host}:${wss_port}/sub`),
      auth: JSON.stringify({ ...ids, protover: 3, platform: "web", type: 2, buvid, key: token }),
      headers: agent,
    };
  }
  return { ticket, read: readWebCommand };
}
