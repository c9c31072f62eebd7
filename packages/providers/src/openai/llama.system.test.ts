import type { Model } from "@greenroom/core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { type LlamaServer, startLlamaServer } from "../../../../tests/support/llama-server.ts";
import { collect, HELLO, SEARCH } from "../testing/collect.ts";
import { openaiEmbedder, openaiModel, openaiReranker } from "./index.ts";

async function start(...flags) {
  const server = await startLlamaServer(flags);
  onTestFinished(server.stop);
  return { model: "random", baseURL: server.baseURL };
}

describe("chat", () => {
  let server: LlamaServer;
  let model: Model;
  beforeAll(async () => {
    server = await startLlamaServer();
    model = openaiModel({ model: "random", baseURL: server.baseURL });
  });
  afterAll(() => server?.stop());

  test("streams text, and counts usage and the cached prompt", async () => {
    const first = await collect(model, { maxTokens: 24 });
    expect(first).toMatchObject({ error: undefined, finish: "length", usage: [[expect.any(Number), 24, 0]] });
    expect(first.text.length).toBeGreaterThan(10);

    const [[input, , cached]] = (await collect(model, { maxTokens: 24 })).usage;
    expect(cached).toBeGreaterThan(input / 2);
  });

  test.each(["abort", "break"])("%s frees the slot", async (how) => {
    const controller = new AbortController();
    const read = async () => {
      for await (const _ of model.stream({ ...HELLO, signal: controller.signal })) {
        expect(await server.isBusy()).toBe(true);
        if (how === "break") return "left";
        controller.abort("aborted");
      }
    };
    expect(await read().catch((reason) => reason)).toBe(how === "break" ? "left" : "aborted");
    await expect.poll(server.isBusy, { timeout: 5000 }).toBe(false);
    expect(await server.tokensWritten()).toBeLessThan(20_000);
  });

  test("a model with no vision still gets the text", async () => {
    const messages = [
      { role: "user", content: "Look", images: [{ mediaType: "image/png", source: Uint8Array.of(1) }] },
    ];
    expect(await collect(model, { messages, maxTokens: 4 })).toMatchObject({
      finish: "length",
      warnings: [expect.stringContaining("takes no images")],
    });
  });

  test("an overflow is named", async () => {
    const { error } = await collect(model, { messages: [{ role: "user", content: "x".repeat(40_000) }] });
    expect(error.message).toMatch(/cannot fit the request/);
    expect(error.fault).toMatchObject({ kind: "overflow", contextTokens: 32_768 });
    expect(error.fault.inputTokens).toBeGreaterThan(40_000);
  });
});

test("a server without --jinja takes no tools", async () => {
  const { error } = await collect(openaiModel(await start("--no-jinja")), { tools: [SEARCH] });
  expect(error.fault).toEqual({ kind: "no-tools" });
});

describe("a grammar", () => {
  const request = { grammar: () => 'root ::= "<d/>hello"', maxTokens: 40 };
  const chatml = (opening) =>
    `{% for m in messages %}<|im_start|>{{ m.role }}\n{% if m.reasoning_content %}<think>\n{{ m.reasoning_content }}\n</think>\n\n{% endif %}{{ m.content }}<|im_end|>\n{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n${opening}{% endif %}`;

  test.each([
    ["does not think", "chatml"],
    ["can skip thinking", chatml("<think>\n{% if enable_thinking is false %}\n</think>\n\n{% endif %}")],
    ["always thinks", chatml("<think>\n")],
  ])("binds the first answer of a template that %s", async (_, template) => {
    const model = openaiModel(await start("--chat-template", template));
    expect(await collect(model, request)).toMatchObject({ text: "<d/>hello", reasoning: "", finish: "stop" });
    expect(model.takesGrammar).toBe(true);
  });

  test("is given up where the template needs channel markers first, as gpt-oss does", async () => {
    const harmony =
      "{% for m in messages %}<|start|>{{ m.role }}{% if m.role == 'assistant' %}<|channel|>final{% endif %}<|message|>{{ m.content }}<|end|>{% endfor %}{% if add_generation_prompt %}<|start|>assistant{% endif %}";
    // Random weights write no markers of their own, so the second try is given a grammar that does.
    const grammar = 'root ::= "<|channel|>final<|message|>free"';
    const model = openaiModel({
      ...(await start("--chat-template", harmony)),
      fetch: (url, init) =>
        fetch(url, { ...init, body: JSON.stringify({ grammar, ...JSON.parse(init.body) }) }),
    });
    expect(await collect(model, request)).toMatchObject({ text: "free", warnings: [expect.any(String)] });
    expect(model.takesGrammar).toBe(false);
  });
});

test("a wrong key is named, and the right one works", async () => {
  const options = { ...(await start("--api-key", "right")), maxTokens: 2 };
  expect((await collect(openaiModel({ ...options, apiKey: "wrong" }))).error.message).toMatch(/API key/);
  expect((await collect(openaiModel({ ...options, apiKey: "right" }))).finish).toBe("length");
});

test("embeds each text, in order", async () => {
  const embedder = openaiEmbedder({ ...(await start("--embeddings", "--pooling", "mean")), batchSize: 2 });
  const [tea, coffee, again] = await embedder.embed(["tea", "咖啡", "tea"]);
  const similarity = (other) => tea.reduce((sum, value, at) => sum + value * other[at], 0);
  expect(tea).toHaveLength(64);
  expect(similarity(again)).toBeCloseTo(1, 3);
  expect(similarity(coffee)).toBeLessThan(0.99);
});

test("scores each text, in order", async () => {
  // The score is read at the first token, which must see the rest.
  const reranker = openaiReranker(
    await start("--reranking", "--override-kv", "llama.attention.causal=bool:false"),
  );
  const texts = ["green tea", "black coffee", "water"];
  const scores = await reranker.rerank("tea", texts);
  expect(new Set(scores).size).toBe(3);
  expect((await reranker.rerank("tea", texts.toReversed())).toReversed()).toEqual(
    scores.map((score) => expect.closeTo(score, 3)),
  );
});
