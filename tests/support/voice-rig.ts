import { createCharacter, memoryStore } from "greenroom";
import { callTool, delegate, manualClock, raw, reply, scriptedModel } from "greenroom/testing";
import { expect, onTestFinished, vi } from "vitest";
import { tone } from "../../packages/media/test/tone.mjs";

export const ROOM = { id: "call", kind: "direct" };
export const STRANGER = { room: { id: "other", kind: "direct" }, from: { id: "bob", name: "Bob" } };
export const ANN = { id: "ann", name: "Ann" };

/** Ann owns it. */
export function character(options) {
  const mira = createCharacter({
    persona: { name: "Mira", description: "A lighthouse keeper." },
    store: memoryStore(),
    owners: [ANN.id],
    learning: false,
    gate: { limits: false },
    ...options,
  });
  onTestFinished(() => mira.close());
  return mira;
}

/** What was said in the room, with a dash on what was cut off. */
export const historyOf = async (mira, room = ROOM.id) =>
  (await mira.history.list({ room })).map(({ text, interrupted }) => (interrupted ? `${text}—` : text));

/** Takes 100 ms for each character. */
const steady = (spoken) => ({
  async *speak(text) {
    spoken.push(text);
    yield tone(100 * text.length);
  },
});

/** A character on a manual clock, and the options and record of its voice. */
export function stage(steps, { voice, ...options } = {}) {
  const [clock, events, spoken] = [manualClock(), [], []];
  const model = scriptedModel(steps);
  const mira = character({ model, clock, ...options });
  const output = {
    clock,
    voice: voice ?? steady(spoken),
    onEvent: (event) => events.push({ ...event, at: clock.now() }),
  };
  const all = (type) => events.filter((event) => event.type === type);
  const audioMs = () =>
    all("audio").reduce((ms, { samples, sampleRate }) => ms + (1000 * samples.length) / sampleRate, 0);
  return { clock, events, spoken, model, mira, output, all, audioMs };
}

export const soon = (check) => vi.waitFor(check, { timeout: 60_000, interval: 25 });

/**
 * A character that hands each message to one worker. `use` has that worker call one tool through the real
 * supervisor, approves it, and gives back what the worker's model was told.
 */
export function workerRig(worker, options = {}) {
  let steps = [];
  let told = "";
  const model = scriptedModel(({ purpose, messages }) => {
    if (purpose === "worker") told = messages.at(-1).content;
    if (purpose === "worker" || steps[0]?.type === "decide") return steps.shift() ?? reply("Done.");
    return reply("All right.");
  });
  const mira = character({ model, workers: [worker], ...options });
  const used = new Set();
  const latestRun = async () => (await mira.runs.list({ room: ROOM.id, limit: 1 }))[0];

  function ask(step, message) {
    steps = [delegate(worker.name, "Do it."), step];
    return mira.hear({ room: ROOM, from: ANN, text: "Please do it.", voice: true, ...message }).outcome;
  }
  const answer = ({ request }, given = { approve: true }) =>
    mira.resume(request.id, { by: ANN.id, ...given }).outcome;

  async function use(tool, input, message) {
    let outcome = await ask(callTool(tool, input), message);
    const confirmed = outcome.status === "waiting";
    if (confirmed) outcome = await answer(outcome);
    const run = (await mira.runs.list({ room: (message?.room ?? ROOM).id, limit: 1 }))[0];
    const { status, error } = run.steps[0];
    if (status === "completed") used.add(tool);
    const result = status === "completed" ? JSON.parse(/\{.*\}/s.exec(told)[0]) : undefined;
    return { result, confirmed, error, outcome, run };
  }

  return {
    mira,
    model,
    use,
    answer,
    latestRun,
    /** For a coded worker, whose one model call gets this JSON. */
    wish: (json, message) => ask(raw(JSON.stringify(json)), message),
    unusedTools: () => worker.tools.map(({ name }) => name).filter((name) => !used.has(name)),
    save: (name, mediaType, bytes) => mira.files(ROOM.id).save({ name, mediaType, bytes }),
    /** Resolves to a run's job once it has ended and the character has told the room. */
    async jobOf({ id, jobIds }) {
      await soon(async () => expect((await mira.runs.get(id)).status).not.toBe("paused"));
      await mira.runDue();
      return mira.jobs.get(jobIds[0]);
    },
  };
}
