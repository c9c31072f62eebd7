import { checkOptions, GreenroomError, type Room } from "@greenroom/core";
import * as z from "zod";
import { type ChatChannel, channelOn } from "../chat/chat-channel.ts";
import type { Inbox, Platform } from "../chat/platform.ts";
import { messageOf, refused, refusedForNow } from "../errors.ts";
import { redial } from "../net/redial.ts";
import { type ChatOptions, chatSchema, nameSchema } from "../options.ts";
import { ircMarkup, notCommand, paced, readLine } from "./lines.ts";
import { People } from "./people.ts";
import { type IrcLine, Wire } from "./wire.ts";

/** A line holds 512 bytes, of which the server takes some for the sender's address and the target. */
const LONGEST_LINE_BYTES = 350;
const CANNOT_JOIN = ["403", "405", "471", "473", "474", "475", "477"];
const CANNOT_SEND = ["401", "403", "404", "442", "477", "486", "716"];
const TOO_FAST = ["263", "439", "707"];
const MOST_NICKS = 10_000;

/** Options of {@link irc}. */
export interface IrcOptions extends Pick<ChatOptions, "language" | "clock"> {
  readonly host: string;
  /** Default 6697, or 6667 without TLS. */
  readonly port?: number;
  /** Default true. */
  readonly tls?: boolean;
  readonly nick: string;
  /** The channels to join, each as `"#name"` or `"#name key"`. */
  readonly channels?: readonly string[];
  /** The server's password. */
  readonly password?: string;
  /** The bot's account with the network's services, for SASL. */
  readonly account?: { readonly name: string; readonly password: string };
  /**
   * Who someone without an account is. By default one `"connection"`, so they are a new person when they reconnect.
   * `"hostmask"` trusts `nick!user@host`, which is safe only where no two people share a host.
   */
  readonly identity?: "connection" | "hostmask";
  /** The prefix of its ids. Give each network its own. Default `"irc"`. */
  readonly name?: string;
}

export const word = z.string().regex(/^[^\s\p{Cc}:,][^\s\p{Cc},]*$/u, "expected one word");
const secret = z.string().regex(/^\P{Cc}+$/u, "expected one line");

const ircSchema = chatSchema.pick({ language: true, clock: true }).extend({
  host: z.string().min(1),
  port: z.int().min(1).max(65_535).optional(),
  tls: z.boolean().default(true),
  nick: word,
  channels: z.array(z.string().regex(/^[#&][^\s,]+(?: [^\s,]+)?$/, 'expected "#name"')).default([]),
  password: secret.optional(),
  account: z.strictObject({ name: word, password: secret }).optional(),
  identity: z.enum(["connection", "hostmask"]).default("connection"),
  name: nameSchema.default("irc"),
});

function ircPlatform(settings: z.output<typeof ircSchema>): Platform {
  const { name, clock, identity } = settings;
  const login = { ...settings, port: settings.port ?? (settings.tls ? 6697 : 6667) };
  const inTurn = paced(clock, { burst: 5, everyMs: 700 });
  /** The nick that each account last wrote from. */
  const nicks = new Map<string, string>();
  let current: { wire: Wire; people: People } | undefined;

  async function hear(inbox: Inbox, { client }: Wire, people: People, line: IrcLine): Promise<void> {
    const { nick, tags, params } = line;
    const [target = "", raw = ""] = params;
    const said = readLine(raw, client.user.nick);
    const isDirect = client.caseLower(target) === client.caseLower(client.user.nick);
    // A line to "@#channel" is for its operators alone, so it is not one of the room's.
    if (!said || !nick || !(isDirect || client.network.isChannelName(target))) return;
    const sender = people.senderOf(line);
    const admin = !isDirect && people.isOperator(target, nick);
    const place = `${name}:${client.caseLower(isDirect ? nick : target)}`;
    await inbox.receive(place, async () => {
      const userId = await sender;
      if (nicks.size >= MOST_NICKS) nicks.clear();
      if (userId.startsWith("account:")) nicks.set(userId, nick);
      return {
        id: tags.msgid ?? crypto.randomUUID(),
        room: isDirect ? { id: `${name}:direct:${userId}`, kind: "direct" } : { id: place, kind: "group" },
        from: {
          id: inbox.personId(userId, ""),
          name: nick,
          ...(admin && { admin }),
          ...("bot" in tags && { bot: true }),
        },
        at: tags.time && Date.parse(tags.time) ? new Date(tags.time) : undefined,
        text: said.text,
        typed: said.typed,
        mentions: said.isMentioned ? [inbox.host.id] : undefined,
      };
    });
  }

  async function visit(inbox: Inbox, wire: Wire, signal: AbortSignal): Promise<void> {
    const people = new People(wire, identity);
    function onLine(line: IrcLine): void {
      const { command, params } = line;
      people.follow(line);
      if (command === "PRIVMSG") void hear(inbox, wire, people, line);
      if (CANNOT_JOIN.includes(command)) {
        const hint = "Check the channel's name and key, and that the bot is allowed in.";
        inbox.host.report(new GreenroomError("not_allowed", { message: params.slice(1).join(": "), hint }));
      }
      if (command !== "001") return;
      // The server answers in order, so the joins are done when the ping is.
      const joins = settings.channels.map((channel) => ["JOIN", ...channel.split(" ")]);
      const nick = params[0] ?? settings.nick;
      const onJoined = () => {
        current = { wire, people };
        inbox.connection.up({ id: nick, name: nick });
      };
      // A failure here is the connection's, which `run` reports.
      confirmed(wire, joins).then(onJoined, () => wire.hangUp());
    }
    await wire.run(login, signal, onLine).finally(() => {
      current = undefined;
    });
  }

  /** A private reply goes to a nick only while the person that it was written for still has it. */
  async function targetOf({ id, kind }: Room, people: People): Promise<string> {
    if (kind === "group") return id.slice(`${name}:`.length);
    const userId = id.slice(`${name}:direct:`.length);
    const nick = nicks.get(userId) ?? userId.replace(/^account:|!.*$/g, "");
    const holder = await people.holderOf(nick).catch((error) => {
      throw refusedForNow(messageOf(error));
    });
    if (holder === userId) return nick;
    throw refused(`${nick} has left, or someone else has that nick now.`, "Wait until they write again.");
  }

  return {
    name,
    maxLength: LONGEST_LINE_BYTES,
    lengthOf: (text) => Buffer.byteLength(text),
    singleLine: true,
    commandPrefix: "!",
    reportsConnection: true,
    format: ircMarkup,
    async start(inbox) {
      // Fails at once if irc-framework is not installed.
      await Wire.create(clock);
      const hint = "Check `host`, `port` and `tls`. The server is dialled again until it answers.";
      const connect = async (signal: AbortSignal) => visit(inbox, await Wire.create(clock), signal);
      return redial(connect, { clock, hint, report: inbox.host.report, connection: inbox.connection });
    },
    text: (text, { room, signal }) =>
      inTurn(signal, async () => {
        if (!current) throw refusedForNow("There is no connection to the IRC server.");
        const { wire, people } = current;
        const target = await targetOf(room, people);
        const lines = await confirmed(wire, [["PRIVMSG", target, notCommand(text)]]);
        const complaint = (codes: string[]) =>
          lines.find(
            ({ command, params }) =>
              codes.includes(command) &&
              (command === "263" || wire.client.caseLower(params[1] ?? "") === wire.client.caseLower(target)),
          );
        if (complaint(TOO_FAST)) throw refusedForNow("The IRC server limits the bot's rate.", 5_000);
        const refusal = complaint(CANNOT_SEND);
        if (refusal) throw refused(`The IRC server refused: ${refusal.params.at(-1)}`);
        return undefined;
      }),
  };
}

/** IRC acknowledges nothing, so a ping follows: any complaint comes before its answer. */
function confirmed(wire: Wire, commands: string[][]): Promise<IrcLine[]> {
  const token = crypto.randomUUID();
  return wire.ask(
    [...commands, ["PING", token]],
    ({ command, params }) => command === "PONG" && params.includes(token),
  );
}

/**
 * An IRC network. Needs the package `irc-framework`. After five lines at once it sends one every 0.7 seconds, and
 * cuts short a message that takes over a minute. A private reply is sent only while its nick still belongs to the
 * same person.
 *
 * @example
 * ```ts
 * import type { Character } from "greenroom";
 * import { irc } from "greenroom/channels";
 *
 * declare const mira: Character;
 * await mira.connect(irc({ host: "irc.example.org", nick: "Mira", channels: ["#lighthouse"] }));
 * ```
 */
export function irc(options: IrcOptions): ChatChannel {
  const settings = checkOptions("irc", ircSchema, options);
  return channelOn(ircPlatform(settings), settings);
}
