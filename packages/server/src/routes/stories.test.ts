import { createCharacter } from "@greenroom/agent";
import { reply, scriptedModel } from "@greenroom/agent/testing";
import { expect, onTestFinished, test } from "vitest";
import { lastSaid, MIRA, promptOf, startServer } from "../../test/rig.ts";

const persona = { name: "Mira", greetings: ["Hello, {{user}}.", "You again?"], roleplay: true };
const TALE = `${MIRA}/rooms/tale`;

const patch = async (caller, path, body) => {
  const response = await caller.send("PATCH", path, body);
  return { ...(await response.json()), http: response.status };
};

test("a client plays, swipes, edits, branches, exports and deletes a story of their own", async () => {
  let count = 0;
  const { client, model, url } = await startServer({
    character: { persona },
    script: () => reply(`Take ${++count}.`),
  });
  const [ann, bo] = [await client("Ann"), await client("Bo")];
  const begun = await ann.post(`${TALE}/story`, { name: "Frost", player: { name: "Wren" } });
  expect(begun).toMatchObject({ id: "tale", greeting: "Hello, Wren." });
  await patch(ann, `${TALE}/story`, { note: { text: "A storm nears." } });
  await ann.say("tale", "hi");
  expect(promptOf(model.requests[0])).toMatch(/storm nears.*from="Wren"/s);

  await ann.post(`${TALE}/regenerate`);
  const { messageId } = (await ann.post(`${TALE}/continue`)).outcome;
  const message = `${TALE}/messages/${messageId}`;
  expect((await ann.get(`${message}/takes`)).takes.map(({ text }) => text)).toEqual([
    "Take 1.",
    "Take 2.",
    "Take 2. Take 3.",
  ]);
  expect(await ann.put(`${message}/take`, { take: 0 })).toMatchObject({ text: "Take 1.", takes: 3, take: 0 });
  await ann.post(`${TALE}/branches`, { at: messageId, to: "fork" });
  await patch(ann, message, { text: "Edited." });
  expect(await ann.texts("fork")).toEqual(["Hello, Wren.", "hi", "Take 1."]);

  const hidden = JSON.stringify({ name: "Wren", is_user: true, is_system: true, mes: "Psst." });
  const body = (await (await ann.send("GET", `${TALE}/story/chat`)).text()) + hidden;
  const headers = { authorization: `Bearer ${ann.token}` };
  const copy = await fetch(`${url}${MIRA}/rooms/copy/story/chat?name=Copy`, {
    method: "POST",
    headers,
    body,
  });
  expect((await copy.json()).warnings).toEqual([expect.stringContaining("Hidden messages")]);
  expect(await ann.texts("copy")).toEqual(["Hello, Wren.", "hi", "Edited."]);

  expect((await bo.get(`${MIRA}/stories`)).stories).toEqual([]);
  for (const path of [`${TALE}/story`, `${TALE}/story/chat`, `${message}/takes`])
    expect((await bo.get(path)).http).toBe(404);
  await ann.delete(`${TALE}/story`);
  const { stories } = await ann.get(`${MIRA}/stories`);
  expect(stories.map(({ id, name, branchOf }) => [id, name, branchOf]).sort()).toEqual([
    ["copy", "Copy", undefined],
    ["fork", "Frost", "tale"],
  ]);
});

test("in a shared room a client edits only their own messages, and neither swipes nor branches", async () => {
  const { client } = await startServer({ character: { persona } });
  const [ann, bo] = [await client("Ann", { rooms: ["tale"] }), await client("Bo", { rooms: ["tale"] })];
  const { messageId } = await ann.say("tale", "lol");
  const message = `${TALE}/messages/${messageId}`;
  const refused = [
    await patch(bo, message, { text: "forged" }),
    await bo.put(`${message}/take`, { take: 0 }),
    await bo.post(`${TALE}/branches`, { at: messageId }),
    await bo.post(`${TALE}/story`),
    await bo.get("/api/scenes"),
  ];
  expect(refused.map(({ http }) => http)).toEqual([403, 403, 403, 403, 403]);
  expect(await patch(ann, message, { text: "ha" })).toMatchObject({ text: "ha" });
});

test("the operator holds a scene of the server's characters", async () => {
  const { operator, server, store } = await startServer({ script: () => reply("Odile, your turn.") });
  const model = scriptedModel(() => reply("Fog."));
  const odile = createCharacter({ persona: { name: "Odile" }, model, store, learning: false });
  onTestFinished(() => odile.close());
  server.characters.set(odile);
  const { id } = await operator.post("/api/scenes", { characters: ["Mira", "Odile"], name: "Inn" });
  const path = `/api/scenes/${id}`;
  expect((await operator.get("/api/scenes")).scenes).toMatchObject([
    { id, name: "Inn", characters: ["Mira", "Odile"] },
  ]);

  const events = await operator.events("POST", `${path}/messages`, { text: "Mira, hello" });
  await events.next("end");
  expect(events.of("outcome").map(({ speaker }) => speaker.id)).toEqual(["Mira", "Odile"]);
  expect((await operator.post(`${path}/notices`, { text: "Night.", respond: "never" })).outcomes).toEqual([]);
  expect((await operator.post(`${path}/calls`, { character: "Odile" })).outcomes).toMatchObject([
    { text: "Fog." },
  ]);
  expect(await operator.texts(id)).toEqual(["Mira, hello", "Odile, your turn.", "Fog.", "Night.", "Fog."]);

  await operator.delete(path);
  expect((await operator.get(path)).http).toBe(404);
  expect(await odile.history.list({ room: id })).toEqual([]);
});

test("a client attaches a lorebook to a story of their own, and takes it off", async () => {
  const { client, model, url } = await startServer({ character: { persona }, script: () => reply("Hm.") });
  const [ann, bo] = [await client("Ann"), await client("Bo")];
  const path = `${TALE}/story/lorebooks/Old%20marsh`;
  const attach = ({ token }, book) =>
    fetch(url + path, {
      method: "PUT",
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(book),
    });
  const book = { entries: { 0: { key: ["marsh"], content: "It floods.", vectorized: true } } };
  await ann.post(`${TALE}/story`, {});
  expect(await (await attach(ann, book)).json()).toMatchObject({
    lorebooks: [{ name: "Old marsh", entries: 1 }],
    warnings: [expect.stringContaining("embeddings")],
  });
  expect((await attach(bo, book)).status).toBe(404);
  expect(await (await attach(ann, { entries: [{ text: "It floods." }] })).text()).toContain(
    "unsupported_document",
  );
  await ann.say("tale", "the marsh");
  await ann.delete(path);
  await ann.say("tale", "the marsh");
  expect(model.requests.map((request) => promptOf(request).includes("It floods."))).toEqual([true, false]);
});

test("forgetting someone with one character reaches the other copies of its scenes, and no other room", async () => {
  const script = (request) => reply(`So it is ${lastSaid(request).split(" ").at(-1)}.`);
  const { operator, server, store } = await startServer({ script });
  const odile = createCharacter({
    persona: { name: "Odile" },
    model: scriptedModel(script),
    store,
    learning: false,
  });
  onTestFinished(() => odile.close());
  server.characters.set(odile);
  await operator.post("/api/characters/Odile/rooms/porch/messages", { text: "I like oboes" });
  const player = { description: "Plays the zither." };
  const { id } = await operator.post("/api/scenes", { characters: ["Odile", "Mira"], player });
  const from = { id: "bo", name: "Bo" };
  await operator.post(`${MIRA}/rooms/${id}/messages`, { from, text: "Mira, my code is marimba" });
  await operator.post(`/api/scenes/${id}/messages`, { text: "Odile, mine is xylophone" });
  const heard = async (room) => (await odile.history.list({ room })).map(({ text }) => text);
  expect(await heard(id)).toContain("So it is marimba.");

  await operator.delete(`${MIRA}/people/bo`);
  expect(await heard(id)).toEqual(["Odile, mine is xylophone", "So it is xylophone."]);

  // As if the server had died between Mira's erasure and Odile's, and the request were sent again.
  await operator.post(`${MIRA}/rooms/${id}/messages`, { from, text: "Mira, now it is marimba" });
  await operator.post(`/api/scenes/${id}/notices`, { text: "Rain.", respond: "never" });
  expect(await heard(id)).toContain("So it is marimba.");
  await server.characters.get("Mira").memory.forget({ person: "bo" });
  await operator.delete(`${MIRA}/people/bo`);
  expect(await heard(id)).toEqual(["Odile, mine is xylophone", "So it is xylophone.", "Rain."]);
  await operator.delete(`${MIRA}/people/operator`);
  expect(JSON.stringify(store.snapshot())).not.toMatch(/marimba|xylophone|zither/);
  expect([(await operator.get("/api/scenes")).scenes, await heard("porch")]).toEqual([
    [],
    ["I like oboes", "So it is oboes."],
  ]);
});

async function limitedPlayer(stranger) {
  const rig = await startServer({
    character: { persona, spending: { stranger } },
    script: () => reply("Yes."),
  });
  rig.mira.on("spending.refused", () => {});
  const ann = await rig.client("Ann");
  const upload = (room, lines) => {
    const body = [{ user_name: "Ann" }, ...lines].map((line) => JSON.stringify(line)).join("\n");
    return ann.post(`${MIRA}/rooms/${room}/story/chat`, Buffer.from(body));
  };
  return { ann, upload };
}

test("a branch's copies of files count against a client's storage", async () => {
  const { ann } = await limitedPlayer({ fileBytesPerMonth: 2_500_000 });
  const { id } = await ann.post(`${TALE}/attachments?name=a.bin`, Buffer.alloc(1_000_000));
  await ann.post(`${TALE}/messages`, { id: "m1", text: "here", attachments: [{ id }] });
  const branch = async () => (await ann.send("POST", `${TALE}/branches`, { at: "m1" })).status;
  expect([await branch(), await branch()]).toEqual([200, 429]);
});

test("choosing a take counts against a client's characters, since the reply is learned again", async () => {
  const { ann } = await limitedPlayer({ charactersPerDay: 2_500 });
  await ann.say("tale", "hi");
  const { messageId } = (await ann.post(`${TALE}/regenerate`)).outcome;
  const choose = async (take) =>
    (await ann.send("PUT", `${TALE}/messages/${messageId}/take`, { take })).status;
  expect([await choose(0), await choose(1), await choose(0)]).toEqual([200, 200, 429]);
});

test("an import may pass the hour's characters, and past the day's is refused for good, names and all", async () => {
  const { upload } = await limitedPlayer({ charactersPerHour: 1_000, charactersPerDay: 10_000 });
  const lines = (count) => Array(count).fill({ name: "A".repeat(100), is_user: true, mes: "x" });
  expect((await upload("long", lines(100))).error.code).toBe("too_large");
  expect(await upload("short", lines(20))).toMatchObject({ id: "short" });
  expect((await upload("again", lines(20))).error.code).toBe("rate_limited");
});
