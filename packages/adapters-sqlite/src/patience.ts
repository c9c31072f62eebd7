import { setTimeout as sleep } from "node:timers/promises";

const LONGEST_PAUSE_MS = 20;

/** Waits between tries for a lock. Random, so that waiting processes do not keep step. */
export const pause = (tries: number): Promise<void> =>
  sleep(1 + Math.random() * Math.min(tries, LONGEST_PAUSE_MS));
