import { setImmediate as nextTurn } from "node:timers/promises";

export interface Batches<Item, Result> {
  add(item: Item): Promise<Result>;
  /** Resolves once nothing is waiting or under way. */
  settled(): Promise<void>;
}

interface Waiting<Item, Result> extends PromiseWithResolvers<Result> {
  readonly item: Item;
}

/**
 * Sends one batch at a time, in order. Whatever comes meanwhile shares the next, and no timer is involved.
 * Items weigh their share of a batch, which goes once it weighs 1.
 */
export function createBatches<Item, Result>(
  send: (items: Item[]) => Promise<Result[]>,
  weigh: (item: Item) => number,
): Batches<Item, Result> {
  const waiting: Waiting<Item, Result>[] = [];
  let draining: Promise<void> | undefined;

  function take(): Waiting<Item, Result>[] {
    let weight = 0;
    const last = waiting.findIndex(({ item }) => {
      weight += weigh(item);
      return weight >= 1;
    });
    return waiting.splice(0, last < 0 ? waiting.length : last + 1);
  }

  async function drain(): Promise<void> {
    do {
      await nextTurn();
      const batch = take();
      try {
        const results = await send(batch.map(({ item }) => item));
        for (const [at, { resolve }] of batch.entries()) resolve(results[at] as Result);
      } catch (error) {
        // Those behind would each wait out the same timeout in turn.
        for (const { reject } of [...batch, ...waiting.splice(0)]) reject(error);
      }
    } while (waiting.length > 0);
    draining = undefined;
  }

  return {
    add(item) {
      const entry = { item, ...Promise.withResolvers<Result>() };
      waiting.push(entry);
      draining ??= drain();
      return entry.promise;
    },
    async settled() {
      while (draining) await draining;
    },
  };
}
