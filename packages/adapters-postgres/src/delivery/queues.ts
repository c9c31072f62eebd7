import type { PgBoss } from "pg-boss";
import type { Database } from "../database.ts";
import { notInstalled } from "../errors.ts";
import { ignore } from "../pool.ts";

/** pg-boss's upkeep must not keep a process alive. */
const backgroundClock = {
  now: Date.now,
  setTimeout: (run: () => void, ms: number) => setTimeout(run, ms).unref(),
  setInterval: (run: () => void, ms: number) => setInterval(run, ms).unref(),
  clearTimeout: (timer: unknown) => clearTimeout(timer as NodeJS.Timeout),
  clearInterval: (timer: unknown) => clearInterval(timer as NodeJS.Timeout),
};

/**
 * A queue holds at most one waiting job, which says only "look". The work itself stays in the store's records,
 * so no job is retried, and none can block a room.
 */
const QUEUE = { policy: "short", retryLimit: 0, expireInSeconds: 60, deleteAfterSeconds: 60 };

/** pg-boss goes by the driver's own errors. */
const unwrap = (error: Error) => Promise.reject(error.cause ?? error);

async function start(database: Database, schema: string): Promise<PgBoss> {
  const { PgBoss } = await import("pg-boss").catch(notInstalled("pg-boss"));
  const boss = new PgBoss({
    schema: `${schema}_boss`,
    db: { executeSql: (text, values) => database.withPool((pool) => pool.query(text, values)).catch(unwrap) },
    clock: backgroundClock,
    schedule: false,
    registerInstance: false,
    openTelemetry: { enabled: false },
  }).on("error", ignore);
  // Of nodes that install it together, one can fail on what another has just created.
  return boss.start({ attempts: 2 }).catch(async (error) => {
    await boss.stop({ graceful: false });
    throw error;
  });
}

/** One pg-boss queue for each watch. Of all the nodes that try to take a job, one gets it. */
export function createQueues(database: Database, schema: string) {
  let started: Promise<PgBoss> | undefined;
  const boss = () => {
    started ??= start(database, schema).catch((error) => {
      started = undefined;
      throw error;
    });
    return started;
  };
  return {
    create: async (name: string) => (await boss()).createQueue(name, QUEUE),
    send: async (name: string) => (await boss()).send(name),
    /** Calls `onTaken` if this node got the job. */
    async take(name: string, onTaken: () => void): Promise<void> {
      const running = await boss();
      const [job] = await running.fetch(name);
      if (!job) return;
      onTaken();
      await running.deleteJob(name, job.id);
    },
    async close(): Promise<void> {
      const stopping = started;
      started = undefined;
      await stopping?.then((running) => running.stop({ graceful: false })).catch(ignore);
    },
  };
}
