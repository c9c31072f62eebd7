import type { ChannelHost } from "@greenroom/core";

// A OneBot message id is a 32-bit hash, so a busy room sees one twice. Its second message is stored as `id:2`.

/** Not zero, since an implementation may stamp an event with the time at which it sends it. */
const REDELIVERY_MS = 3_600_000;

const nthUse = (id: string, use: number) => (use === 1 ? id : `${id}:${use}`);

/** The id to store a message under. A redelivery has about the same time as before, and gets the same id. */
export async function assignId(host: ChannelHost, roomId: string, id: string, atMs: number): Promise<string> {
  for (let use = 1; ; use++) {
    const storedAt = await host.timeOf(roomId, nthUse(id, use));
    if (storedAt === undefined || Math.abs(atMs - storedAt) < REDELIVERY_MS) return nthUse(id, use);
  }
}

/** The message that a quote, reaction or recall means: the newest with that id. */
export async function resolveId(host: ChannelHost, roomId: string, id: string): Promise<string> {
  let use = 1;
  while ((await host.timeOf(roomId, nthUse(id, use + 1))) !== undefined) use++;
  return nthUse(id, use);
}
