import { once } from "node:events";
import { createServer } from "node:http";
import { memoryStore } from "@greenroom/agent";
import { createKnowledge } from "@greenroom/rag";
import { expect, onTestFinished, test, vi } from "vitest";
import { MIRA, startServer } from "../../test/rig.ts";

const DOCUMENTS = `${MIRA}/documents`;
const HANDBOOK = "# Returns\nBoots can be returned within 30 days.";

async function start({ urls, ...options } = {}) {
  const store = memoryStore();
  const knowledge = createKnowledge({ store, urls });
  const rig = await startServer({ store, knowledge, character: { knowledge }, ...options });
  const reaches = (status) =>
    vi.waitUntil(
      async () => (await rig.operator.get(DOCUMENTS)).documents.find((each) => each.status === status),
      10_000,
    );
  return { ...rig, knowledge, reaches };
}

const found = async (caller, room, query) =>
  (await caller.get(`${MIRA}/rooms/${room}/passages?query=${query}`)).passages.map(
    ({ documentId }) => documentId,
  );

test("a file is previewed, indexed, searched, scored and removed", async () => {
  const { operator, reaches } = await start();
  const { passages } = await operator.post(`${DOCUMENTS}/preview?name=a.md`, HANDBOOK);
  expect([passages[0].headings, (await operator.get(DOCUMENTS)).documents]).toEqual([["Returns"], []]);
  await operator.post(`${DOCUMENTS}?name=a.md`, HANDBOOK);
  await reaches("indexed");
  expect(await found(operator, "main", "boots")).toEqual(["a.md"]);
  const questions = "question,document\nReturn boots?,a.md\nzebra,a.md\n";
  expect(await operator.post(`${MIRA}/evaluations?name=q.csv`, questions)).toMatchObject({
    hitRate: 0.5,
    misses: [{ question: "zebra" }],
  });
  expect((await operator.post(`${DOCUMENTS}/a.md/retry`)).http).toBe(409);
  expect((await operator.delete(`${DOCUMENTS}/a.md`)).http).toBe(204);
  expect([await found(operator, "main", "boots"), (await operator.delete(`${DOCUMENTS}/a.md`)).http]).toEqual(
    [[], 404],
  );
});

test("a file that cannot be read, or is too large, is refused with its cause", async () => {
  const { operator, reaches, errors } = await start({ limits: { uploadBytes: 100 } });
  expect(await operator.post(`${DOCUMENTS}/preview?name=a.json`, "{")).toMatchObject({
    http: 422,
    error: { code: "corrupt_document" },
  });
  expect((await operator.post(`${DOCUMENTS}?name=a.txt`, "x".repeat(101))).http).toBe(413);
  await operator.post(`${DOCUMENTS}?name=a.json`, "{");
  expect([(await reaches("failed")).error.code, errors]).toEqual(["corrupt_document", []]);
});

test("a cancelled document is indexed by a retry", async () => {
  const { operator, knowledge, mira, reaches } = await start();
  const staged = await knowledge.stage({ name: "a.md", bytes: new TextEncoder().encode(HANDBOOK) });
  const job = await mira.jobs.start(knowledge.ingestJob, staged, { key: "a.md", dueAt: Date.now() + 60_000 });
  await mira.jobs.cancel(job.id);
  expect((await reaches("pending")).job.status).toBe("cancelled");
  await operator.post(`${DOCUMENTS}/a.md/retry`);
  expect((await reaches("indexed")).passages).toBe(1);
});

test("a page is imported under its address, unless that is private", async () => {
  const site = createServer((_, response) =>
    response.setHeader("content-type", "text/markdown").end(HANDBOOK),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => site.close());
  const url = `http://127.0.0.1:${site.address().port}/${"long/".repeat(80)}a.md`;
  expect((await (await start()).operator.post(`${DOCUMENTS}/import`, { url })).http).toBe(403);
  const { operator, reaches } = await start({ urls: { allow: ["127.0.0.1"] } });
  await operator.post(`${DOCUMENTS}/import`, { url });
  expect(await reaches("indexed")).toMatchObject({ id: url, url });
  expect((await operator.delete(`${DOCUMENTS}/${encodeURIComponent(url)}`)).http).toBe(204);
  await operator.post(`${DOCUMENTS}/import`, { url: `${url}?token=hush`, link: "https://example.com/a?b" });
  const signed = await reaches("indexed");
  expect([signed.url, signed.id]).toEqual(["https://example.com/a?b", expect.not.stringContaining("hush")]);
  expect((await operator.delete(`${DOCUMENTS}/${encodeURIComponent(signed.id)}`)).http).toBe(204);
});

test("a client searches what its room may read, and changes nothing", async () => {
  const { client, knowledge, mira } = await start();
  const [ann, bo] = [await client("Ann"), await client("Bo")];
  const { messageId } = await ann.say("main", "hello");
  const [room] = await mira.rooms.list();
  const origin = { characterId: mira.id, room, messageIds: [messageId] };
  await knowledge.add({ id: "diary", title: "Diary", text: "My boots pinch." }, { origin });
  expect(await found(ann, "main", "boots")).toHaveLength(1);
  expect([await found(bo, "main", "boots"), await found(bo, encodeURIComponent(room.id), "boots")]).toEqual([
    [],
    [],
  ]);
  expect([(await ann.get(DOCUMENTS)).http, (await ann.post(`${DOCUMENTS}?name=a.md`, "x")).http]).toEqual([
    403, 403,
  ]);
});

test("a server without a knowledge base says so", async () => {
  const { operator } = await startServer();
  expect(await operator.get(DOCUMENTS)).toMatchObject({
    http: 404,
    error: { hint: "Pass `knowledge` to createServer." },
  });
});
