import { type ChannelHost, type Clock, isAddressed, type Room } from "@greenroom/core";
import type { Platform } from "./platform.ts";

/** Shows typing while an answer is likely to come, and between its bubbles. */
export function showTyping(host: ChannelHost, { name, typing }: Platform, clock: Clock) {
  const timers = new Map<string, () => void>();
  const bubblesLeft = new Map<string, number>();
  const isOwn = (room: Room) => room.id.startsWith(`${name}:`);

  // A missing indicator harms nobody.
  const show = (room: Room) => void typing?.show(room).catch(() => {});
  function keepShowing(room: Room, everyMs: number): void {
    show(room);
    const again = () => keepShowing(room, everyMs);
    timers.set(room.id, clock.after(everyMs, again, { background: true }));
  }

  const undos = typing && [
    host.on("turn.streamed", ({ room, event }) => {
      if (event.type !== "gate" || !isOwn(room) || timers.has(room.id)) return;
      if (event.verdict.disposition === "force" || isAddressed(event.verdict))
        keepShowing(room, typing.everyMs);
    }),
    host.on("turn.ended", ({ room }) => {
      timers.get(room.id)?.();
      timers.delete(room.id);
    }),
    host.on("reply.committed", ({ room, bubbles }) => {
      if (isOwn(room)) bubblesLeft.set(room.id, bubbles.length);
    }),
  ];

  return {
    bubbleSent(room: Room): void {
      const left = (bubblesLeft.get(room.id) ?? 0) - 1;
      if (left <= 0) return void bubblesLeft.delete(room.id);
      bubblesLeft.set(room.id, left);
      show(room);
    },
    stop(): void {
      for (const undo of [...(undos ?? []), ...timers.values()]) undo();
    },
  };
}
