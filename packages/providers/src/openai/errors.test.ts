import { inspect } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { collect, HELLO } from "../testing/collect.ts";
import { answers, delta, hangs, refuses, says, serve, streams } from "../testing/loopback.ts";
import { openaiModel } from "./index.ts";

const page = (status) => answers(status, "<!DOCTYPE html><p>Hello", { "content-type": "text/html" });

describe("errors", () => {
  test.each([
    [refuses(401, "Incorrect API key provided"), /did not accept the API key/, /apiKey/],
    [answers(400, [{ error: { code: 400, message: "Please pass a valid API key" } }]), /API key/, /apiKey/],
    [refuses(404, "The model `m` does not exist", { code: "model_not_found" }), /not a model/, /`model`/],
    [refuses(400, "Model Not Exist"), /not a model/, /`model`/],
    [answers(404, "404 page not found"), /no such endpoint/, /\/v1/],
    [page(404), /no such endpoint/, /\/v1/],
    [page(200), /web page/, /\/v1/],
    [refuses(429, "Slow down"), /rate limit/, /concurrencyLimit/],
    [refuses(429, "Check your plan", { code: "insufficient_quota" }), /out of credit/, /Top up/],
    [refuses(400, "Too long", { code: "context_length_exceeded" }), /context/, /less history/],
    [answers(503, ""), /failed \(503\)\.$/, /fallback/],
    [answers(200, { error: "Unexpected endpoint" }), /Unexpected endpoint/, /documentation/],
    [answers(200, {}), /no choices/, /\/v1/],
  ])("%# names its cause and remedy", async (answer, message, hint) => {
    const { baseURL } = await serve(answer);
    expect((await collect(openaiModel({ model: "m", baseURL, retries: 0 }))).error).toMatchObject({
      code: "provider_error",
      message: expect.stringMatching(message),
      hint: expect.stringMatching(hint),
    });
  });

  test("a redirect takes neither the prompt nor a key in `headers` to another server", async () => {
    const other = await serve(says("Hi"));
    const { baseURL } = await serve(answers(307, "", { location: `${other.baseURL}/chat/completions` }));
    const { error } = await collect(openaiModel({ model: "m", baseURL, headers: { "api-key": "secret" } }));
    expect(other.requests).toEqual([]);
    expect(error).toMatchObject({
      message: expect.stringMatching(/redirect/),
      hint: expect.stringMatching(/baseURL/),
    });
  });

  test("a refused connection", async () => {
    const { baseURL, close } = await serve();
    await close();
    const { error } = await collect(openaiModel({ model: "m", baseURL, retries: 0 }));
    expect(error.message).toMatch(/could not be reached.*ECONNREFUSED/);
    expect(error.hint).toMatch(/running/);
  });

  const prompt = 'My diagnosis is "lupus", tell nobody.\n我的病历请你一定保密';
  const ascii = (text) =>
    text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  test.each([
    (sent) => refuses(400, `Bad request: ${sent}`),
    (sent) => refuses(400, `Bad request: ${ascii(sent)}`),
    (sent) => answers(500, sent),
    (sent) => answers(422, { detail: [{ msg: "Bad", input: sent }] }),
    (sent) => streams({ error: { message: sent } }),
    (sent) => streams(`{${sent}`),
    () => refuses(400, `Flagged: ${prompt.slice(3, 32)} and ${prompt.slice(-9)}`),
  ])("%# holds neither key nor prompt when the service echoes them", async (echo) => {
    const { baseURL } = await serve((response, { url, headers, body }) =>
      echo(JSON.stringify([url, headers.authorization.slice(7), headers["api-key"], body.messages]))(
        response,
      ),
    );
    const options = {
      baseURL: `${baseURL}?key=hunter2-query`,
      apiKey: "hunter2",
      headers: { "api-key": "hunter2-header" },
    };
    const { error } = await collect(openaiModel({ model: "m", retries: 0, ...options }), {
      messages: [{ role: "user", content: prompt }],
    });
    expect(error.code).toBe("provider_error");
    expect(inspect(error, { depth: 9 })).not.toMatch(/hunter2|-query|-header|diagnosis|lupus|病历|\\u75c5/);
  });

  test.each([
    [{ model: "" }, /model/],
    [{ baseURL: "localhost:8080" }, /baseURL/],
    [{ baseURL: "" }, /baseURL/],
    [{ baseURL: "http://me:hunter2@127.0.0.1/v1" }, /password/],
    [{ baseUrl: "http://127.0.0.1/v1" }, /baseUrl/],
    [{ apiKey: "hunter2\nmore" }, /apiKey/],
    [{ limit: 4 }, /concurrencyLimit/],
  ])("options %j are refused at once", (options, message) => {
    const create = () => openaiModel({ model: "m", ...options });
    expect(create).toThrow(
      expect.objectContaining({ code: "invalid_options", message: expect.stringMatching(message) }),
    );
    expect(create).not.toThrow(/hunter2/);
  });
});

describe("retries", () => {
  const busy = { error: { code: 502, message: "busy" } };
  test.each([
    ["an outage is retried", [refuses(503, "down"), says("Hi")], 2, "stop"],
    ["C6 so is an error before any part", [streams(busy), says("Hi")], 2, "stop"],
    ["C6 but not one after a part", [streams(delta({ content: "The" }), busy), says("Hi")], 1, undefined],
    ["only once", [refuses(503, "down")], 2, undefined],
    ["a short wait is kept", [answers(429, {}, { "retry-after": "0" }), says("Hi")], 2, "stop"],
    [
      "a long wait is left to the next model",
      [answers(429, {}, { "retry-after": "30" }), says("Hi")],
      1,
      undefined,
    ],
    ["a bad request is not retried", [refuses(400, "no"), says("Hi")], 1, undefined],
  ])("%s", async (_, answerList, count, finish) => {
    const { baseURL, requests } = await serve(...answerList);
    expect((await collect(openaiModel({ model: "m", baseURL }))).finish).toBe(finish);
    expect(requests).toHaveLength(count);
  });
});

describe("ending early closes the socket", () => {
  test("leaving the loop", async () => {
    const { baseURL, requests } = await serve(hangs(delta({ content: "Hi" })));
    for await (const part of openaiModel({ model: "m", baseURL }).stream(HELLO)) {
      expect(part).toEqual({ type: "text", text: "Hi" });
      break;
    }
    await requests[0].closed;
  });

  test.each([
    ["before the headers", () => {}],
    ["C5 among comments", hangs()],
    ["in the text", hangs(delta({ content: "Hi" }))],
    [
      "in a JSON body",
      (response) => response.writeHead(200, { "content-type": "application/json" }).write("{"),
    ],
  ])("an abort %s, which throws its reason", async (_, answer) => {
    const { baseURL, requests } = await serve(answer);
    const controller = new AbortController();
    const result = collect(openaiModel({ model: "m", baseURL }), { signal: controller.signal });
    await vi.waitUntil(() => requests.length, { timeout: 10_000 });
    controller.abort(new Error("deadline"));
    expect((await result).error).toBe(controller.signal.reason);
    await requests[0].closed;
    expect(requests).toHaveLength(1);
  });
});
