import * as fc from "fast-check";
import { expect, test } from "vitest";
import { capReached, GATE_WINDOW, gate } from "./index.ts";

function createRoom(roomKind = "group", settings = {}) {
  const log = [];
  const post = (id, at, fields, bot) => {
    const from = { id, name: id, bot };
    log.push({ seq: log.length, id: `m${log.length}`, at, kind: "message", from, text: "go on", ...fields });
    return log.at(-1);
  };
  const facts = (id, line) => ({
    self: { id, names: [id] },
    roomKind,
    line,
    recent: log.filter((other) => other !== line).slice(-GATE_WINDOW),
  });
  /** Someone mentions Mira, who answers at once if the gate lets her. */
  const ask = (id, at, bot) => {
    const line = post(id, at, { mentions: ["mira"] }, bot);
    const { disposition, reasons } = gate(facts("mira", line), settings);
    if (disposition === "drop") return reasons[0];
    post("mira", at, { turn: { watermark: line.seq, answered: [id] } });
    return "replied";
  };
  return { post, facts, ask };
}

/** Bots that always mention each other, each taking one turn at a time. Gives their replies in total. */
function runBots({ latenciesMs, flagged, bubbles = 1, ring = false }) {
  const bots = latenciesMs.map((latencyMs, n) => ({
    id: `bot${n}`,
    latencyMs,
    room: createRoom(),
    queue: [],
  }));
  const hear = (bot, line) => {
    if (gate(bot.room.facts(bot.id, line)).disposition !== "drop") bot.queue.push(line);
  };
  const startTurn = (bot, now) => {
    const batch = bot.queue.splice(0).filter((line) => !capReached(bot.room.facts(bot.id, line)));
    if (batch.length) bot.turn = { endsAt: now + bot.latencyMs, answered: batch.map(({ from }) => from.id) };
  };
  for (const bot of bots) {
    hear(bot, bot.room.post("ann", 0, { mentions: bots.map(({ id }) => id) }));
    startTurn(bot, 0);
  }
  for (let replies = 0; replies < 200; replies++) {
    const [bot] = bots.filter(({ turn }) => turn).sort((a, b) => a.turn.endsAt - b.turn.endsAt);
    if (!bot) return replies;
    const { endsAt, answered } = bot.turn;
    const others = bots.filter((other) => other !== bot);
    const mentions = (ring ? [bots[(bots.indexOf(bot) + 1) % bots.length]] : others).map(({ id }) => id);
    bot.turn = undefined;
    bot.room.post(bot.id, endsAt, { mentions, turn: { watermark: 0, answered } });
    for (const other of others) {
      for (let n = 0; n < bubbles; n++)
        hear(other, other.room.post(bot.id, endsAt, n ? {} : { mentions }, flagged));
    }
    for (const idle of bots.filter(({ turn }) => !turn)) startTurn(idle, endsAt);
  }
  return Number.POSITIVE_INFINITY;
}

test.each([
  [[1, 1]],
  [[20_000, 20_000]],
  [[1, 20_000]],
  [[1, 1, 1]],
  [[20_000, 20_000, 20_000]],
  [[1, 1, 20_000]],
])("C16 bots that take %j ms stop within 6 replies if flagged, and 50 if not", (latenciesMs) => {
  for (const bubbles of [1, 2, 3]) {
    expect(runBots({ latenciesMs, bubbles, flagged: true })).toBeLessThanOrEqual(6);
    expect(runBots({ latenciesMs, bubbles, flagged: false })).toBeLessThanOrEqual(50);
  }
  expect(runBots({ latenciesMs, flagged: false })).toBeGreaterThan(6);
});

test("C16 the ceilings hold at any mix of speeds", async () => {
  const bots = fc.record({
    latenciesMs: fc.array(fc.integer({ min: 1, max: 20_000 }), { minLength: 2, maxLength: 3 }),
    flagged: fc.boolean(),
    bubbles: fc.integer({ min: 1, max: 3 }),
    ring: fc.boolean(),
  });
  await fc.assert(
    fc.property(bots, (setup) => runBots(setup) <= (setup.flagged ? 6 : 50)),
    { seed: 16, numRuns: 100 },
  );
});

test.each(["group", "direct"])(
  "C16 a person's message or a rest reopens a %s room to a flagged bot",
  (kind) => {
    const { ask, post } = createRoom(kind);
    const thrice = (at) => [0, 1, 2].map((n) => ask("echo", at + n, true));
    expect(thrice(0)).toEqual(["replied", "replied", "bot_loop"]);
    post("ann", 10);
    expect(thrice(20)).toEqual(["replied", "replied", "bot_loop"]);
    expect(thrice(3_600_000)).toEqual(["replied", "replied", "bot_loop"]);
  },
);

test.each([
  [2_000, ["ann"]],
  [20_000, ["ann"]],
  [3_000, ["ann", "bob"]],
  [3_000, ["ann", "bob", "cy"]],
])("people who talk every %i ms (%j) rarely lose a message, and never two running", (paceMs, people) => {
  const { ask } = createRoom();
  const rounds = Array.from({ length: 200 }, (_, n) => people.map((id) => ask(id, n * paceMs)));
  for (const index of people.keys()) {
    const marks = rounds.map((round) => (round[index] === "replied" ? "." : "x")).join("");
    expect(marks).not.toMatch(/x\.{0,13}x/);
  }
});

test("a second try gets through, unless someone else has just prompted it", () => {
  const { ask, post } = createRoom();
  const marks = Array.from({ length: 100 }, (_, n) => {
    const prompt = n % 16 === 3 && post("bob", n * 5_000, { mentions: ["ann"] });
    return (prompt ? "b" : "") + (ask("ann", n * 5_000) === "replied" ? "." : "x");
  }).join("");
  expect(marks).toContain("x.");
  expect(marks).not.toContain("xx");
});

test("a person in a private room is never capped, nor anyone with limits off", () => {
  for (const { ask } of [
    createRoom("direct"),
    createRoom("desktop"),
    createRoom("group", { limits: false }),
  ]) {
    expect(new Set(Array.from({ length: 200 }, (_, n) => ask("ann", n)))).toEqual(new Set(["replied"]));
  }
});

test("a flood silences only its sender, and only while it lasts", () => {
  const { ask } = createRoom();
  const flood = Array.from({ length: 200 }, (_, n) => ask("spam", n * 100));
  expect(new Set(flood.slice(20))).toEqual(new Set(["flood"]));
  expect(ask("ann", 20_000)).toBe("replied");
  expect(ask("spam", 60_000)).toBe("replied");
});
