// Converts `minutes` of audio in a process of its own, from a room's file to a room's file, and prints its memory.
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createCharacter } from "greenroom";
import { encodeWav } from "greenroom/core";
import { sqliteStore } from "greenroom/sqlite";
import { scriptedModel } from "greenroom/testing";
import { rvcWorker } from "greenroom/workers";

const [directory = "", minutes] = process.argv.slice(2);
const second = Int16Array.from({ length: 16_000 }, (_, at) => 8_000 * Math.sin(at / 12));

async function* recording() {
  yield encodeWav({ sampleRate: 16_000, samples: new Int16Array() }).fill(0xff, 40);
  for (let count = 0; count < Number(minutes) * 60; count++) yield new Uint8Array(second.buffer);
}

const store = sqliteStore(join(directory, "mira.db"));
const converter = {
  name: "instant",
  pieceMs: 30_000,
  models: async () => ["same"],
  convert: async (wav: Uint8Array) => wav,
};
const worker = rvcWorker({ store, converter, directory });
const persona = { name: "Mira", description: "A lighthouse keeper." };
const mira = createCharacter({
  persona,
  model: scriptedModel([]),
  store,
  workers: [worker],
  learning: false,
});
const { id } = await mira
  .files("studio")
  .save({ name: "talk.wav", mediaType: "audio/wav", bytes: recording() });

const [conversion] = worker.jobs;
if (!conversion) throw new Error("The rvc worker has no job.");
const startedAt = performance.now();
const place = { characterId: mira.id, roomId: "studio", messageId: "m1" };
let job = await mira.jobs.start(conversion, { attachmentId: id, model: "same", separate: false, place });
let heldBytes = 0;
while (job.status === "queued" || job.status === "running") {
  await setTimeout(100);
  job = (await mira.jobs.get(job.id)) ?? job;
  const { done = 0, total = Number.POSITIVE_INFINITY } = job.progress ?? {};
  if (heldBytes > 0 || done / total < 0.75) continue;
  // Peak RSS includes garbage, and moves with the collector's timing. This is what is really held.
  globalThis.gc?.();
  await setTimeout(10);
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  heldBytes = heapUsed + arrayBuffers;
}
await mira.close();
if (job.error) throw new Error(job.error.message);
const seconds = Math.round((performance.now() - startedAt) / 1000);
console.log(
  JSON.stringify({
    seconds,
    "held near the end (MiB)": Math.round(heldBytes / 2 ** 20),
    "peak RSS (MiB)": Math.round(process.resourceUsage().maxRSS / 1024),
  }),
);
