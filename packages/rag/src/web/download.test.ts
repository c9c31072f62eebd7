import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { memoryStore } from "@greenroom/agent";
import { expect, test } from "vitest";
import { serve } from "../../test/doubles.mjs";
import { createKnowledge } from "../index.ts";
import { isPublic } from "./addresses.ts";

// Every name resolves to this test's own loopback servers, so that no fault could dial anything else.
const withUrls = (urls) =>
  createKnowledge({ store: memoryStore(), urls: { resolve: async () => ["127.0.0.1"], ...urls } });
const page = (_, response) =>
  response.writeHead(200, { "content-type": "text/html" }).end("<title>Hours</title><p>Open at nine.");
const redirectTo = (location) => (_, response) => response.writeHead(302, { location }).end();

test("addresses are classed without being dialled", () => {
  const closed = [
    "10.0.0.1",
    "172.16.0.1",
    "192.168.1.1",
    "169.254.0.1",
    "100.64.0.1",
    "0.0.0.0",
    "224.0.0.1",
    "198.18.0.1",
    "255.255.255.255",
  ];
  const closed6 = [
    "::",
    "::1",
    "fe80::1",
    "fc00::1",
    "fec0::1",
    "::ffff:10.0.0.1",
    "::a00:1",
    "64:ff9b::a00:1",
    "2002:a00:1::",
    "nonsense",
  ];
  expect([...closed, ...closed6].filter(isPublic)).toEqual([]);
  expect(["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"].every(isPublic)).toBe(true);
});

test.each(["127.0.0.1", "0x7f.0.0.1", "2130706433", "[::ffff:127.0.0.1]", "localhost", "docs.test"])(
  "%s is refused, directly and after a redirect",
  async (host) => {
    const inner = await serve(page);
    const target = `http://${host}:${inner.port}/`;
    const outer = await serve(redirectTo(target));
    const knowledge = withUrls({ allow: ["front.test"] });
    for (const url of [target, `http://front.test:${outer.port}/`]) {
      await expect(knowledge.addUrl({ url })).rejects.toMatchObject({ code: "not_allowed" });
    }
    expect([outer.requests.length, inner.requests.length]).toEqual([1, 0]);
  },
);

test.each(["DOCS.test", "127.0.0.1", "127.0.0.0/8"])(
  "the host may allow %s, and the checked address is the one dialled",
  async (entry) => {
    const { port, requests } = await serve((request, response) =>
      (request.url === "/old" ? redirectTo("/hours.pdf") : page)(request, response),
    );
    let lookups = 0;
    const knowledge = withUrls({ allow: [entry], resolve: async () => (++lookups ? ["127.0.0.1"] : []) });
    const url = `http://docs.test:${port}/old`;
    expect(await knowledge.addUrl({ url: `${url}#top` })).toMatchObject({
      id: url,
      title: "Hours",
      change: "added",
    });
    expect([lookups, requests[0].headers.host]).toEqual([2, `docs.test:${port}`]);
    expect(await knowledge.search("open")).toMatchObject([{ url, text: "Open at nine." }]);
    expect((await knowledge.addUrl({ url })).change).toBe("unchanged");
  },
);

test.each([
  [
    "a declared size",
    (_, response) => response.writeHead(200, { "content-length": 5_000 }).flushHeaders(),
    "too_large",
    /larger/,
  ],
  ["an endless body", (_, response) => response.write("x".repeat(5_000)), "too_large", /larger/],
  [
    "a body that unpacks hugely",
    (_, response) =>
      response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("x".repeat(100_000))),
    "too_large",
    /larger/,
  ],
  ["a stalled body", (_, response) => response.write("x"), "download_failed", /took over 1000 ms/],
  ["a loop", redirectTo("/"), "download_failed", /redirects/],
  ["a redirect to another scheme", redirectTo("data:text/plain,hi"), "not_allowed", /http/],
  [
    "an error page",
    (_, response) => response.writeHead(404).end("Sorry"),
    "download_failed",
    /\/ could not be imported: it answered 404/,
  ],
])("%s is refused", async (_, answer, code, message) => {
  const { url } = await serve(answer);
  const knowledge = withUrls({ allow: ["127.0.0.1"], maxBytes: 1_000, timeoutMs: 1_000 });
  await expect(knowledge.addUrl({ url: `${url}/?token=secret` })).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
  expect(await knowledge.list()).toEqual([]);
});

test("a resolver that hangs meets the deadline, and credentials and nonsense are refused", async () => {
  const { url } = await serve(page);
  const knowledge = withUrls({ allow: ["127.0.0.1"], resolve: () => new Promise(() => {}), timeoutMs: 50 });
  await expect(knowledge.download({ url: "http://slow.test/" })).rejects.toThrow(/took over/);
  await expect(knowledge.download({ url: url.replace("//", "//ann:secret@") })).rejects.toThrow(/password/);
  await expect(knowledge.download({ url: "hours" })).rejects.toMatchObject({ code: "invalid_input" });
});

test("a query is sent and never kept, and still tells pages apart", async () => {
  const { url, requests } = await serve(page);
  const store = memoryStore();
  const knowledge = createKnowledge({ store, urls: { allow: ["127.0.0.1"] } });
  const changes = [];
  for (const number of [1, 2, 1])
    changes.push((await knowledge.addUrl({ url: `${url}/p?n=${number}&token=hush` })).change);
  expect([changes, requests[0].url]).toEqual([["added", "added", "unchanged"], "/p?n=1&token=hush"]);
  expect(await knowledge.search("open")).toMatchObject([{ url: `${url}/p` }]);
  expect(JSON.stringify(store.snapshot())).not.toContain("hush");
});

test("a `link` is cited in place of the address, and documents may share one", async () => {
  const { url } = await serve(page);
  const knowledge = withUrls({ allow: ["127.0.0.1"] });
  const link = "https://example.com/docs?page=7";
  await knowledge.addUrl({ url: `${url}/hush/a`, link });
  await knowledge.addUrl({ url: `${url}/hush/b`, link });
  const listed = await knowledge.list();
  expect(listed).toMatchObject([{ url: link }, { url: link }]);
  expect(JSON.stringify(listed)).not.toContain("hush");
  expect((await knowledge.addUrl({ id: "hours", url: `${url}/?token=hush` })).id).toBe("hours");
});

test.each([
  "1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/export",
  "9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d",
  "bot7:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw/notes",
])("a path with the key %s is neither stored nor cited", async (path) => {
  const { url } = await serve((_, response) => response.end("We open at nine."));
  const store = memoryStore();
  const knowledge = createKnowledge({ store, urls: { allow: ["127.0.0.1"] } });
  for (const _ of [1, 2]) await knowledge.addUrl({ url: `${url}/d/${path}` });
  expect((await knowledge.list()).map((each) => each.url)).toEqual([undefined]);
  expect(JSON.stringify(store.snapshot())).not.toContain(path.slice(5, 20));
});

test.each([
  "release-notes-2024-10-for-h2o-v3",
  "Annual_Report_Q3_FY2024.txt",
  "wiki/%E9%80%80%E8%B4%A7%E6%94%BF%E7%AD%96",
])("an ordinary path such as %s is cited", async (path) => {
  const { url } = await serve(page);
  const knowledge = withUrls({ allow: ["127.0.0.1"] });
  await knowledge.addUrl({ url: `${url}/${path}` });
  expect(await knowledge.list()).toMatchObject([{ url: `${url}/${path}` }]);
});

test("a download leaves the program's own dispatcher, such as a proxy, in place", async () => {
  const { url } = await serve(page);
  // This is how Node 22.19 and undici 6 set one. undici 8 looks under another name.
  const script = `
    const [key, own] = [Symbol.for("undici.globalDispatcher.1"), { dispatch() {} }];
    globalThis[key] = own;
    const { download } = await import("${import.meta.resolve("./download.ts")}");
    await download({ url: "${url}" }, { allow: ["127.0.0.1"] });
    console.log(globalThis[key] === own);`;
  const flags = ["--conditions=greenroom-source", "--input-type=module"];
  expect((await promisify(execFile)(process.execPath, [...flags, "-e", script])).stdout).toBe("true\n");
});

const GBK = Buffer.from("c4e3bac3", "hex");

test.each([
  ["text/plain; charset=gbk", GBK, "你好"],
  ['text/plain;Charset="ISO-2022-JP"', Buffer.from("\x1b$B$3$s\x1b(B"), "こん"],
  ["text/html; charset=windows-1252", Buffer.from("<p>Café René", "latin1"), "Café René"],
  ["text/html; charset=gbk", Buffer.concat([Buffer.from("<meta charset=big5>"), GBK]), "你好"],
  ["text/plain; charset=gbk", Buffer.from("\ufeff你好"), "你好"],
  ["text/plain; charset=ISO-8859-1", Buffer.from("Café"), "Café"],
  ["text/html; charset=ISO-8859-1", Buffer.concat([Buffer.from("<meta charset=gbk>"), GBK]), "你好"],
  ["text/plain; charset=utf-8", Buffer.from("It\x92s", "latin1"), "It’s"],
  ["text/plain; charset=binary", Buffer.from("Café"), "Café"],
  ["text/plain; charset=big5", GBK, "你好", "gbk"],
])("case %#, served as %s, is read right", async (type, bytes, text, encoding = undefined) => {
  const { url } = await serve((_, response) => response.writeHead(200, { "content-type": type }).end(bytes));
  const knowledge = withUrls({ allow: ["127.0.0.1"] });
  await knowledge.addUrl({ url, encoding });
  expect(await knowledge.search(text)).toMatchObject([{ text }]);
});
