import { type Store, sleep, systemClock } from "@greenroom/core";
import { type Cases, same } from "./suite.ts";
import { commits, listed, NAME, put, remove } from "./writes.ts";

const PATIENCE_MS = 20_000;
/** Long enough for a needless call to show. */
const QUIET_MS = 1_500;

async function until(isMet: () => boolean): Promise<void> {
  const giveUpAt = systemClock.now() + PATIENCE_MS;
  while (!isMet() && systemClock.now() < giveUpAt) await sleep(systemClock, 10);
  same(isMet(), true);
}

function watch(store: Store, keys: readonly string[]) {
  const seen = { wakes: 0, errors: [] as unknown[] };
  const listener = { wake: () => seen.wakes++, onError: (error: unknown) => seen.errors.push(error) };
  return Object.assign(seen, { undo: store.watcher?.whileDue(NAME, keys, listener) });
}

/** For a store and another connection to it. A store with no watcher passes, since its users poll. */
export const watcherCases: Cases<readonly [Store, Store]> = {
  async "a due record wakes its own watchers until it is dealt with, and no others"([one, other]) {
    if (!other.watcher) return;
    const due = watch(other, ["none", "k"]);
    const idle = [watch(other, ["later"]), watch(other.scope("a"), ["k"]), watch(one, ["none"])];
    await commits(one, listed("a", { k: systemClock.now() + 300, later: systemClock.now() + 3_600_000 }));
    await until(() => due.wakes >= 2);
    await commits(one, remove("a"));
    await sleep(systemClock, QUIET_MS);
    const { wakes } = due;
    await sleep(systemClock, QUIET_MS);
    same([due.wakes, due.errors, idle.map((each) => each.wakes)], [wakes, [], [0, 0, 0]]);
  },
  async "when one process stops watching, another is woken"([one, other]) {
    if (!other.watcher) return;
    const first = watch(one, ["k"]);
    await commits(one, listed("a", { k: 0 }));
    await until(() => first.wakes > 0);
    const second = watch(other, ["k"]);
    first.undo?.();
    const { wakes } = first;
    await until(() => second.wakes >= 2);
    same(first.wakes, wakes);
  },
  async "a follower is woken once, by a change before or after it began"([one, other]) {
    if (!other.watcher) return;
    const due = watch(other, ["k"]);
    await commits(
      one,
      put("a", 1),
      put("b", 1),
      put("b", 2),
      put("c", 1),
      put("d", 1),
      listed("e", { k: 0 }),
    );
    await until(() => due.wakes >= 2);
    const woken: string[] = [];
    const undos = ["a", "b", "c", "d"].map((id) =>
      other.watcher?.onceChanged(NAME, id, 1, () => woken.push(id)),
    );
    undos[3]?.();
    await sleep(systemClock, 100);
    await commits(one, put("a", 2), remove("c"), put("d", 2));
    await commits(one, put("a", 3));
    await until(() => woken.length >= 3);
    await sleep(systemClock, 300);
    same(woken.toSorted(), ["a", "b", "c"]);
  },
};
