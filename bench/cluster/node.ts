// One node of the cluster benchmark. It answers with an instant model, and counts its round trips.
import { setTimeout as sleep } from "node:timers/promises";
import { createCharacter } from "greenroom";
import { postgresStore } from "greenroom/postgres";
import { reply, scriptedModel } from "greenroom/testing";
import pg from "pg";

/** Each room sends its next message as soon as the last is answered. With no rooms, the node idles. */
export interface Order {
  readonly rooms: readonly string[];
  readonly durationMs: number;
}

export interface Tally {
  readonly turns: number;
  readonly roundTrips: number;
  readonly cpuMs: number;
}

const pool = new pg.Pool({ connectionString: process.argv[2], idleTimeoutMillis: 0 });
const model = scriptedModel(() => {
  model.requests.length = 0;
  return reply(`That one is ${crypto.randomUUID()}, and it is on the second shelf, behind the kettles.`);
});
const mira = createCharacter({
  persona: { name: "Mira" },
  model,
  store: postgresStore(pool),
  learning: false,
});
let roundTrips = 0;
let turns = 0;
// The store sends one statement each time that it takes a connection.
pool.on("acquire", () => roundTrips++);
mira.on("reply.committed", () => turns++);

async function converse(id: string, until: number): Promise<void> {
  while (performance.now() < until) {
    const text = "Could you tell me where I can find the blue teapot that was in the window last week?";
    const message = { id: crypto.randomUUID(), from: { id: "ann", name: "Ann" }, text };
    const outcome = await mira.hear({ ...message, room: { id, kind: "direct" } }).outcome;
    if (outcome.status !== "replied") throw new Error(JSON.stringify(outcome));
  }
}

process.on("message", async ({ rooms, durationMs }: Order) => {
  roundTrips = turns = 0;
  const before = process.cpuUsage();
  const until = performance.now() + durationMs;
  await Promise.all([sleep(durationMs), ...rooms.map((id) => converse(id, until))]);
  const { user, system } = process.cpuUsage(before);
  process.send?.({ turns, roundTrips, cpuMs: (user + system) / 1_000 } satisfies Tally);
});
process.on("disconnect", () => process.exit());
process.send?.("ready");
