import { defineFeature, defineJob, defineTool, defineWorker, memoryStore } from "greenroom";
import { encodeWav, meteredTranscriber, meteredVoice } from "greenroom/core";
import {
  openaiEmbedder,
  openaiModel,
  openaiReranker,
  openaiSpeech,
  openaiTranscriber,
} from "greenroom/openai";
import { createKnowledge, visionOcr } from "greenroom/rag";
import { reply } from "greenroom/testing";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { answers, serve, sse, startStream } from "../../packages/providers/src/testing/loopback.ts";
import { character } from "../support/character-rig.ts";
import { STORES } from "../support/work-rig.ts";

const say = (mira, id: string, text: string, options = {}) =>
  mira.hear({ room: { id: `dm-${id}`, kind: "direct" }, from: { id, name: id }, text }, options);

const counting = (usage, labels = {}) => ({
  ...labels,
  async *stream() {
    yield { type: "text", text: "Yes." };
    yield { type: "usage", ...usage };
  },
});

/** A service that keeps its own bill. Like OpenAI, it gives a stream's count last, unless it `counts` as it goes. */
async function billingService({ counts }) {
  const bill = { calls: 0, inputTokens: 0, cachedTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };
  const json = (response, status, body) =>
    response
      .writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" })
      .end(JSON.stringify(body));
  const call = (name, input) => ({
    tool_calls: [{ index: 0, id: "call12345", function: { name, arguments: JSON.stringify(input) } }],
  });
  function answer({ messages, tools = [] }) {
    const last = messages.at(-1);
    if (messages[0].content.startsWith("You keep the memory")) return { content: '{"facts":[]}' };
    if (last.role === "tool") return { content: "It has shipped." };
    if (tools.some((tool) => tool.function.name === "find")) return call("find", {});
    return last.content.includes("my order")
      ? call("delegate", { worker: "shop", task: "Find it." })
      : { content: "Well, that is a long story. It began in spring. " };
  }
  const { baseURL, requests } = await serve((response, { url, body }) => {
    const text = JSON.stringify(body.input ?? body.messages);
    const input = Math.ceil(text.length / 3.7);
    if (url.endsWith("/embeddings")) {
      bill.calls++;
      bill.inputTokens += input;
      const data = body.input.map((_, index) => ({ index, embedding: [1, index] }));
      return json(response, 200, { data, usage: { prompt_tokens: input, total_tokens: input } });
    }
    if (requests.filter((request) => request.body.messages).length === 1)
      return json(response, 429, { error: { message: "Slow down." } });
    if (body.model === "main" && text.includes("fall back"))
      return json(response, 503, { error: { message: "Overloaded." } });
    const delta = answer(body);
    const [output, cached, written] = [JSON.stringify(delta).length, input >> 1, input >> 2];
    const more = {
      calls: 1,
      inputTokens: input,
      cachedTokens: cached,
      cacheWriteTokens: written,
      outputTokens: output,
    };
    for (const name in more) bill[name] += more[name];
    const usage = {
      prompt_tokens: input,
      completion_tokens: output,
      prompt_tokens_details: { cached_tokens: cached, cache_write_tokens: written },
    };
    startStream(response).write(sse({ choices: [{ delta }], usage: counts ? usage : null }));
    if (body.tools && text.includes("go on for ever")) return;
    response.end(sse({ choices: [{ delta: {}, finish_reason: "stop" }] }, { choices: [], usage }, "[DONE]"));
  });
  const find = defineTool({
    name: "find",
    description: "Find.",
    input: z.object({}),
    mutatesData: false,
    run: () => "shipped",
  });
  const rig = character([], {
    model: ["main", "spare"].map((model) => openaiModel({ model, baseURL })),
    embedder: openaiEmbedder({ model: "vectors", baseURL }),
    workers: [defineWorker({ name: "shop", description: "Orders.", tools: [find] })],
    learning: true,
    background: "manual",
  });
  async function abort() {
    const stop = new AbortController();
    const turn = say(rig.mira, "cy", "Please go on for ever.", { signal: stop.signal });
    for await (const event of turn) if (event.type === "text") stop.abort();
    expect((await turn.outcome).status).toBe("interrupted");
  }
  return { ...rig, bill, abort };
}

test("with learning, a worker, a retry, a fallback and an abort, the ledger equals the bill", async () => {
  const { mira, clock, bill, abort } = await billingService({ counts: true });
  await say(mira, "ann", "I moved to Lisbon last spring and I keep two bee hives there.").outcome;
  await say(mira, "ann", "Where is my order?").outcome;
  await say(mira, "bob", "You will have to fall back.").outcome;
  await abort();
  clock.skip(3_600_000);
  await mira.runDue();

  const { total, groups } = await mira.usage.report({ by: ["purpose", "model"] });
  expect(total).toMatchObject({ ...bill, estimatedCalls: 1 });
  expect(groups.map(({ purpose, model }) => `${purpose} ${model}`)).toEqual(
    expect.arrayContaining(["turn main", "turn spare", "worker main", "digest main", "memory vectors"]),
  );
});

test("a stream that is cut off before its count is estimated, and says so", async () => {
  const { mira, bill, abort } = await billingService({ counts: false });
  await say(mira, "ann", "Hello.").outcome;
  expect((await mira.usage.report()).total).toMatchObject({ ...bill, estimatedCalls: 0 });
  const before = bill.inputTokens;
  await abort();
  const { total } = await mira.usage.report();
  expect(total).toMatchObject({ calls: bill.calls, estimatedCalls: 1 });
  expect((total.inputTokens - before) / (bill.inputTokens - before)).toBeCloseTo(1, 0);
});

test("a turn is still two commits, and its calls are in the second", async () => {
  const store = memoryStore();
  const { mira, shared } = character([], { store, model: counting({ inputTokens: 7 }) });
  await say(mira, "ann", "One.").outcome;
  const commits = vi.spyOn(store, "commit");
  await say(mira, "ann", "Two.").outcome;
  expect((await character([], shared).mira.usage.report()).total.inputTokens).toBe(14);
  expect(commits).toHaveBeenCalledTimes(2);
});

describe.each(STORES)("on %s", (_, store) => {
  test("processes add up, and forgetting a person in one of them keeps the totals", async () => {
    const options = { store: store(), model: counting({ inputTokens: 100, outputTokens: 1 }) };
    const [a, b] = [character([], options).mira, character([], options).mira];
    for (const mira of [a, b]) await say(mira, "bob", "Hello.").outcome;
    await Promise.all([say(a, "cy", "Hello.").outcome, say(b, "di", "Hello.").outcome]);
    await a.memory.forget({ person: "bob" });
    const report = await b.usage.report({ by: ["person", "room"] });
    expect(report.total).toMatchObject({ calls: 4, inputTokens: 400 });
    expect(JSON.stringify(report)).not.toContain("bob");

    await say(b, "bob", "Hello again.").outcome;
    expect((await a.usage.report()).total.calls).toBe(5);
    expect((await a.usage.report({ person: "bob" })).total.calls).toBe(1);
  });

  test.each(["turn", "generate"])(
    "a %s under way in another process does not name someone forgotten meanwhile",
    async (purpose) => {
      const [asked, answer] = [Promise.withResolvers(), Promise.withResolvers()];
      const slow = {
        async *stream() {
          asked.resolve();
          await answer.promise;
          yield* counting({ inputTokens: 100 }).stream();
        },
      };
      const { mira: a, shared } = character([], { store: store(), model: counting({ inputTokens: 1 }) });
      const { mira: b } = character([], { ...shared, model: slow });
      await say(a, "bob", "Hello.").outcome;
      const call =
        purpose === "turn"
          ? say(b, "bob", "Still there?").outcome
          : b.generate({ prompt: "Sum up.", room: "dm-bob" });
      await asked.promise;
      await a.memory.forget({ person: "bob" });
      answer.resolve();
      await call;
      const report = await b.usage.report({ by: ["person", "room"] });
      expect(report.total.inputTokens).toBe(101);
      expect(JSON.stringify(report)).not.toContain("bob");
    },
  );

  test.each([true, false])(
    "a call whose commit threw is counted once (it was applied: %s)",
    async (isApplied) => {
      const shared = store();
      const { mira, failures } = character([], { store: shared });
      const use = () => {
        mira.usage.record({ kind: "chat", inputTokens: 5 });
        return mira.usage.report();
      };
      await use();
      const commit = shared.commit.bind(shared);
      vi.spyOn(shared, "commit").mockImplementationOnce(async (...given) => {
        if (isApplied) await commit(...given);
        throw new Error("The connection was lost.");
      });
      await use();
      expect(failures.splice(0)).toHaveLength(1);
      expect((await use()).total).toMatchObject({ calls: 3, inputTokens: 15 });
    },
  );
});

test("speech, reranking, OCR and a job's calls are booked as their services count them", async () => {
  const audio = { sampleRate: 16_000, samples: new Int16Array(8_000).fill(900) };
  const { baseURL } = await serve((response, request) => {
    if (request.url.endsWith("/speech")) return response.end(encodeWav(audio));
    const results = request.body.documents?.map((_, index) => ({ index, relevance_score: 0.9 }));
    return answers(200, { text: "Hi", results, usage: { seconds: 1, total_tokens: 41 } })(response, request);
  });
  const store = memoryStore();
  const knowledge = createKnowledge({
    store,
    reranker: openaiReranker({ model: "ranks", baseURL }),
    ocr: visionOcr({ model: counting({ inputTokens: 800 }, { name: "eyes" }) }),
  });
  const transcriber = openaiTranscriber({ model: "ears", baseURL });
  const job = defineJob({
    name: "minutes",
    input: z.null(),
    run: async (_, { recordUsage }) =>
      void (await meteredTranscriber(transcriber, recordUsage).transcribe(audio)),
  });
  const features = [defineFeature({ name: "minutes", setup: () => ({ jobs: [job] }) })];
  const { mira } = character([], { store, knowledge, features, background: "manual" });

  // A voice that is wrapped twice still counts once.
  const voice = meteredVoice(openaiSpeech({ model: "mouth", voice: "v", baseURL }), mira.usage.record);
  await Array.fromAsync(meteredVoice(voice, mira.usage.record).speak("Ten signs."));
  await mira.jobs.start(job, null, { key: "one" });
  await mira.runDue();
  for (const id of ["a", "b"]) await knowledge.add({ id, title: id, text: `Boots ${id} can be returned.` });
  await knowledge.search("boots");
  await knowledge.read({ name: "scan.png", bytes: Buffer.from("89504e470d0a1a0a0000000d49484452", "hex") });

  const { total, groups } = await mira.usage.report({ by: ["model", "purpose"] });
  expect(total).toMatchObject({ calls: 4, estimatedCalls: 0 });
  expect(Object.fromEntries(groups.map((group) => [group.model, group]))).toMatchObject({
    mouth: { purpose: "speech", characters: 10 },
    ears: { purpose: "minutes", seconds: 1 },
    ranks: { inputTokens: 41 },
    eyes: { purpose: "ocr", inputTokens: 800 },
  });
});

test("a limit that is set later in the day starts from the ledger", async () => {
  const { mira, shared } = character(() => reply("Yes."));
  await say(mira, "bob", "Hello.").outcome;
  const limited = character([], { ...shared, spending: { person: { calls: 1 } } }).mira;
  limited.on("spending.refused", () => {});
  expect(await say(limited, "bob", "Again.").outcome).toMatchObject({ reasons: ["spending_limit"] });
});

test("costs come from the host's prices, then from the list, and are never guessed", async () => {
  const { mira, clock } = character([], {
    timeZone: "UTC",
    prices: { mine: { input: 2, cacheRead: 1, minute: 3 } },
  });
  const { record } = mira.usage;
  const claude = { kind: "chat", provider: "anthropic.messages", model: "claude-sonnet-4-5" };
  record({ kind: "chat", model: "mine", purpose: "a", inputTokens: 1e6, cachedTokens: 5e5, seconds: 60 });
  record({
    ...claude,
    purpose: "b",
    inputTokens: 1e5,
    cachedTokens: 5e4,
    cacheWriteTokens: 1e4,
    outputTokens: 1e3,
  });
  record({ kind: "chat", provider: "127.0.0.1:8080", model: "gpt-4.1-mini", purpose: "c", inputTokens: 9 });
  const { total, groups } = await mira.usage.report({ by: "purpose" });
  expect(groups.map(({ cost }) => cost)).toEqual([4.5, expect.closeTo(0.1875), undefined]);
  expect(total.unpricedCalls).toBe(1);

  clock.skip(24 * 3_600_000);
  expect((await mira.usage.report({ from: new Date(clock.now()) })).groups).toEqual([]);
  await expect(mira.usage.report({ from: "yesterday" })).rejects.toMatchObject({ code: "invalid_input" });
});

test("calls that are recorded together share a commit", async () => {
  const { mira, commits } = character([]);
  for (let n = 0; n < 50; n++) mira.usage.record({ kind: "speech", characters: 10, person: `p${n % 7}` });
  const { total, groups } = await mira.usage.report({ by: "person" });
  expect([total.characters, groups.length, commits.length]).toEqual([500, 7, 1]);
});
