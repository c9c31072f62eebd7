// Runs in a child process, and does what the test sends it.
import type { Character, Store } from "greenroom";
import { carryOn, openShop, type ShopOptions } from "./stress-shop.ts";
import { ask } from "./work-scripts.ts";

/** The store stops for good at this commit, before or after applying it. */
export interface Crash extends ShopOptions {
  readonly commit: number;
  readonly applied: boolean;
}

const inTool = Promise.withResolvers<void>();
const released = Promise.withResolvers<void>();
let mira: Character;

/** Resolves to the number of commits begun, once the store has stopped or the work is done. */
function runUntil(crash: Crash): Promise<number> {
  const stopped = Promise.withResolvers<void>();
  let commits = 0;
  const wrap = (store: Store): Store =>
    Object.create(store, {
      commit: {
        async value(...given: Parameters<Store["commit"]>) {
          const position = ++commits;
          if (position < crash.commit) return store.commit(...given);
          if (position === crash.commit) {
            if (crash.applied) await store.commit(...given);
            stopped.resolve();
          }
          return new Promise(() => {});
        },
      },
    });
  return Promise.race([stopped.promise, carryOn(openShop(crash, { wrap }), crash.folder)]).then(
    () => commits,
  );
}

const commands = {
  open(options: ShopOptions & { hold?: boolean }) {
    const afterEffect = () => {
      inTool.resolve();
      return options.hold && released.promise;
    };
    mira = openShop(options, { afterEffect });
  },
  say: (id: string, text = id) => mira.hear(ask(text, { id })).outcome,
  approve: (requestId: string) => mira.resume(requestId, { by: "ann", approve: true }).outcome,
  inTool: () => inTool.promise,
  release: () => released.resolve(),
  runDue: () => mira.runDue(),
  runs: () => mira.runs.list({ room: "lobby" }),
  replies: async () =>
    (await mira.history.list({ room: "lobby" })).flatMap(({ from, text }) =>
      from?.id === "Mira" ? text : [],
    ),
  /** Each crash has a store of its own, so one SIGKILL ends them all, each at its own write. */
  runUntil: (crashes: Crash[]) => Promise.all(crashes.map(runUntil)),
};

export type Commands = typeof commands;

process.on("message", async ({ id, name, args }: { id: number; name: keyof Commands; args: never[] }) => {
  process.send?.({ id, result: await Reflect.apply(commands[name], undefined, args) });
});
process.on("disconnect", () => process.exit());
