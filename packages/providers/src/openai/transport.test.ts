import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { brotliCompressSync, createGzip, deflateSync, gzipSync } from "node:zlib";
import { Agent, getGlobalDispatcher, interceptors, MockAgent, ProxyAgent, setGlobalDispatcher } from "undici";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { collect, HELLO } from "../testing/collect.ts";
import { answers, delta, hangs, says, serve, sse, startStream, streams } from "../testing/loopback.ts";
import { openaiModel } from "./index.ts";

const HI = sse(delta({ content: "Hi" }, "stop"), "[DONE]");
const encoded = (response, encoding) =>
  response.writeHead(200, { "content-type": "text/event-stream", "content-encoding": encoding });

describe.each([
  ["Node's dispatcher", {}],
  ["fetch", { fetch: (url, init) => fetch(url, init) }],
])("through %s", (_, options) => {
  async function setUp(...answerList) {
    const service = await serve(...answerList);
    return {
      ...service,
      model: openaiModel({ model: "m", baseURL: service.baseURL, retries: 0, ...options }),
    };
  }
  const run = async (answer) => collect((await setUp(answer)).model);

  test("deltas that arrive together make one part of each kind", async () => {
    const fields = [{ reasoning: "a" }, { reasoning: "b" }, { content: "c" }, { content: "d" }];
    const { parts } = await run(streams(...fields.map((each) => delta(each)), delta({}, "stop")));
    expect(parts.slice(0, 2)).toEqual([
      { type: "reasoning", text: "ab" },
      { type: "text", text: "cd" },
    ]);
  });

  test("a character that is cut between two reads stays whole", async () => {
    const bytes = Buffer.from(sse(delta({ content: "a" }), delta({ content: "🍵" }, "stop")));
    const cut = bytes.indexOf("🍵") + 2;
    const firstPart = Promise.withResolvers();
    const { model } = await setUp(async (response) => {
      startStream(response).write(bytes.subarray(0, cut));
      await firstPart.promise;
      response.end(bytes.subarray(cut));
    });
    const texts = [];
    for await (const part of model.stream(HELLO)) {
      firstPart.resolve();
      if (part.type === "text") texts.push(part.text);
    }
    expect(texts).toEqual(["a", "🍵"]);
  });

  test.each([
    ["a byte order mark", `\ufeff${HI}`],
    ["no blank line at the end", sse(delta({ content: "Hi" }, "stop")).trimEnd()],
    ["an empty event", `data:\n\n${HI}`],
    ["anything after [DONE]", `${HI}data: {oops\n\n`],
  ])("a stream with %s is read", async (_, body) =>
    expect(await run((response) => startStream(response).end(body))).toMatchObject({
      text: "Hi",
      finish: "stop",
    }),
  );

  test("a stream that ends in the middle of an event broke off, unless its reply was whole", async () => {
    const endsAfter = (before) => run((response) => startStream(response).end(`${before}data: {"cho`));
    expect((await endsAfter("")).error).toMatchObject({
      reason: "service_cut_off",
      fault: { kind: "transient" },
    });
    expect(await endsAfter(sse(delta({ content: "Hi" }, "stop")))).toMatchObject({
      text: "Hi",
      finish: "stop",
    });
  });

  test("an event named error is one", async () => {
    const { error } = await run((response) =>
      startStream(response).end('event: error\ndata: {"message":"busy"}\n\n'),
    );
    expect(error.message).toMatch(/: busy$/);
  });

  test("a refusal keeps its status, its words and its wait", async () => {
    const { error } = await run(answers(429, { detail: "Slow down" }, { "Retry-After": "30" }));
    expect(error).toMatchObject({
      message: expect.stringMatching(/\(429\): Slow down/),
      fault: { kind: "transient", retryAfterMs: 30_000 },
    });
  });

  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
  ])("%s is decompressed", async (encoding, compress) =>
    expect((await run((response) => encoded(response, encoding).end(compress(HI)))).text).toBe("Hi"),
  );

  test("a compressed stream is read as it comes", async () => {
    const { model, requests } = await setUp((response) => {
      const gzip = createGzip();
      gzip.pipe(encoded(response, "gzip"));
      gzip.write(sse(delta({ content: "Hi" })));
      gzip.flush();
    });
    for await (const part of model.stream(HELLO)) {
      expect(part).toEqual({ type: "text", text: "Hi" });
      break;
    }
    await requests[0].closed;
  });

  test("a whole reply is read though its gzip trailer is missing", async () => {
    const body = gzipSync(sse(delta({ content: "Hi" }, "stop"))).subarray(0, -8);
    expect(await run((response) => encoded(response, "gzip").end(body))).toMatchObject({ finish: "stop" });
  });

  test("a body that is not compressed as it claims is an error", async () =>
    expect((await run((response) => encoded(response, "gzip").end(HI))).error.message).toMatch(/broke off/));

  test.each([
    ["in chunks", (response, body) => startStream(response).end(body)],
    ["gzipped", (response, body) => encoded(response, "gzip").end(gzipSync(body, { level: 0 }))],
    [
      "ended by closing",
      (response, body) => response.socket.end(`HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n${body}`),
    ],
  ])("a reader that falls behind a long reply, %s, still gets all of it", async (_, send) => {
    const events = Array(2_000).fill(delta({ content: "x".repeat(500) }));
    const { model } = await setUp((response) => send(response, sse(...events, delta({}, "stop"))));
    let length = 0;
    for await (const part of model.stream(HELLO)) {
      length += part.text?.length ?? 0;
      await new Promise(setImmediate);
    }
    expect(length).toBe(1_000_000);
  });

  test("[DONE] ends the reply, and then the connection, of a service that keeps it open", async () => {
    const { model, requests } = await setUp(hangs(delta({ content: "Hi" }, "stop"), "[DONE]"));
    expect((await collect(model)).finish).toBe("stop");
    await requests[0].closed;
  });
});

test("a fetch whose bodies are Node's streams, as node-fetch's are, is read", async () => {
  const { baseURL } = await serve(says("Hi"));
  async function nodeFetch(url, init) {
    const response = await fetch(url, init);
    return Object.defineProperty(response, "body", { value: Readable.fromWeb(response.body) });
  }
  expect((await collect(openaiModel({ model: "m", baseURL, fetch: nodeFetch }))).text).toBe("Hi");
});

describe("on Node", () => {
  function useDispatcher(dispatcher) {
    const before = getGlobalDispatcher();
    setGlobalDispatcher(dispatcher);
    onTestFinished(() => {
      setGlobalDispatcher(before);
      return dispatcher.close();
    });
  }

  test("a request skips fetch, and has the usual headers or the user's in their place", async () => {
    const { baseURL, requests } = await serve(says("Hi"));
    await collect(
      openaiModel({ model: "m", baseURL, apiKey: "k", headers: { Accept: "text/event-stream" } }),
    );
    expect(requests[0].headers).toMatchObject({
      accept: "text/event-stream",
      authorization: "Bearer k",
      "content-type": "application/json",
      "user-agent": "node",
    });
    // Only fetch sends this one.
    expect(requests[0].headers).not.toHaveProperty("sec-fetch-mode");
  });

  test("a body that ends after its [DONE] leaves the connection for the next request", async () => {
    useDispatcher(new Agent({ connections: 1 }));
    const responses = [];
    const ports = new Set();
    const { baseURL } = await serve((response) => {
      responses.push(response);
      ports.add(response.socket.remotePort);
      startStream(response).write(HI);
    });
    const model = openaiModel({ model: "m", baseURL });
    for (const at of [0, 1]) {
      expect((await collect(model)).finish).toBe("stop");
      responses[at].end();
    }
    expect(ports.size).toBe(1);
  });

  test("a kept connection that the service drops is retried", async () => {
    const { baseURL } = await serve(says("One"), (response) => response.destroy(), says("Two"));
    const model = openaiModel({ model: "m", baseURL });
    expect([(await collect(model)).text, (await collect(model)).text]).toEqual(["One", "Two"]);
  });

  test("a request that is aborted while it waits for a connection is never sent", async () => {
    useDispatcher(new Agent({ connections: 1 }));
    const { baseURL, requests } = await serve(hangs(delta({ content: "Hi" })), says("Last"));
    const model = openaiModel({ model: "m", baseURL });
    const first = model.stream(HELLO)[Symbol.asyncIterator]();
    await first.next();
    const controller = new AbortController();
    const waiting = collect(model, { signal: controller.signal });
    setImmediate(() => controller.abort());
    expect((await waiting).error).toBe(controller.signal.reason);
    await first.return();
    expect((await collect(model)).text).toBe("Last");
    expect(requests).toHaveLength(2);
  });

  test("a proxy that was set as the global dispatcher is used", async () => {
    const { baseURL, requests } = await serve(says("Direct"));
    const asked = [];
    const proxy = createServer((request, response) => {
      asked.push(request.url);
      startStream(response).end(HI);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    useDispatcher(new ProxyAgent({ uri: `http://127.0.0.1:${proxy.address().port}`, proxyTunnel: false }));
    expect((await collect(openaiModel({ model: "m", baseURL }))).text).toBe("Hi");
    expect([asked, requests]).toEqual([[`${baseURL}/chat/completions`], []]);
  });

  test("a redirect is not followed, even by a dispatcher that follows others", async () => {
    useDispatcher(new Agent().compose(interceptors.redirect({ maxRedirections: 3 })));
    const other = await serve(says("Hi"));
    const { baseURL } = await serve(answers(307, "", { location: other.baseURL }));
    expect((await collect(openaiModel({ model: "m", baseURL }))).error.message).toMatch(/redirect/);
    expect(other.requests).toEqual([]);
  });

  test("undici's MockAgent answers", async () => {
    const { baseURL } = await serve(says("Real"));
    const mock = new MockAgent();
    const asked = { path: "/v1/chat/completions", method: "POST", body: /Hello there/ };
    mock.get(new URL(baseURL).origin).intercept(asked).reply(200, HI);
    useDispatcher(mock);
    expect((await collect(openaiModel({ model: "m", baseURL }))).text).toBe("Hi");
  });

  test("a wrapper of the global fetch that shows the original's source, as tracers do, is called", async () => {
    const { baseURL } = await serve(says("Real"));
    const source = String(fetch);
    vi.stubGlobal(
      "fetch",
      Object.assign(async () => new Response(HI), { toString: () => source }),
    );
    onTestFinished(() => void vi.unstubAllGlobals());
    expect((await collect(openaiModel({ model: "m", baseURL }))).text).toBe("Hi");
  });

  test("a replacement of the global fetch is called, even one made later", async () => {
    const { baseURL } = await serve(says("Real"));
    const model = openaiModel({ model: "m", baseURL });
    expect((await collect(model)).text).toBe("Real");
    vi.stubGlobal("fetch", async () => new Response(HI));
    onTestFinished(() => void vi.unstubAllGlobals());
    expect((await collect(model)).text).toBe("Hi");
  });
});
