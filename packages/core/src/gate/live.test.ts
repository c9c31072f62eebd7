import { expect, test } from "vitest";
import { gate } from "./gate.ts";
import { triage } from "./live.ts";

const from = { id: "ann", name: "Ann" };
const line = (seq, more) => ({ seq, id: `m${seq}`, at: seq, kind: "message", from, text: "lol", ...more });
const judge = (more, recent = []) =>
  gate(
    { self: { id: "mira", names: ["Mira"] }, roomKind: "group", line: line(100, more), recent },
    { mode: "live" },
  );
const comment = (heardAt, paid) => ({ heardAt, paid, verdict: judge({ paid }) });

test("a comment is addressed, unless it answers another viewer", () => {
  expect(judge()).toEqual({ disposition: "deliberate", reasons: ["live_comment"] });
  expect(judge({ mentions: ["bob"] }).reasons).toEqual(["addressed_to_other"]);
});

test("a payment must be answered, even from someone who floods", () => {
  const flood = Array.from({ length: 30 }, (_, seq) => line(seq));
  expect(judge({}, flood).reasons).toEqual(["flood"]);
  expect(judge({ paid: 30 }, flood).disposition).toBe("force");
});

test("the three largest payments go first, and none is stale", () => {
  const queue = [comment(0, 1), comment(1, 30), comment(2), comment(3, 1), comment(4, 500)];
  expect(triage(queue)).toEqual({ next: [queue[0], queue[1], queue[4]], stale: [] });
});

test("only the ten newest comments are kept, and none a minute older than the last", () => {
  const flood = Array.from({ length: 25 }, (_, at) => comment(at));
  expect(triage(flood)).toEqual({ next: flood.slice(15), stale: flood.slice(0, 15) });
  expect(triage([comment(0), comment(60_001)])).toEqual({ next: [comment(60_001)], stale: [comment(0)] });
});

test("a work report goes before the audience", () => {
  const report = { heardAt: 2, verdict: { disposition: "force", reasons: ["pending_thread"] } };
  expect(triage([comment(1, 30), report]).next).toEqual([report]);
});
