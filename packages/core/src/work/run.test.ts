import * as fc from "fast-check";
import { expect, test } from "vitest";
import { canMove, hasEnded, moveRun, RUN_STATUSES } from "./run.ts";

test("a run ends only once, completes only from running, is never queued again, and is never stuck", async () => {
  const walk = fc.array(fc.constantFrom("running", "waiting_approval", ...RUN_STATUSES), { maxLength: 30 });
  const property = fc.property(walk, (wishes) => {
    let status = "queued";
    for (const wish of wishes) {
      const isOver = ["completed", "failed", "cancelled"].includes(status);
      expect(hasEnded(status)).toBe(isOver);
      if (wish === status) expect(moveRun(status, wish)).toBe(status);
      else if (canMove(status, wish)) {
        expect(isOver || wish === "queued").toBe(false);
        if (wish === "completed" || wish === "waiting_approval") expect(status).toBe("running");
        status = moveRun(status, wish);
      } else {
        expect(() => moveRun(status, wish)).toThrow(expect.objectContaining({ code: "conflict" }));
        if (["running", "failed", "cancelled"].includes(wish)) expect(isOver).toBe(true);
        if (status === "running") expect(wish).toBe("queued");
      }
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 1_000 });
});
