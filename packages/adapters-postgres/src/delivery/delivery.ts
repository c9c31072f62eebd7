import { randomUUID } from "node:crypto";
import type { Watcher } from "@greenroom/core";
import type { Database } from "../database.ts";
import { storageError } from "../errors.ts";
import { listKey, recordKey } from "../keys.ts";
import { ignore } from "../pool.ts";
import { Channel } from "./channel.ts";
import { Watches } from "./watches.ts";

const TICK_MS = 500;
/** After this long without a scout's notice, a node scouts. */
const SILENCE_MS = 1_500;
const FOLLOW_POLL_MS = 200;

/**
 * One node at a time is the scout: it looks for due records on behalf of all, and says that it has. Nobody is
 * elected and nothing is locked, so a scout that is paused or killed is simply outwaited. Where notices do not
 * get through, every node scouts for itself.
 */
export class Delivery {
  readonly #database: Database;
  readonly #channel: Channel;
  readonly #watches: Watches;
  readonly #followers = new Map<string, Set<() => void>>();
  readonly #claims = new Set<Promise<void>>();
  readonly #node = randomUUID();
  #timer: NodeJS.Timeout | undefined;
  #ticking: Promise<void> | undefined;
  #scoutAt = 0;
  #heardAt = 0;
  #failing = false;

  constructor(database: Database, schema: string) {
    this.#database = database;
    this.#watches = new Watches(database, schema);
    this.#channel = new Channel(database, schema, (notice) => this.#hear(notice));
  }

  watcher(tenant: string): Watcher {
    return {
      whileDue: (collection, keys, listener) => {
        this.#timer ??= setInterval(() => this.#tick(), TICK_MS).unref();
        return this.#watches.add(
          keys.map((key) => listKey(tenant, collection, key)),
          listener,
        );
      },
      onceChanged: (collection, id, version, wake) =>
        this.#follow(recordKey(tenant, collection, id), version, wake),
    };
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#timer = undefined;
    await this.#ticking;
    await this.#channel.close();
    await Promise.all(this.#claims);
    await this.#watches.close();
    this.#heardAt = 0;
  }

  /** A node that hears no notices, or has no background work and so does not listen, falls back on a timer. */
  #follow(key: string, version: number, onChanged: () => void): () => void {
    const followers = this.#followers.get(key) ?? new Set();
    const isListening = Date.now() - this.#heardAt < SILENCE_MS;
    const wake = () => undo() && onChanged();
    const timer = isListening ? undefined : setTimeout(wake, FOLLOW_POLL_MS).unref();
    const undo = () => {
      clearTimeout(timer);
      const wasWaiting = followers.delete(wake);
      if (wasWaiting && followers.size === 0) this.#followers.delete(key);
      return wasWaiting;
    };
    this.#followers.set(key, followers.add(wake));
    if (isListening) {
      const { schema, query } = this.#database;
      const mark = `UPDATE ${schema}.records SET followed = version WHERE key = $1 AND version = $2 RETURNING 1`;
      query(mark, [key, version]).then((marked) => marked.length > 0 || wake(), ignore);
    }
    return undo;
  }

  #hear(notice: string): void {
    const [kind, subject = ""] = notice.split(" ");
    this.#heardAt = Date.now();
    if (kind === "changed") for (const wake of [...(this.#followers.get(subject) ?? [])]) wake();
    else if (kind === "due") this.#claim(subject);
    else if (this.#yieldsTo(subject)) this.#scoutAt = Date.now() + SILENCE_MS;
  }

  /** Of scouts that hear each other, the lowest id goes on. If both stopped, both would start again together. */
  #yieldsTo(scout: string): boolean {
    return Date.now() < this.#scoutAt ? scout !== this.#node : scout < this.#node;
  }

  #claim(name: string): void {
    // The scout says so again for as long as the work is due.
    const claim = this.#watches.claim(name).catch(ignore);
    this.#claims.add(claim);
    void claim.then(() => this.#claims.delete(claim));
  }

  #tick(): void {
    this.#ticking ??= this.#scout()
      .catch((error) => this.#fallBack(error))
      .finally(() => {
        this.#ticking = undefined;
      });
  }

  async #scout(): Promise<void> {
    if (this.#watches.listeners.length === 0) return;
    this.#channel.listen();
    await this.#watches.register();
    if (Date.now() >= this.#scoutAt) {
      const due = await this.#watches.queueDue();
      await this.#channel.send([`scouted ${this.#node}`, ...due.map((name) => `due ${name}`)]);
      if (Date.now() - this.#heardAt >= SILENCE_MS) for (const name of due) this.#claim(name);
    }
    this.#failing = false;
  }

  /** Everyone looks for themselves, and one of them is told why, once. */
  #fallBack(error: unknown): void {
    const { listeners } = this.#watches;
    if (!this.#failing) listeners[0]?.onError(storageError(error));
    this.#failing = true;
    for (const listener of listeners) listener.wake();
  }
}
