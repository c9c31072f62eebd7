import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { serve } from "../../test/doubles.mjs";
import { searxngSearch, tavilySearch } from "../index.ts";

const results = [
  { url: "javascript:void 0", title: "Odd", content: "x" },
  { url: "https://tea.test/a", title: "Tea", content: "Brew for three minutes." },
  { url: "https://tea.test/b", title: "More", content: "Or four." },
];
const first = [{ url: "https://tea.test/a", title: "Tea", text: "Brew for three minutes." }];
const answering = (status, body) =>
  serve((_, response) => response.writeHead(status).end(JSON.stringify(body)));

test("SearXNG gets the query as plain words", async () => {
  const { url, requests } = await answering(200, { results });
  expect(
    await searxngSearch({ baseURL: `${url}/searx/`, language: "en" }).search("!!g tea & milk", { limit: 1 }),
  ).toEqual(first);
  expect(requests[0].url).toBe("/searx/search?q=g+tea+%26+milk&format=json&language=en");
});

test("Tavily gets a bearer key and a JSON body", async () => {
  let body = {};
  const { url, requests } = await serve(async (request, response) => {
    body = await json(request);
    response.end(JSON.stringify({ results }));
  });
  expect(await tavilySearch({ baseURL: url, apiKey: "k" }).search("tea", { limit: 1 })).toEqual(first);
  expect([requests[0].url, requests[0].headers.authorization, body]).toEqual([
    "/search",
    "Bearer k",
    { query: "tea", max_results: 1 },
  ]);
});

test("a failure is never taken for no results", async () => {
  const searx = async (...answer) =>
    searxngSearch({ baseURL: (await answering(...answer)).url }).search("tea");
  await expect(searx(403, "")).rejects.toMatchObject({
    code: "provider_error",
    hint: expect.stringContaining("search.formats"),
  });
  await expect(searx(200, { results: [], unresponsive_engines: [["a", "timeout"]] })).rejects.toThrow(
    /did not respond/,
  );
  await expect(searx(200, {})).rejects.toThrow(/no list/);
  expect(await searx(200, { results: [] })).toEqual([]);
  const tavily = tavilySearch({
    baseURL: (await answering(401, { detail: { error: "bad key k-secret" } })).url,
    apiKey: "k-secret",
  });
  await expect(tavily.search("tea")).rejects.toMatchObject({
    message: "Tavily failed: it answered 401.",
    hint: "Check its `apiKey`.",
  });
});
