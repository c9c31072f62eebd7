import type { Person } from "@greenroom/core";
import type { Client, ClientEvents, Message, PartialUser, User } from "discord.js";
import { withMedia } from "../chat/media.ts";
import type { ChatMessage, Inbox } from "../chat/platform.ts";
import type { ChatSettings } from "../options.ts";
import { roomOf, roomsOf } from "./rooms.ts";

const MEDIA_HOSTS = ["cdn.discordapp.com", "media.discordapp.net"];
const FORWARD: number = 1;

interface Dispatch {
  readonly t?: string;
  readonly d: { id?: string; ids?: string[]; channel_id: string; guild_id?: string };
}

function personOf({ personId }: Inbox, user: User | PartialUser, name?: string): Person {
  const id = personId(user.id, user.client.user.id);
  return { id, name: name ?? user.displayName ?? user.id, ...(user.bot && { bot: true }) };
}

async function readMessage(inbox: Inbox, settings: ChatSettings, message: Message, signal: AbortSignal) {
  const { client, mentions, reference, content } = message;
  const botId = client.user.id;
  const media = message.attachments.map(({ name, contentType, size, url }) => ({
    name,
    size,
    mediaType: contentType ?? undefined,
    locate: () => url,
  }));
  const hosts = [...MEDIA_HOSTS, URL.parse(client.options.rest?.cdn ?? "")?.hostname ?? []].flat();
  const text = [message.cleanContent, ...message.stickers.map(({ name }) => `[${name}]`)].join(" ");
  // Completing the bot's name often picks the role that Discord made for it.
  const byRole = mentions.roles.find(({ tags }) => tags?.botId === botId);
  const mentioned = [...mentions.users.keys(), ...(byRole ? [botId] : [])];
  const author = mentions.repliedUser?.id;
  const quoted =
    reference?.channelId === message.channelId && reference.type !== FORWARD && reference.messageId;
  return {
    ...(await withMedia(inbox.host, text, media, { ...settings, hosts, signal })),
    id: message.id,
    at: message.createdAt,
    from: personOf(inbox, message.author, message.member?.displayName),
    typed: content.replace(new RegExp(`<@[!&]?(?:${botId}|${byRole?.id ?? botId})>`, "g"), ""),
    mentions: mentioned.map((id) => inbox.personId(id, botId)),
    replyTo: quoted ? { id: quoted, personId: author && inbox.personId(author, botId) } : undefined,
  } satisfies Omit<ChatMessage, "room">;
}

/** From the raw events, because discord.js tells only of deleted messages that it still has in its cache. */
function onDispatch(inbox: Inbox, { t: type, d: data }: Dispatch): void {
  if (type !== "MESSAGE_DELETE" && type !== "MESSAGE_DELETE_BULK") return;
  const { channel_id: id, guild_id: guildId } = data;
  const rooms = guildId
    ? Object.values(roomsOf({ id, guildId }))
    : [{ id: `discord:${id}`, kind: "direct" } as const];
  for (const messageId of data.ids ?? [data.id ?? ""])
    for (const room of rooms) void inbox.retract(room, messageId);
}

/** Passes a client's events to the inbox, and returns its undo. */
export function subscribe(client: Client, inbox: Inbox, settings: ChatSettings): () => void {
  function on<Name extends keyof ClientEvents>(name: Name, listener: (...args: ClientEvents[Name]) => void) {
    client.on(name, listener);
    return () => client.off(name, listener);
  }
  const raw = (dispatch: Dispatch) => onDispatch(inbox, dispatch);
  client.on("raw", raw);
  const undos = [
    () => client.off("raw", raw),
    on("messageCreate", (message) => {
      if (message.system || message.author.id === client.user?.id) return;
      const room = roomOf(message.channel);
      void inbox.receive(room.id, async (signal) => ({
        room,
        ...(await readMessage(inbox, settings, message, signal)),
      }));
    }),
    on("messageReactionAdd", ({ message, emoji }, user) => {
      const room = roomOf(message.channel);
      const id = `reaction:${message.id}:${user.id}:${emoji.id ?? emoji.name}`;
      const reaction = {
        id,
        room,
        from: personOf(inbox, user),
        messageId: message.id,
        reaction: emoji.name ?? "",
      };
      void inbox.receive(room.id, () => ({ type: "reaction", ...reaction }));
    }),
    on("typingStart", ({ channel, user }) => {
      const room = roomOf(channel);
      void inbox.receive(room.id, () => ({ type: "typing", room, from: personOf(inbox, user) }));
    }),
  ];
  return () => {
    for (const undo of undos) undo();
  };
}
