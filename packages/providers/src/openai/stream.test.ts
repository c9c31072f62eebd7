import { describe, expect, test } from "vitest";
import { collect } from "../testing/collect.ts";
import { answers, delta, serve, sse, startStream, streams } from "../testing/loopback.ts";
import { openaiModel } from "./index.ts";

const call = (fields, fn) => delta({ tool_calls: [{ ...fields, function: fn }] });
const run = async (answer) =>
  collect(openaiModel({ model: "m", baseURL: (await serve(answer)).baseURL, retries: 0 }));

/** Serves `body` cut in two at every byte. The second half waits until the client has read the first. */
async function atEveryCut(body, check) {
  const bytes = Buffer.from(body);
  let cut = 0;
  let sendRest = () => {};
  const { baseURL } = await serve((response) => {
    startStream(response).write(bytes.subarray(0, cut));
    sendRest = () => response.writableEnded || response.end(bytes.subarray(cut));
  });
  let firstRead = 0;
  const watched = async (url, init) => {
    const response = await fetch(url, init);
    const watch = new TransformStream({
      transform(chunk, controller) {
        firstRead ||= chunk.length;
        controller.enqueue(chunk);
        sendRest();
      },
    });
    return new Response(response.body.pipeThrough(watch), response);
  };
  const model = openaiModel({ model: "m", baseURL, fetch: watched, retries: 0 });
  for (cut = 1; cut < bytes.length; cut++) {
    firstRead = 0;
    check(await collect(model));
    expect(firstRead).toBe(cut);
  }
}

describe("cut at every byte", () => {
  test("C1 reasoning stays apart from the text and comes out as one opaque part", () =>
    atEveryCut(
      sse(
        delta({ reasoning_content: "需要" }),
        delta({ reasoning_content: "🕰" }),
        delta({ content: "好é" }, "stop"),
      ),
      (result) =>
        expect(result).toMatchObject({
          text: "好é",
          reasoning: "需要🕰",
          opaque: [{ data: { reasoning_content: "需要🕰" } }],
        }),
    ));

  test("C3 calls with no index and an empty id stay whole and apart", () => {
    const extra_content = { google: { thought_signature: "c2ln" } };
    const body = sse(
      call({ id: "a", extra_content }, { name: "search", arguments: '{"q":' }),
      call({}, { arguments: '"tea"}' }),
      call({ id: "" }, { name: "search", arguments: '{"q":' }),
      call({ id: "" }, { arguments: '"茶"}' }),
      delta({}, "stop"),
    );
    return atEveryCut(body, (result) =>
      expect(result).toMatchObject({
        calls: [
          { id: "a", name: "search", input: { q: "tea" } },
          { id: expect.stringMatching(/^[a-z\d]{9}$/), name: "search", input: { q: "茶" } },
        ],
        opaque: [{ data: { calls: { a: extra_content } } }],
        finish: "tool-calls",
      }),
    );
  });

  test("C4 empty choices", () =>
    atEveryCut(
      sse(
        { choices: [] },
        delta({ content: "你好" }),
        { choices: [], usage: { prompt_tokens: 9, completion_tokens: 1 } },
        "[DONE]",
      ),
      (result) => expect(result).toMatchObject({ text: "你好", usage: [[9, 1, 0]], finish: "stop" }),
    ));

  test.each(["\n", "\r\n"])("C5 comments, with %j line ends", (end) => {
    const events = [delta({ content: "🍵" }), delta({ content: "!" }, "stop"), "[DONE]"];
    const body = events.map((event) => `: still working\n\n${sse(event)}`).join("");
    return atEveryCut(body.replaceAll("\n", end), (result) =>
      expect(result).toMatchObject({ text: "🍵!", finish: "stop" }),
    );
  });

  test.each(["", "The answer 是"])("C6 an error inside HTTP 200, after %j", (text) =>
    atEveryCut(
      sse(
        delta({ content: text }),
        call({ id: "a" }, { name: "search", arguments: "{}" }),
        { choices: [], error: { code: 502, message: "busy" } },
        "[DONE]",
      ),
      (result) =>
        expect(result).toMatchObject({
          text,
          calls: [],
          finish: undefined,
          error: { code: "provider_error", message: expect.stringContaining("(502): busy") },
        }),
    ),
  );
});

describe("tool calls", () => {
  const [a, b] = ['{"q":"a"}', '{"q":"b"}'];
  const name = "search";
  test.each(
    Object.entries({
      "interleaved by index": [
        [
          { index: 0, id: "1" },
          { name, arguments: '{"q":' },
        ],
        [
          { index: 1, id: "2" },
          { name, arguments: '{"q":' },
        ],
        [{ index: 0 }, { arguments: '"a"}' }],
        [{ index: 1 }, { arguments: '"b"}' }],
      ],
      "interleaved by id": [
        [{ id: "1" }, { name, arguments: '{"q":' }],
        [{ id: "2" }, { name, arguments: '{"q":' }],
        [{ id: "1" }, { arguments: '"a"}' }],
        [{ id: "2" }, { arguments: '"b"}' }],
      ],
      "one index and no ids": [
        [
          { index: 0, id: "" },
          { name, arguments: a },
        ],
        [
          { index: 0, id: "" },
          { name, arguments: b },
        ],
      ],
      "one id for both": [
        [
          { index: 0, id: "1" },
          { name, arguments: a },
        ],
        [
          { index: 1, id: "1" },
          { name, arguments: b },
        ],
      ],
      "a fresh id on each fragment": [
        [
          { index: 0, id: "1" },
          { name, arguments: '{"q":' },
        ],
        [{ index: 0, id: "2" }, { arguments: '"a"}' }],
        [{ index: 0, id: "3" }, { arguments: "" }],
        [
          { index: 1, id: "4" },
          { name, arguments: b },
        ],
      ],
      "repeated and late names": [
        [
          { index: 0, id: "1" },
          { name, arguments: '{"q":' },
        ],
        [{ index: 0 }, { name, arguments: '"a"}' }],
        [{ index: 0 }, { name, arguments: "" }],
        [{ index: 1, id: "2" }, { arguments: b }],
        [{ index: 1 }, { name }],
      ],
      "arguments as objects": [
        [{}, { name, arguments: { q: "a" } }],
        [{}, { name, arguments: { q: "b" } }],
      ],
    }),
  )("%s", async (_, deltas) => {
    const { calls } = await run(
      streams(...deltas.map(([fields, fn]) => call(fields, fn)), delta({}, "tool_calls")),
    );
    expect(calls).toMatchObject([
      { name, input: { q: "a" } },
      { name, input: { q: "b" } },
    ]);
    expect(new Set(["", ...calls.map(({ id }) => id)]).size).toBe(3);
  });

  test("absent arguments are an empty object, and broken ones the raw string", async () => {
    const events = [
      call({ index: 0 }, { name }),
      call({ index: 1 }, { name, arguments: "{q:" }),
      delta({}, "tool_calls"),
    ];
    expect((await run(streams(...events))).calls).toMatchObject([{ input: {} }, { input: "{q:" }]);
  });

  test("the token limit drops the call that it cut", async () => {
    const events = [
      call({ index: 0 }, { name, arguments: a }),
      call({ index: 1 }, { name }),
      delta({}, "length"),
    ];
    expect(await run(streams(...events))).toMatchObject({ calls: [{ input: { q: "a" } }], finish: "length" });
  });

  const half = call({ id: "1" }, { name, arguments: '{"q":' });
  test.each(
    Object.entries({
      "just stops": streams(call({ id: "1" }, { name, arguments: a })),
      "says [DONE] with no finish reason": streams(half, "[DONE]"),
      "sends usage after half a call": streams(half, { choices: [], usage: { completion_tokens: 3 } }),
      "loses its socket": (response) => startStream(response).write(sse(half), () => response.destroy()),
      "finishes for want of resources": streams(half, delta({}, "insufficient_system_resource")),
      "has an error in its choice": streams(half, {
        choices: [{ error: { message: "down" }, finish_reason: "stop" }],
      }),
      "is not JSON": streams(half, "{oops"),
    }),
  )("a stream that %s is an error with no call", async (_, answer) => {
    const { parts, error } = await run(answer);
    expect(error).toMatchObject({ code: "provider_error" });
    expect(parts).toEqual([{ type: "tool-call-start" }]);
  });
});

describe("dialects", () => {
  test("one JSON body in place of a stream", async () => {
    const tool_calls = ["1", "2"].map((id) => ({ id, function: { name: "search", arguments: "{}" } }));
    const choices = [{ message: { content: "Hi", reasoning: "hm", tool_calls } }];
    expect(
      await run(answers(200, { choices, usage: { prompt_tokens: 4, completion_tokens: 2 } })),
    ).toMatchObject({
      text: "Hi",
      reasoning: "hm",
      calls: [{ id: "1" }, { id: "2" }],
      usage: [[4, 2, 0]],
      finish: "tool-calls",
    });
  });

  test("a stream labelled as JSON", async () => {
    expect(await run(answers(200, sse(delta({ content: "Hi" }, "stop"))))).toMatchObject({
      text: "Hi",
      finish: "stop",
    });
  });

  const usage = { prompt_tokens: 9, completion_tokens: 2 };
  test.each([
    { usage: { ...usage, prompt_tokens_details: { cached_tokens: 7 } } },
    { usage: { ...usage, prompt_tokens_details: null, prompt_cache_hit_tokens: 7 } },
    { usage: { ...usage, num_cached_tokens: 7 } },
    { usage: { ...usage, cache_read_input_tokens: 7 } },
    { usage, timings: { cache_n: 7 } },
    { choices: [{ delta: {}, usage: { ...usage, cached_tokens: 7 } }] },
    { x_groq: { usage: { ...usage, prompt_tokens_details: { cached_tokens: 7 } } } },
  ])("usage is counted once, from %j", async (last) => {
    const running = {
      ...delta({ content: "Hi" }, "stop"),
      usage: { prompt_tokens: 9, completion_tokens: 1 },
    };
    expect((await run(streams(running, last))).usage).toEqual([[9, 2, 7]]);
  });

  test.each([
    ["content_filter", "content-filter"],
    ["model_length", "length"],
    ["eos", "stop"],
    ["tool_calls", "stop"],
  ])("finish reason %s with no call is %s", async (given, finish) =>
    expect(await run(streams(delta({ content: "Hi" }, given)))).toMatchObject({ finish }),
  );
});
