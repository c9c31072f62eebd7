import { createCharacter, memoryStore } from "greenroom";
import { postgresStore } from "greenroom/postgres";
import { reply, scriptedModel } from "greenroom/testing";
import pg from "pg";

// Made once for each instance, and shared by its requests. Without a database, this runs in memory.
const pool = new pg.Pool({
  connectionString: process.env.DATABASE_URL,
  max: 2,
  connectionTimeoutMillis: 5_000,
});
const store = process.env.DATABASE_URL ? postgresStore(pool) : memoryStore();
const model = scriptedModel(() => reply("We open at nine."));

const characterFor = (tenant: string) =>
  createCharacter({ persona: { name: "Mira" }, model, store: store.scope(tenant), background: "manual" });

/** Take `tenant` and `user` from your own sign-in, never from the request's body. */
async function onMessage(tenant: string, user: string, id: string, text: string) {
  const mira = characterFor(tenant);
  const room = { id: user, kind: "direct" } as const;
  return mira.hear({ id, room, from: { id: user, name: user }, text }).outcome.finally(() => mira.close());
}

/** Call this from a schedule. It does background work, and finishes what a frozen request left. */
async function onSchedule(tenant: string) {
  const mira = characterFor(tenant);
  await mira.runDue({ deadlineMs: 20_000 }).finally(() => mira.close());
}

const id = crypto.randomUUID();
for (const tenant of ["bakery", "florist", "bakery"]) {
  // The last is a retry of the first, and is dropped. The florist shares nothing with the bakery.
  console.log(tenant, (await onMessage(tenant, "ann", id, "When do you open?")).status);
}
await onSchedule("bakery");
await pool.end();
