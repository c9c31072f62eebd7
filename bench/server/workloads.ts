import { setTimeout as sleep } from "node:timers/promises";

export const CHATS = 1_000;
export const TURNS_PER_CHAT = 3;

const CROWD_DELTAS = 40;
const CROWD_GAP_MS = 50;

/** Milliseconds from sending a message. */
export interface Timing {
  readonly firstMs: number;
  readonly totalMs: number;
}

export const question = (chat: number, turn: number) => `question ${chat}.${turn}`;

/** No two replies are alike, so one that reaches the wrong chat, or arrives twice, is noticed. */
const deltasFor = (asked: string, count: number) => [
  `Answering ${asked} now. `,
  ...Array.from({ length: count - 2 }, (_, position) => `w${position} `),
  "Done.",
];

export const crowdReply = (asked: string) => deltasFor(asked, CROWD_DELTAS).join("");

export const WORKLOADS = {
  /** One pause, so that the first text and the end can be timed apart. */
  async *latency(asked: string) {
    const [first = "", ...rest] = deltasFor(asked, 200);
    yield `${first}And `;
    await sleep(2);
    yield* rest;
  },
  async *crowd(asked: string) {
    for (const delta of deltasFor(asked, CROWD_DELTAS)) {
      await sleep(CROWD_GAP_MS);
      yield delta;
    }
  },
};

export type Workload = keyof typeof WORKLOADS;

/** Starts a clock. `text` notes the first text, and `done` reads both times. */
export function stopwatch() {
  const start = performance.now();
  let firstMs: number | undefined;
  return {
    text(): void {
      firstMs ??= performance.now() - start;
    },
    done(): Timing {
      const totalMs = performance.now() - start;
      return { firstMs: firstMs ?? totalMs, totalMs };
    },
  };
}
