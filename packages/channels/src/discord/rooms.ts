import type { Room } from "@greenroom/core";
import type { Channel } from "discord.js";

const VIEW_CHANNEL = 1n << 10n;
const READ_MESSAGE_HISTORY = 1n << 16n;
const READ = VIEW_CHANNEL | READ_MESSAGE_HISTORY;
const PRIVATE_THREAD: number = 12;

/** Whether every member can read it. A single role or member kept out, or an age gate, makes it private. */
function isPublic(channel: Channel): boolean {
  if (channel.isDMBased() || channel.type === PRIVATE_THREAD) return false;
  const place = channel.isThread() ? channel.parent : channel;
  const everyone = place?.guild.roles.everyone;
  if (!place || !everyone || ("nsfw" in place && place.nsfw)) return false;
  return (
    place.permissionsFor(everyone).has(READ) &&
    !place.permissionOverwrites.cache.some(({ deny }) => deny.any(READ))
  );
}

/** A room's space never changes, so a server's channel is one room while public and another while private. */
export function roomsOf({ id, guildId }: { id: string; guildId: string }): { shared: Room; apart: Room } {
  return {
    shared: { id: `discord:${id}`, kind: "group", space: `discord:${guildId}` },
    apart: { id: `discord:${id}:private`, kind: "group" },
  };
}

export function roomOf(channel: Channel): Room {
  if (channel.isDMBased()) return { id: `discord:${channel.id}`, kind: "direct" };
  return roomsOf(channel)[isPublic(channel) ? "shared" : "apart"];
}
