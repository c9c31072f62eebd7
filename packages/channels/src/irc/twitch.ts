import { checkOptions, type Room } from "@greenroom/core";
import * as z from "zod";
import { type ChatChannel, channelOn } from "../chat/chat-channel.ts";
import type { Inbox, Platform } from "../chat/platform.ts";
import { refused, refusedForNow } from "../errors.ts";
import { redial, unlessAborted } from "../net/redial.ts";
import { type ChatOptions, chatSchema } from "../options.ts";
import { word } from "./irc.ts";
import { notCommand, paced, readLine, withoutControls } from "./lines.ts";
import { type IrcLine, Wire } from "./wire.ts";

/** Twitch takes 500 characters, and one may be needed to keep a line from being a command. */
const LONGEST_MESSAGE = 499;
/** An account that is no moderator may send 20 messages in 30 seconds, and one a second in a channel. */
const PACE = { burst: 1, everyMs: 1_600 };
const MOST_CLEARED = 200;
const WAIT_MS: Record<string, number> = { msg_ratelimit: 5_000, msg_slowmode: 10_000, msg_duplicate: 30_000 };

/** Options of {@link twitch}. */
export interface TwitchOptions extends Pick<ChatOptions, "language" | "clock"> {
  /** The bot account's login name. */
  readonly username: string;
  /** A user access token with the scopes `chat:read` and `chat:edit`, or a function that gives a fresh one for each login. */
  readonly token: string | (() => Promise<string> | string);
  /** The login names of the streamers whose chats it joins. */
  readonly channels: readonly string[];
  /** Where to connect instead of Twitch, such as a proxy. */
  readonly server?: { readonly host: string; readonly port: number; readonly tls: boolean };
}

const loginName = z
  .string()
  .regex(/^#?\w+$/, "expected a login name")
  .overwrite((name) => name.replace("#", "").toLowerCase());
const twitchSchema = chatSchema.pick({ language: true, clock: true }).extend({
  username: loginName,
  token: z.union([word, z.custom<() => Promise<string> | string>((value) => typeof value === "function")]),
  channels: z.array(loginName).min(1),
  server: z
    .strictObject({ host: z.string(), port: z.int(), tls: z.boolean() })
    .default({ host: "irc.chat.twitch.tv", port: 6697, tls: true }),
});

/** A subscription's price in bits, by its plan, so that it ranks among cheers. Prime counts as the first tier. */
const PLAN_BITS: Record<string, number> = { 2000: 1_000, 3000: 2_500 };
const FIRST_TIER_BITS = 500;
const SUBSCRIPTIONS = ["sub", "resub", "subgift", "submysterygift"];

/** A subscription or a raid, in Twitch's own words and then its sender's. */
function readNotice({ params, tags }: IrcLine, username: string) {
  const { "msg-id": kind = "", "system-msg": what } = tags;
  const isRaid = kind === "raid";
  if (!what || !(isRaid || SUBSCRIPTIONS.includes(kind))) return undefined;
  // A gift to many is announced once, and then again for each who gets it.
  if (kind === "subgift" && tags["msg-param-community-gift-id"]) return undefined;
  const price = PLAN_BITS[tags["msg-param-sub-plan"] ?? ""] ?? FIRST_TIER_BITS;
  const own = params[1] ? readLine(params[1], username) : undefined;
  return {
    text: `[${withoutControls(what).trim()}] ${own ? own.text : ""}`.trim(),
    typed: undefined,
    isMentioned: isRaid,
    paid: isRaid ? undefined : price * (Number(tags["msg-param-mass-gift-count"]) || 1),
  };
}

/** A chat's latest messages, oldest first. A ban says whose messages go, but not which. */
type Recent = { readonly id: string; readonly userId: string }[];

/** Takes out of `recent` what a moderator has removed: one person's messages, or else everyone's. */
function takeCleared(recent: Recent, userId: string | undefined): string[] {
  const cleared: string[] = [];
  for (const message of recent.splice(0)) {
    if (userId && message.userId !== userId) recent.push(message);
    else cleared.push(message.id);
  }
  // The newest may be about to be read aloud.
  return cleared.reverse();
}

function hear(inbox: Inbox, username: string, line: IrcLine, recent: Recent): void {
  const { command, params, tags } = line;
  const nick = tags.login ?? line.nick;
  const room: Room = { id: `twitch:${params[0]}`, kind: "group" };
  if (command === "CLEARMSG" && tags["target-msg-id"]) void inbox.retract(room, tags["target-msg-id"]);
  if (command === "CLEARCHAT")
    for (const id of takeCleared(recent, tags["target-user-id"])) void inbox.retract(room, id);
  const notice = command === "USERNOTICE" ? readNotice(line, username) : undefined;
  const said = command === "PRIVMSG" ? readLine(params[1] ?? "", username) : notice;
  const { id, "user-id": userId, "reply-parent-msg-id": parent, "source-room-id": source } = tags;
  if (!said || !id || !userId || nick === username) return;
  // In a shared chat, what is said in the other streamers' rooms is shown here too, and is not meant for this bot.
  if (source && source !== tags["room-id"]) return;
  const admin = /(?:^|,)(?:broadcaster|moderator|lead_moderator)\//.test(tags.badges ?? "");
  const answersBot = tags["reply-parent-user-login"] === username;
  // Twitch cannot quote a notice, and `text` quotes no id that has a colon.
  const messageId = notice ? `notice:${id}` : id;
  if (recent.push({ id: messageId, userId }) > MOST_CLEARED) recent.shift();
  void inbox.receive(room.id, () => ({
    id: messageId,
    room,
    from: { id: inbox.personId(userId, ""), name: tags["display-name"] || nick, ...(admin && { admin }) },
    at: new Date(Number(tags["tmi-sent-ts"]) || Date.now()),
    text: said.text,
    typed: said.typed,
    mentions: said.isMentioned ? [inbox.host.id] : undefined,
    replyTo: parent ? { id: parent, personId: answersBot ? inbox.host.id : undefined } : undefined,
    paid: Number(tags.bits) || notice?.paid,
  }));
}

function twitchPlatform({
  username,
  token,
  channels,
  server,
  clock,
}: z.output<typeof twitchSchema>): Platform {
  const inTurn = paced(clock, PACE);
  const recent = new Map<string, Recent>(channels.map((channel) => [`#${channel}`, []]));
  let current: Wire | undefined;

  async function visit(inbox: Inbox, signal: AbortSignal): Promise<void> {
    const given = typeof token === "string" ? token : await unlessAborted(token(), signal);
    const password = `oauth:${given.replace(/^oauth:/, "")}`;
    const login = {
      ...server,
      nick: username,
      password,
      capabilities: ["twitch.tv/tags", "twitch.tv/commands"],
    };
    const wire = await Wire.create(clock);
    function onLine(line: IrcLine): void {
      if (line.command === "001") for (const channel of channels) wire.client.raw("JOIN", `#${channel}`);
      else if (line.command === "RECONNECT") wire.hangUp();
      else if (line.command === "ROOMSTATE") {
        current = wire;
        inbox.connection.up({ id: username, name: username });
      } else hear(inbox, username, line, recent.get(line.params[0] ?? "") ?? []);
    }
    await wire.run(login, signal, onLine).finally(() => {
      current = undefined;
    });
  }

  return {
    name: "twitch",
    capabilities: { quote: true },
    maxLength: LONGEST_MESSAGE,
    singleLine: true,
    commandPrefix: "!",
    reportsConnection: true,
    escape: withoutControls,
    async start(inbox) {
      // Fails at once if irc-framework is not installed.
      await Wire.create(clock);
      const { host, connection } = inbox;
      const hint = "Twitch is dialled again until it answers.";
      return redial((signal) => visit(inbox, signal), { clock, hint, report: host.report, connection });
    },
    text: (text, { room, quote, signal }) =>
      inTurn(signal, async () => {
        if (!current) throw refusedForNow("There is no connection to Twitch.");
        const target = room.id.slice("twitch:".length);
        const tag = quote && /^[\w-]+$/.test(quote) ? [`@reply-parent-msg-id=${quote}`] : [];
        // Twitch answers a message with its id in a USERSTATE, or with a notice of why it was dropped.
        const isAnswer = ({ command, params, tags }: IrcLine) =>
          params[0] === target &&
          (command === "USERSTATE"
            ? "id" in tags
            : command === "NOTICE" && /^msg_/.test(tags["msg-id"] ?? ""));
        const answer = (await current.ask([[...tag, "PRIVMSG", target, notCommand(text)]], isAnswer)).at(-1);
        if (answer?.command !== "NOTICE") return answer?.tags.id;
        const [why, waitMs] = [`Twitch refused: ${answer.params[1]}`, WAIT_MS[answer.tags["msg-id"] ?? ""]];
        throw waitMs ? refusedForNow(why, waitMs) : refused(why);
      }),
  };
}

/**
 * Twitch chat. Needs the package `irc-framework`.
 *
 * @example
 * ```ts
 * import type { Character } from "greenroom";
 * import { twitch } from "greenroom/channels";
 *
 * declare const mira: Character, token: string;
 * await mira.connect(twitch({ username: "mira_bot", token, channels: ["lighthouse"] }));
 * ```
 */
export function twitch(options: TwitchOptions): ChatChannel {
  const settings = checkOptions("twitch", twitchSchema, options);
  return channelOn(twitchPlatform(settings), settings);
}
