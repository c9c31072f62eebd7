import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, test, vi } from "vitest";
import { measureCrowd } from "../bench/rooms/suite.ts";

vi.setConfig({ testTimeout: 600_000 });

const SOURCE = "--conditions=greenroom-source";
const scratch = mkdtempSync(join(tmpdir(), "greenroom-soak-"));
afterAll(() => rmSync(scratch, { recursive: true }));

/** Bounded caches fill and empty, so low points are compared. A leak of 100 bytes a turn would show. */
function expectLevel(heapMiB: number[]) {
  expect(Math.min(...heapMiB.slice(-2)) - Math.min(...heapMiB.slice(0, 2)), heapMiB.join()).toBeLessThan(4);
}

test.concurrent.for(["on", "off"])(
  "100,000 troubled turns leak no memory, timer or handle, with learning %s",
  async (learning, { signal }) => {
    const script = join(import.meta.dirname, "support/soak.ts");
    const args = [SOURCE, "--expose-gc", script, join(scratch, learning), learning];
    // The process has to end by itself, which it cannot while anything holds it.
    const { stdout } = await promisify(execFile)(process.execPath, args, { signal });
    const { counts, heapMiB, left } = JSON.parse(stdout);

    expect(left).toEqual({ timers: 0, files: 0, listeners: 0, handles: [] });
    expectLevel(heapMiB);
    expect(Object.keys(counts).filter((name) => name.startsWith("background"))).toEqual([]);
    expect(counts).toMatchObject({ restarts: 100 });
    for (const name of ["replied", "failed", "interrupted", "waiting", "lookup", "broken", "refund"])
      expect(counts[name], name).toBeGreaterThan(500);
    expect(counts.learning > 500).toBe(learning === "on");
  },
);

test.concurrent("of 100,000 rooms, only the active ones take memory", async () => {
  const { samples, firstRoom } = await measureCrowd([SOURCE]);
  expect(samples.at(-1).rooms).toBe(100_000);
  expectLevel(samples.slice(1).map(({ heapMiB }) => heapMiB));
  expect(firstRoom).toEqual(["Morning!", "Good morning."]);
});
