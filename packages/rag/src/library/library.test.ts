import { createJobRunner, memoryStore } from "@greenroom/agent";
import { manualClock } from "@greenroom/agent/testing";
import { leaveTombstone, readerKeys } from "@greenroom/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { longText, topicEmbedder } from "../../test/doubles.mjs";
import { file } from "../../test/files.mjs";
import { createKnowledge } from "../index.ts";

const room = { id: "dm", kind: "direct" };
const origin = { characterId: "mira", room, messageIds: ["m1", "m2"] };
const audience = readerKeys("mira", room);

function setUp(options = {}) {
  const [store, clock] = [memoryStore(), manualClock()];
  const knowledge = createKnowledge({ store, clock, ...options });
  const jobs = createJobRunner({
    store,
    clock,
    namespace: "host",
    jobs: knowledge.jobs,
    background: "manual",
  });
  onTestFinished(() => jobs.close());
  return { store, clock, knowledge, jobs, stored: () => JSON.stringify(store.snapshot()) };
}

/** Nothing of any revision: no passage, term, vector, file or record. */
const REVISION = /"[0-9a-f]{20}["\\.]|knowledge-[0-9a-f]{20}/;

/** An embedder that calls `act` once, when it is given a text with `word`. */
function acting(word, act) {
  const inner = topicEmbedder("e", [/old/, /new/]);
  let isArmed = true;
  async function embed(texts) {
    if (isArmed && texts.some((text) => text.includes(word))) {
      isArmed = false;
      await act();
    }
    return inner.embed(texts);
  }
  return { id: "e", embed };
}

describe("adding", () => {
  test("the same file twice changes nothing, and removing it leaves nothing", async () => {
    const { knowledge, stored } = setUp({ embedder: topicEmbedder("e", [/tea/]) });
    const prices = file("prices.csv", "item,price\ntea,3");
    expect(await knowledge.addFile(prices)).toMatchObject({
      id: "prices.csv",
      change: "added",
      tables: [{ rowCount: 1 }],
    });
    const before = stored();
    expect(before).toMatch(REVISION);
    expect((await knowledge.addFile(prices)).change).toBe("unchanged");
    expect(stored()).toBe(before);
    expect([await knowledge.remove("prices.csv"), await knowledge.remove("prices.csv")]).toEqual([
      true,
      false,
    ]);
    expect(stored()).not.toMatch(REVISION);
  });

  test.each([1, 300])(
    "while %i passages are replaced, every search sees one whole version",
    async (count) => {
      const { knowledge, stored } = setUp();
      await knowledge.add({ id: "a", text: longText("tea old", count) });
      let isDone = false;
      const replacing = knowledge.add({ id: "a", text: longText("tea new", count) }).finally(() => {
        isDone = true;
      });
      const seen = new Set();
      for (let isLast = false; !isLast; await new Promise(setImmediate)) {
        isLast = isDone;
        seen.add((await knowledge.search("tea")).map(({ text }) => text.slice(4, 7)).join());
      }
      expect([...seen]).toEqual(["old", "new"].map((word) => Array(Math.min(count, 4)).fill(word).join()));
      expect((await replacing).change).toBe("replaced");
      expect(stored()).not.toContain("tea old");
    },
  );

  test("a replacement between a search's two reads does not hide the document", async () => {
    const { store, knowledge } = setUp();
    await knowledge.add({ id: "a", text: "tea old" });
    async function search(...given) {
      const matches = await store.text.search(...given);
      await knowledge.add({ id: "a", text: "tea new" });
      return matches;
    }
    expect(await createKnowledge({ store: { ...store, text: { search } } }).search("tea")).toMatchObject([
      { text: "tea new" },
    ]);
  });

  test("a search that ranked half a document while it was being written does not give that half", async () => {
    const [halfway, resumed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const embedder = acting("shelf 99", () => {
      halfway.resolve();
      return resumed.promise;
    });
    const { store, clock, knowledge } = setUp({ embedder });
    const text = Array.from({ length: 100 }, (_, at) => `# Part\nTea on shelf ${at}.`).join("\n");
    const adding = knowledge.add({ id: "a", text });
    await halfway.promise;
    const rank = store.text.search.bind(store.text);
    let rankings = 0;
    vi.spyOn(store.text, "search").mockImplementation(async (...given) => {
      const ranked = await rank(...given);
      if (++rankings === 2) await Promise.all([resumed.resolve(), adding]);
      return ranked;
    });
    expect(await createKnowledge({ store, clock }).search("tea", { limit: 200 })).toHaveLength(100);
  });

  test("racing versions leave one, whole", async () => {
    const { knowledge, stored } = setUp();
    await Promise.all(
      ["one", "two", "six"].map((word) => knowledge.add({ id: "a", text: longText(`tea ${word}`, 70) })),
    );
    expect(new Set(stored().match(/tea (?:one|two|six)/g)).size).toBe(1);
    expect(await knowledge.search("tea", { limit: 100 })).toHaveLength(70);
  });

  test("a failure half way keeps the old version and nothing of the new", async () => {
    const { knowledge, stored } = setUp({
      embedder: acting("new n100 ", () => Promise.reject(new Error("down"))),
    });
    await knowledge.add({ id: "a", text: "tea old" });
    await expect(knowledge.add({ id: "a", text: longText("tea new", 200) })).rejects.toThrow("down");
    await expect(knowledge.addFile(file("a", "%PDF-1.4 broken"))).rejects.toMatchObject({
      code: "corrupt_document",
    });
    await expect(knowledge.add({ id: "a", text: " " })).rejects.toMatchObject({ code: "empty_document" });
    expect(await knowledge.search("tea")).toMatchObject([{ text: "tea old" }]);
    expect(stored()).not.toContain("tea new");
  });

  test("removing a document while it is being added stops it", async () => {
    const { knowledge, stored } = setUp({ embedder: acting("n100 ", () => knowledge.remove("a")) });
    await expect(knowledge.add({ id: "a", text: longText("tea", 200) })).rejects.toMatchObject({
      code: "conflict",
    });
    expect(stored()).not.toMatch(REVISION);
  });

  test("what a crash left is never found, and is cleared up later", async () => {
    const stuck = Promise.withResolvers();
    const { store, clock, knowledge, stored } = setUp({
      embedder: acting("n100 ", () => new Promise(stuck.resolve)),
    });
    knowledge.add({ id: "a", text: longText("tea", 200) });
    await stuck.promise;
    const next = createKnowledge({ store, clock });
    expect(await next.search("tea")).toEqual([]);
    expect(stored()).toContain("tea n0");
    clock.skip(3_600_000);
    await next.search("tea");
    expect(stored()).not.toMatch(REVISION);
  });

  test("a preview stores nothing", async () => {
    const { knowledge, stored } = setUp();
    const before = stored();
    expect(await knowledge.preview(file("a.md", longText("tea", 9)))).toMatchObject({
      format: "markdown",
      encoding: "utf-8",
      passages: { length: 5 },
    });
    expect(stored()).toBe(before);
  });
});

describe("a room's documents", () => {
  test("cannot replace the host's, each other's by name, or another room's", async () => {
    const { knowledge } = setUp();
    await knowledge.add({ id: "a.txt", text: "host" });
    const first = await knowledge.addFile(file("a.txt", "first", { id: "a.txt" }), { origin });
    await knowledge.addFile(file("a.txt", "second"), { origin });
    await knowledge.add(
      { id: first.id, text: "third" },
      { origin: { ...origin, room: { ...room, id: "other" } } },
    );
    const counts = await Promise.all(
      [undefined, audience, "all"].map(async (audience) => (await knowledge.list({ audience })).length),
    );
    expect(counts).toEqual([1, 3, 4]);
    expect(await knowledge.get(first.id)).toBeUndefined();
    expect((await knowledge.add({ id: first.id, text: "fourth" }, { origin })).change).toBe("replaced");
  });

  test("are erased with any of their messages, indexed or still waiting, for that character alone", async () => {
    const { knowledge, jobs, stored } = setUp();
    await knowledge.addFile(file("a.csv", "gift,price\nkayak,9"), { origin });
    await knowledge.ingest(jobs, file("b.txt", "kayak"), { origin });
    await knowledge.erase([{ roomId: "dm", messageId: "m2" }], "bob");
    expect(await knowledge.list({ audience })).toHaveLength(2);
    await knowledge.erase([{ roomId: "dm", messageId: "m2" }], "mira");
    await jobs.runDue();
    expect(stored()).not.toMatch(/kayak|a\.csv|b\.txt|knowledge-[0-9a-f]{20}/);
  });

  test("do not appear if the room had an erasure meanwhile", async () => {
    const { store, knowledge, stored } = setUp({
      embedder: acting("kayak", () => store.commit([leaveTombstone("mira", "dm", 1)])),
    });
    await expect(knowledge.add({ text: "kayak" }, { origin })).rejects.toMatchObject({ code: "conflict" });
    expect(stored()).not.toContain("kayak");
  });
});

describe("the ingestion job", () => {
  test("is run by whoever has the store next, and shows its progress", async () => {
    const { store, clock, knowledge, jobs } = setUp();
    const { job, documentId } = await knowledge.ingest(jobs, file("a.txt", longText("tea", 100)));
    expect(await knowledge.get(documentId)).toMatchObject({ status: "pending" });
    const next = createJobRunner({
      store,
      clock,
      namespace: "host",
      jobs: createKnowledge({ store }).jobs,
      background: "manual",
    });
    await next.runDue();
    await next.close();
    const { status, progress, result } = await jobs.get(job.id);
    expect([status, progress.done / progress.total, result.summary]).toEqual([
      "completed",
      1,
      '"a.txt": 100 passages.',
    ]);
    expect(await knowledge.list()).toMatchObject([{ status: "indexed", passages: 100 }]);
    expect(JSON.stringify(store.snapshot())).not.toMatch(/knowledge-[0-9a-f]{20}/);
  });

  test("tries again after a passing fault", async () => {
    const { clock, knowledge, jobs } = setUp({
      embedder: acting("tea", () => Promise.reject(new Error("down"))),
    });
    await knowledge.ingest(jobs, file("a.txt", "tea"));
    await jobs.runDue();
    expect(await knowledge.get("a.txt")).toMatchObject({ status: "failed", error: { message: "down" } });
    clock.skip(2_000);
    await jobs.runDue();
    expect(await knowledge.get("a.txt")).toMatchObject({ status: "indexed" });
  });

  test("lists an ambiguous file as failed, until it is given again with the answer", async () => {
    const { clock, knowledge, jobs } = setUp();
    const dates = file("a.csv", "day,n\n01/02/2024,1");
    const { job } = await knowledge.ingest(jobs, dates);
    for (let attempt = 0; attempt < 3; attempt++, clock.skip(60_000)) await jobs.runDue();
    expect(await jobs.get(job.id)).toMatchObject({ status: "failed", error: { code: "ambiguous_document" } });
    expect(await knowledge.tables()).toEqual([]);
    await knowledge.ingest(jobs, { ...dates, dateOrder: "dmy" });
    await jobs.runDue();
    expect(await knowledge.tables()).toMatchObject([{ sample: [["2024-02-01", 1]] }]);
  });

  test("gives way to a file that is removed and queued again while it runs", async () => {
    const { clock, knowledge, jobs } = setUp({
      embedder: acting("tea old", async () => {
        await knowledge.remove("a.txt");
        await knowledge.ingest(jobs, file("a.txt", "tea new"));
      }),
    });
    await knowledge.ingest(jobs, file("a.txt", "tea old"));
    for (let attempt = 0; attempt < 2; attempt++, clock.skip(60_000)) await jobs.runDue();
    expect(await knowledge.search("tea")).toMatchObject([{ text: "tea new" }]);
  });

  test("never brings back what was removed, or overwrites what was added later", async () => {
    const { knowledge, jobs } = setUp();
    for (const name of ["a.txt", "b.txt"]) await knowledge.ingest(jobs, file(name, "tea old"));
    await knowledge.remove("a.txt");
    await knowledge.addFile(file("b.txt", "tea new"));
    await jobs.runDue();
    expect(await knowledge.search("tea")).toMatchObject([{ text: "tea new" }]);
  });
});
