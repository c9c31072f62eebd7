import { type ChannelHost, type Clock, checkOptions } from "@greenroom/core";
import * as z from "zod";
import type { ChatChannel } from "../chat/chat-channel.ts";
import { refused } from "../errors.ts";
import { type ConnectionReporter, trackConnection } from "../net/connection.ts";
import { redial } from "../net/redial.ts";
import { dial } from "../net/socket.ts";
import { networkShape } from "../options.ts";
import { openPlatform } from "./open-platform.ts";
import { LARGEST_FRAME_BYTES } from "./packets.ts";
import type { Route } from "./route.ts";
import { watch } from "./watch.ts";
import { web } from "./web.ts";

/** Options of {@link bilibili}: credentials for the Open Platform, or the number of a room to watch. */
export type BilibiliOptions = {
  /** Needed only to connect one character to several streams. Default `"bilibili"`. */
  readonly name?: string;
  /** Makes the HTTP calls, for when they need a proxy. */
  readonly fetch?: typeof fetch;
  readonly clock?: Clock;
} & (
  | {
      readonly accessKeyId: string;
      readonly accessKeySecret: string;
      readonly appId: string | number;
      /** The streamer's 身份码. */
      readonly identityCode: string;
    }
  | {
      /** The number in the room's address. */
      readonly roomId: string | number;
      /** A login cookie. Without it, every viewer is anonymous. */
      readonly sessdata?: string;
    }
);

const secret = z.string().trim().min(1);
const digits = z
  .union([z.int(), secret])
  .transform(String)
  .pipe(z.string().regex(/^[1-9]\d*$/, "expected a number"));
const common = z.strictObject({ ...networkShape, name: secret.default("bilibili") });
const openSchema = common.extend({
  accessKeyId: secret,
  accessKeySecret: secret,
  appId: digits,
  identityCode: secret,
});
const webSchema = common.extend({
  roomId: digits,
  sessdata: secret.regex(/^[!-:<-~]+$/, "expected the cookie's value alone").optional(),
});

function stay(
  host: ChannelHost,
  route: Route,
  clock: Clock,
  connection: ConnectionReporter,
): () => Promise<void> {
  let visits = 0;
  async function visit(signal: AbortSignal): Promise<void> {
    const ticket = await route.ticket(signal);
    const url = ticket.urls[visits++ % ticket.urls.length] ?? "";
    try {
      const options = { signal, headers: ticket.headers, maxPayload: LARGEST_FRAME_BYTES };
      await dial(url, options, (socket) => watch(socket, { host, route, ticket, clock, signal, connection }));
    } finally {
      await ticket.end?.().catch(host.report);
    }
  }
  return redial(visit, {
    clock,
    connection,
    report: host.report,
    hint: "Bilibili is dialled again until it answers.",
  });
}

/**
 * A Bilibili live room. It only listens: give it to `goLive` to have the replies spoken. It cannot show approval
 * requests, so answer those with `resume`. Each anonymous comment is a person of its own, so that nothing said by one
 * viewer is remembered of another. Comments mirrored from another room are left out.
 *
 * @example
 * ```ts
 * import type { Character } from "greenroom";
 * import { bilibili } from "greenroom/channels";
 * import { flite, goLive } from "greenroom/media";
 *
 * declare const mira: Character;
 * await goLive(mira, {
 *   channel: bilibili({ roomId: 12345 }),
 *   voice: flite(),
 *   onEvent: (event) => event.type === "caption" && console.log(event.text),
 * });
 * ```
 */
export function bilibili(options: BilibiliOptions): ChatChannel {
  const settings =
    "roomId" in Object(options)
      ? checkOptions("bilibili", webSchema, options)
      : checkOptions("bilibili", openSchema, options);
  const route = "roomId" in settings ? web(settings) : openPlatform(settings);
  const tracked = trackConnection();
  return {
    name: settings.name,
    connection: tracked.connection,
    live: true,
    streams: true,
    start(host) {
      tracked.start();
      const leave = stay(host, route, settings.clock, tracked.reporter);
      return () => leave().finally(tracked.stop);
    },
    async send({ type }) {
      if (type === "text") return undefined;
      throw refused(
        `A Bilibili room cannot be sent a ${type}.`,
        "Answer requests with `resume`, or in the console.",
      );
    },
  };
}
