import { setTimeout as sleep } from "node:timers/promises";
import type { Watcher } from "@greenroom/core";
import type { Database } from "../database.ts";
import { keyOf } from "../keys.ts";
import { createQueues } from "./queues.ts";

export type DueListener = Parameters<Watcher["whileDue"]>[2];

interface Watch {
  readonly lists: readonly string[];
  readonly listeners: Set<DueListener>;
  renewAt: number;
  wonLast?: boolean;
}

const RENEW_MS = 60_000;
/** The last winner lets the others go first, since it may have no room for more. */
const HANDICAP_MS = 50;

/** What this node watches, and the table in which every node says so. */
export class Watches {
  readonly #database: Database;
  readonly #queues: ReturnType<typeof createQueues>;
  readonly #local = new Map<string, Watch>();

  constructor(database: Database, schema: string) {
    this.#database = database;
    this.#queues = createQueues(database, schema);
  }

  get listeners(): DueListener[] {
    return [...this.#local.values()].flatMap(({ listeners }) => [...listeners]);
  }

  add(lists: readonly string[], listener: DueListener): () => void {
    const name = keyOf(...lists.toSorted());
    const watch: Watch = this.#local.get(name) ?? { lists, listeners: new Set(), renewAt: 0 };
    this.#local.set(name, watch);
    watch.listeners.add(listener);
    return () => {
      if (watch.listeners.delete(listener) && watch.listeners.size === 0) this.#local.delete(name);
    };
  }

  /** Announces new watches, and renews the others now and then. Those that nobody renews lapse. */
  async register(): Promise<void> {
    const { schema, query } = this.#database;
    for (const [name, watch] of this.#local) {
      if (watch.renewAt > Date.now()) continue;
      if (watch.renewAt === 0) await this.#queues.create(name);
      await query(
        `INSERT INTO ${schema}.watches VALUES ($1, $2, now()) ON CONFLICT (name) DO UPDATE SET renewed_at = now()`,
        [name, watch.lists],
      );
      watch.renewAt = Date.now() + RENEW_MS;
    }
  }

  /** Queues a job for each watch, of any node, that has something due. Gives their names. */
  async queueDue(): Promise<string[]> {
    const { schema, query } = this.#database;
    const due = await query<{ name: string }>(
      `SELECT DISTINCT name FROM ${schema}.watches, unnest(lists) AS watched
       WHERE renewed_at > now() - interval '3 minutes'
         AND (SELECT min(position) FROM ${schema}.listings WHERE list = watched) <= $1`,
      [Date.now()],
    );
    await Promise.all(due.map(({ name }) => this.#queues.send(name)));
    return due.map(({ name }) => name);
  }

  /** Wakes the watch's listeners, if this node has any and wins its job. */
  async claim(name: string): Promise<void> {
    const watch = this.#local.get(name);
    if (!watch) return;
    if (watch.wonLast) await sleep(HANDICAP_MS);
    watch.wonLast = false;
    await this.#queues.take(name, () => {
      watch.wonLast = true;
      for (const listener of watch.listeners) listener.wake();
    });
  }

  /** Leaves the watches, since one may have been added while the store was closing. */
  close(): Promise<void> {
    return this.#queues.close();
  }
}
