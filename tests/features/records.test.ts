import { join } from "node:path";
import { defineFeature, type FeatureHost, memoryStore } from "greenroom";
import { settleCopy } from "greenroom/agent";
import { backupSqliteStore, sqliteStore } from "greenroom/sqlite";
import { reply } from "greenroom/testing";
import { expect, onTestFinished, test } from "vitest";
import { character } from "../support/character-rig.ts";
import { scratchFolder } from "../support/filled-store.ts";

const [ann, bo] = ["Ann", "Bo"].map((name) => ({ id: name.toLowerCase(), name }));
const ROOMS = {
  lobby: { id: "lobby", kind: "group", space: "guild" },
  porch: { id: "porch", kind: "group", space: "guild" },
  story: { id: "story", kind: "group", space: "guild", isolated: true },
  dm: { id: "dm", kind: "direct" },
} as const;
const { lobby, porch, story, dm } = ROOMS;

/** A character whose feature hands its host to the test. */
function hosted(options = {}, name = "notes") {
  let host: FeatureHost;
  const setup = (given) => {
    host = given;
    return {};
  };
  const rig = character(() => reply("Noted."), { features: [defineFeature({ name, setup })], ...options });
  async function say(room, from, id, text = "Hello.") {
    await rig.mira.record({ room, from, id, text });
    return { room, from, messageId: id };
  }
  return { ...rig, host, notes: host.records("notes"), say };
}
const idsIn = async (records) => (await records.list()).map(({ id }) => id).sort();

test("a record is read only in its room or space, and only by its feature, character and scope", async () => {
  const { notes, say, shared } = hosted();
  for (const room of Object.values(ROOMS))
    await notes.inSpace(await say(room, ann, "m1")).put("same", room.id);
  const read = async (collection, room) => (await collection.inSpace({ room }).get("same"))?.value;
  expect(await Promise.all(["lobby", "porch", "story", "dm"].map((id) => read(notes, id)))).toEqual([
    "porch",
    "porch",
    "story",
    "dm",
  ]);
  // A caller cannot move a room into a space by saying so.
  await say({ id: "street", kind: "group" }, bo, "m1");
  expect(await read(notes, { id: "street", kind: "group", space: "guild" })).toBeUndefined();
  const others = [
    hosted(shared, "other"),
    hosted({ ...shared, id: "bob" }),
    hosted({ store: shared.store.scope("b") }),
  ];
  for (const other of others) expect(await read(other.notes, lobby)).toBeUndefined();
  expect(await read(hosted(shared).notes, lobby)).toBe("porch");
});

test("a room's own records are hidden from the rest of its space, and are listed whole", async () => {
  const { notes, say } = hosted();
  const own = notes.in(await say(lobby, ann, "m1"));
  for (let vote = 0; vote < 600; vote++) await own.put(`vote${vote}`, vote);
  expect(await own.list()).toHaveLength(600);
  expect(await notes.in(await say(porch, bo, "m1")).list()).toEqual([]);
});

test("shared records reach every room but an isolated one", async () => {
  const { notes, say } = hosted();
  await notes.shared().put("library", 1);
  await notes.shared(await say(dm, ann, "m1")).put("asked", 1);
  await notes.shared(await say(story, ann, "m1")).put("fiction", 1);
  expect(await idsIn(notes.shared({ room: lobby }))).toEqual(["asked", "library"]);
  expect(await idsIn(notes.shared({ room: story }))).toEqual(["fiction"]);
  expect(await idsIn(notes.in({ room: lobby }))).toEqual([]);
});

test.each([
  [{ room: "lobby", id: "a1" }, ["bo", "count", "plain"], ["setting"]],
  [{ person: "ann" }, ["bo", "plain"], []],
  [{ person: "bo" }, ["ann", "count", "plain"], ["setting"]],
  [{ everything: true }, [], []],
])(
  "erasing %j leaves %j and %j, even where the feature is no longer loaded",
  async (target, left, inPrivate) => {
    const { notes, say, shared } = hosted();
    const [hers, his] = [await say(lobby, ann, "a1"), await say(lobby, bo, "b1")];
    await notes.in(hers).put("ann", "hers");
    await notes.in(his).put("bo", "his");
    await notes.in(hers).update("both", () => "hers");
    await notes.in(his).update("both", (before) => `${before} and his`);
    await notes.in({ room: lobby, from: ann }).put("count", 1);
    await notes.in({ room: lobby }).put("plain", 1);
    await say(dm, ann, "a2");
    await notes.in({ room: dm }).put("setting", 1);
    await notes.shared().put("library", 1);
    await character([], shared).mira.history.remove(target);
    const found = [notes.in({ room: lobby }), notes.in({ room: dm }), notes.shared()].map(idsIn);
    expect(await Promise.all(found)).toEqual([left, inPrivate, ["library"]]);
  },
);

test("nothing is stored or announced from a message that has been erased", async () => {
  const { mira, host, notes, say, model } = hosted();
  const origin = await say(lobby, ann, "a1");
  await mira.history.remove({ room: lobby, id: "a1" });
  expect(await notes.in(origin).put("late", "her words")).toBe(false);
  await host.notify({ room: "lobby", text: "her words", messageId: "a1" });
  expect([await idsIn(notes.in(origin)), await mira.history.list({ room: lobby }), model.requests]).toEqual([
    [],
    [],
    [],
  ]);
});

test("a notice, the reply to it and a repeat of a shared record go with the person whose words they hold", async () => {
  const { mira, host, notes, say } = hosted();
  const words = "My locker code is zebra marmalade seventeen";
  await notes.shared(await say(dm, bo, "b0", `/note ${words}`)).put("code", { words });
  await say(porch, ann, "a1", "Any news?");
  await say(porch, { id: mira.id, name: "Mira" }, "own", `I hear that the ${words.slice(3)}.`);
  await say({ id: "street", kind: "group" }, bo, "b1");
  const notice = {
    room: "street",
    text: "Bo wanted a reminder.",
    messageId: "b1",
    id: "notes:1",
    respond: "always",
  };
  await Promise.all([host.notify(notice), host.notify(notice)]);
  await mira.runDue();
  expect((await mira.history.list({ room: "street" })).map(({ text }) => text)).toEqual([
    "Hello.",
    notice.text,
    "Noted.",
  ]);
  await mira.memory.forget({ person: "bo" });
  expect(await mira.history.list({ room: "street" })).toEqual([]);
  expect((await mira.history.list({ room: porch })).map(({ id }) => id)).toEqual(["a1"]);
});

test("a person's export has the records that came from them alone", async () => {
  const { mira, notes, say } = hosted();
  const [hers, his] = [await say(lobby, ann, "a1"), await say(lobby, bo, "b1")];
  await notes.in(hers).put("ann", { likes: "tea" });
  for (const origin of [hers, his]) await notes.in(origin).update("both", () => "shared words");
  expect((await mira.memory.export({ person: "ann" })).records).toEqual([
    { feature: "notes", collection: "notes", id: "ann", roomId: "lobby", value: { likes: "tea" } },
  ]);
  expect(await mira.memory.export({ person: "bo" })).not.toHaveProperty("records");
});

test("updates from two processes all count, and a list is paged", async () => {
  const store = memoryStore();
  const rigs = [hosted({ store }), hosted({ store })];
  await rigs[0].say(lobby, ann, "a1");
  const all = rigs.map(({ notes }) => notes.in({ room: lobby }));
  await Promise.all(
    Array.from({ length: 20 }, (_, at) => all[at % 2].update("count", (count = 0) => count + 1)),
  );
  expect((await all[0].get("count")).value).toBe(20);
  await rigs[0].notes.in({ room: lobby, from: bo }).put("his", 0);
  const [page] = await all[0].list({ limit: 1 });
  expect([page, ...(await all[0].list({ after: page }))].map(({ id }) => id).sort()).toEqual([
    "count",
    "his",
  ]);
  expect(await all[0].list({ person: "bo" })).toMatchObject([{ id: "his" }]);
  await expect(all[0].put("x", undefined)).rejects.toMatchObject({ code: "invalid_input" });
});

test("a backup has them", async () => {
  const folder = scratchFolder();
  const [from, to] = [join(folder, "live.db"), join(folder, "copy.db")];
  const [live, copy] = [sqliteStore(from), sqliteStore(to)];
  onTestFinished(() => Promise.all([live.close(), copy.close()]));
  const { notes, say } = hosted({ store: live });
  await notes.in(await say(lobby, ann, "a1")).put("ann", "hers");
  await backupSqliteStore(from, to, { settle: settleCopy });
  expect(await hosted({ store: copy }).notes.in({ room: "lobby" }).get("ann")).toMatchObject({
    value: "hers",
  });
});

test("lines are read and searched within an audience", async () => {
  const { host, say } = hosted();
  for (const room of [porch, dm]) await say(room, ann, "m1", "The lamp is broken.");
  await say(lobby, bo, "m1");
  const counts = async (room, audience = ["room/Mira/lobby", "space/Mira/guild"]) =>
    (
      await Promise.all([
        host.lines.list({ room, audience, limit: 5 }),
        host.lines.get({ room, audience, ids: ["m1"] }),
        host.lines.search({ room, audience, query: "lamp", limit: 5 }),
      ])
    ).map(({ length }) => length);
  expect([await counts("porch"), await counts("dm")]).toEqual([
    [1, 1, 1],
    [0, 0, 0],
  ]);
  const byRoom = [await counts("porch", "lobby"), await counts("dm", "lobby"), await counts("dm", "dm")];
  expect(byRoom.map(String)).toEqual(["1,1,1", "0,0,0", "1,1,1"]);
  await expect(host.lines.list({ room: "dm", limit: 5 })).rejects.toMatchObject({ code: "invalid_input" });
});

test("a put is erased with whoever wrote the value before it, in any shape, and a replace is not", async () => {
  const { mira, notes, say } = hosted();
  const [hers, his] = [notes.in(await say(lobby, ann, "a1")), notes.in(await say(lobby, bo, "b1"))];
  const edits = {
    trimmed: [
      ["milk", "insulin"],
      ["insulin", "bread"],
    ],
    shouted: ["test strips", "TEST STRIPS, BREAD"],
    weights: [{ Ann: 81 }, { Ann: 81, Bo: 70 }],
  };
  for (const [id, [first, second]] of Object.entries(edits)) {
    await hers.put(id, first);
    await his.put(id, second);
  }
  await hers.put("kayak", { who: "Ann", status: "out on loan" });
  await his.replace("kayak", { who: "Bo", status: "out on loan" });
  await mira.memory.forget({ person: "ann" });
  expect(await idsIn(his)).toEqual(["kayak"]);
});
