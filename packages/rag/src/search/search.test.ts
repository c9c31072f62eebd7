import { memoryStore } from "@greenroom/agent";
import { readerKeys } from "@greenroom/core";
import { expect, test } from "vitest";
import { longText, topicEmbedder } from "../../test/doubles.mjs";
import { createKnowledge } from "../index.ts";

async function holding(texts, options = {}) {
  const knowledge = createKnowledge({ store: memoryStore(), ...options });
  for (const [id, text] of Object.entries(texts)) await knowledge.add({ id, text });
  return knowledge;
}
const ids = async (found) => (await found).map(({ documentId }) => documentId);

const PETS = { a: "The feline naps on the balcony.", b: "Parcels ship on Monday.", c: "A puppy barks." };
const pets = (id = "pets") => topicEmbedder(id, [/cat|feline/, /ship|deliver/, /dog|puppy/, /shop/]);

test("a passage keeps its place, and is found by its title and headings too", async () => {
  const knowledge = createKnowledge({ store: memoryStore() });
  await knowledge.add({
    id: "h",
    title: "Handbook",
    text: "# Returns\n## Shoes\nThirty days.\n## Hats\nNever.\n# Hours\nNine.",
  });
  expect(await knowledge.search("handbook: returning a hat", { limit: 1 })).toMatchObject([
    { documentId: "h", title: "Handbook", headings: ["Returns", "Hats"], text: "## Hats\n\nNever." },
  ]);
  for (const query of ["", "zebra", '"*']) expect(await knowledge.search(query)).toEqual([]);
  await expect(knowledge.search("hat", { limit: -1 })).rejects.toMatchObject({ code: "invalid_input" });
});

test.each(["阳台", "猫", "sdk", "猫喜欢在哪里"])("C24 %s finds Chinese text", async (query) => {
  expect(
    await ids((await holding({ a: "我家的猫喜欢在阳台看SDK文档", b: "营业时间是九点" })).search(query)),
  ).toEqual(["a"]);
});

test("near-duplicates are dropped, unless a figure, a negation or a word asked for differs", async () => {
  const rest = Array.from(
    { length: 80 },
    (_, at) => `term${"abcdefghij"[at % 10]}${"klmnopqr"[at >> 4]}${"xy"[Math.floor(at / 10) % 2]}`,
  ).join(" ");
  const knowledge = await holding({
    a: `Boots are refunded within 30 days. ${rest}`,
    copy: `BOOTS are refunded\nwithin 30 days! ${rest} indeed`,
    figure: `Boots are refunded within 60 days. ${rest}`,
    negated: `Boots are not refunded within 30 days. ${rest}`,
    other: `Hats are refunded within 30 days. ${rest}`,
  });
  expect((await ids(knowledge.search("boots or hats refunded", { limit: 10 }))).sort()).toEqual([
    "a",
    "figure",
    "negated",
    "other",
  ]);
});

test("many copies do not crowd out a different passage", async () => {
  const copies = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`copy${at}`, "Tea, tea."]));
  expect(await ids((await holding({ ...copies, z: "Tea is sold by the pot here." })).search("tea"))).toEqual([
    expect.stringMatching(/^copy/),
    "z",
  ]);
});

test("a deep search brings the neighbours under the same heading, each once", async () => {
  const knowledge = await holding({ a: `# One\n${longText("alpha", 4)}\n# Two\n${longText("beta", 1)}` });
  const numbers = async (query, profile) =>
    (await knowledge.search(query, { profile })).map(({ text }) => text.match(/\w+ n\d/g).join());
  expect(await numbers("n3")).toEqual(["alpha n3"]);
  expect(await numbers("n3", "deep")).toEqual(["alpha n2,alpha n3"]);
  expect((await numbers("n1 n3", "deep")).join().split(",").sort()).toEqual([
    "alpha n0",
    "alpha n1",
    "alpha n2",
    "alpha n3",
  ]);
});

test("C20 audiences filter before the limit, and names and tenants keep knowledge apart", async () => {
  const [store, vectors] = [memoryStore(), memoryStore().vectors];
  const options = { store, vectors, embedder: pets() };
  const knowledge = await holding({ host: "Our cat is called Tom, and likes a long nap." }, options);
  const room = { id: "dm", kind: "direct" };
  const origin = { characterId: "mira", room, messageIds: ["m1"] };
  for (let at = 0; at < 120; at++) await knowledge.add({ text: `cat cat ${at}` }, { origin });
  const within = (characterId, where) =>
    knowledge.search("cat", { limit: 1, audience: readerKeys(characterId, where) });
  expect(await ids(knowledge.search("cat"))).toEqual(["host"]);
  expect(await ids(within("mira", { id: "lobby", kind: "group" }))).toEqual(["host"]);
  expect(await ids(within("bob", room))).toEqual(["host"]);
  expect(await ids(within("mira", { id: "story", kind: "group", isolated: true }))).toEqual([]);
  expect((await within("mira", room))[0].text).toMatch(/^cat cat/);
  for (const apart of [{ name: "other" }, { store: store.scope("acme") }]) {
    expect(await createKnowledge({ ...options, ...apart }).search("cat")).toEqual([]);
  }
  const careless = {
    ...vectors,
    search: (index, query) => vectors.search(index, { ...query, audience: readerKeys("mira", room) }),
  };
  expect(await ids(createKnowledge({ ...options, vectors: careless }).search("feline"))).toEqual(["host"]);
});

test("an embedder finds what shares no word with the query", async () => {
  expect(await ids((await holding(PETS)).search("cat"))).toEqual([]);
  expect(await ids((await holding(PETS, { embedder: pets() })).search("cat"))).toEqual(["a"]);
});

test.each([
  ["a new id", () => topicEmbedder("new", [/dog|puppy/, /cat|feline/])],
  ["the same id and size", () => topicEmbedder("pets", [/shop/, /dog|puppy/, /cat|feline/, /ship/])],
])(
  "a changed embedder with %s is noticed, and its vectors are never mixed with the old",
  async (_, create) => {
    const store = memoryStore();
    await holding(PETS, { store, embedder: pets() });
    const embedder = create();
    const knowledge = createKnowledge({ store, embedder, onError: expect.unreachable });
    expect(await ids(knowledge.search("dog"))).toEqual(["c"]);
    expect(await knowledge.reindex()).toBe(0);
    const again = create();
    expect(await ids(createKnowledge({ store, embedder: again }).search("cat"))).toEqual(["a"]);
    expect(again.embedded.filter((text) => text.includes("feline"))).toEqual([]);
    for (const id of Object.keys(PETS)) await knowledge.remove(id);
    expect(JSON.stringify(store.snapshot())).not.toMatch(/[0-9a-f]{20}\.0/);
  },
);

test("documents added with no embedder get vectors once there is one", async () => {
  const store = memoryStore();
  await holding(PETS, { store });
  expect(await createKnowledge({ store, embedder: pets() }).reindex()).toBe(3);
});

test("a reranker reorders, and a failing model leaves the search by words", async () => {
  const texts = { a: "tea tea", b: "tea and the best scones" };
  const reranker = { rerank: async (_, all) => all.map((text) => Number(text.includes("best"))) };
  expect(await (await holding(texts, { reranker })).search("tea", { limit: 1 })).toMatchObject([
    { documentId: "b", score: 1 },
  ]);

  const [store, errors] = [memoryStore(), []];
  await holding(texts, { store });
  const down = () => Promise.reject(new Error("down"));
  const knowledge = createKnowledge({
    store,
    embedder: { id: "e", embed: down },
    reranker: { rerank: down },
    onError: ({ code }) => errors.push(code),
  });
  expect(await ids(knowledge.search("tea"))).toEqual(["a", "b"]);
  expect(errors).toEqual(["provider_error", "provider_error", "provider_error"]);
});
