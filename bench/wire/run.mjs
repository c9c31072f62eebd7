// node run.mjs MODULE CLIENT URL SHAPE: measures one client in this process, and prints its figures as JSON.
import { pathToFileURL } from "node:url";

const [, , module, name, baseURL, shape] = process.argv;
const { deltas, warmUp, replies, atOnce } = JSON.parse(shape);
const expected = deltas.join("").trim();

const history = Array.from({ length: 20 }, (_, at) => ({
  role: at % 2 ? "assistant" : "user",
  content: `Message number ${at} with some ordinary words in it.`,
}));
const { clients } = await import(pathToFileURL(module));
const { prepare, reply } = await clients[name]({
  baseURL,
  system: "You are Mira.",
  messages: [...history, { role: "user", content: "hi" }],
});

/** Resolves to how long each reply took to begin. */
async function converse(from, count) {
  const waits = [];
  let next = from;
  async function oneAfterAnother() {
    while (next < from + count) {
      const startedAt = performance.now();
      let whole = "";
      await reply(next++, (text) => {
        if (text && !whole) waits.push(performance.now() - startedAt);
        whole += text;
      });
      if (whole.trim() !== expected) throw new Error(`${name} did not give the reply whole.`);
    }
  }
  await Promise.all(Array.from({ length: atOnce }, oneAfterAnother));
  return waits.sort((a, b) => a - b);
}

for (let chat = 0; chat < warmUp + replies; chat++) await prepare?.(chat);
await converse(0, warmUp);
const before = process.cpuUsage();
const waits = await converse(warmUp, replies);
const { user, system } = process.cpuUsage(before);
console.log(
  JSON.stringify({
    cpuMsPerReply: (user + system) / 1_000 / replies,
    firstWordMs: waits[replies >> 1],
    peakMiB: process.resourceUsage().maxRSS / 1_024,
  }),
);
process.exit();
