import type { ChannelHost } from "@greenroom/core";

/** Not zero, since an implementation may stamp an event with the time at which it sends it. */
const REDELIVERY_MS = 3_600_000;

/**
 * A OneBot message id is a 32-bit hash, so a busy room sees one twice. A redelivery has about the same time, and
 * any other message is stored as `id:time`. From then on the bare id means that one, as it does to QQ.
 */
export function createMessageIds(host: ChannelHost) {
  const reused = new Map<string, string>();
  return {
    async assign(roomId: string, id: string, atMs: number): Promise<string> {
      const first = await host.timeOf(roomId, id);
      if (first === undefined || Math.abs(atMs - first) < REDELIVERY_MS) return id;
      const distinct = `${id}:${atMs}`;
      reused.set(`${roomId} ${id}`, distinct);
      return distinct;
    },
    resolve: (roomId: string, id: string): string => reused.get(`${roomId} ${id}`) ?? id,
  };
}
