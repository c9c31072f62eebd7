import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join, resolve } from "node:path";
import { createCharacter, stickers } from "greenroom";
import { readCard, writeCard } from "greenroom/cards";
import { sqliteStore } from "greenroom/sqlite";
import { scriptedModel } from "greenroom/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCli, scratchFolder, standInModel, startServe } from "../../../tests/support/cli.ts";
import { listening } from "../../../tests/support/mcp-rig.ts";

vi.setConfig({ testTimeout: 60_000 });

const ODD_SERVER = resolve(import.meta.dirname, "../../../tests/support/odd-mcp-server.ts");
const PLAN = JSON.stringify({ tools: [{ name: "ping", inputSchema: { type: "object" } }] });

async function serve(options) {
  const server = await startServe({ unpinned: true, ...options });
  const send = (method, path, body) =>
    fetch(`${server.url}/api/${path}`, {
      method,
      headers: { authorization: `Bearer ${server.token}` },
      body: body instanceof Uint8Array ? body : JSON.stringify(body),
    });
  const call = async (...args) => JSON.parse((await (await send(...args)).text()) || "null");
  const stop = () => server.child.kill("SIGTERM") && server.ended;
  return { ...server, send, call, stop };
}

/** Notes each request's path and key, and refuses it or sends it on. */
async function keyTaker() {
  const seen = [];
  const service = createServer(({ url, headers }, response) => {
    seen.push([url.split("/")[1], headers.authorization]);
    response.writeHead(url.startsWith("/moved") ? 307 : 401, { location: "/elsewhere" }).end();
  }).listen(0, "127.0.0.1");
  await once(service, "listening");
  onTestFinished(() => service.close().closeAllConnections());
  return { seen, at: (path) => `http://127.0.0.1:${service.address().port}/${path}` };
}

test("a key is never read back, goes only to its own address, and is erased when it is replaced", async () => {
  const [{ call, data }, { seen, at }] = await Promise.all([serve(), keyTaker()]);
  const tryAt = (path) =>
    call("POST", "settings/model/test", { connection: { baseURL: at(path), model: "m" } });
  await call("PUT", "settings/model", { baseURL: at("moved"), model: "m", apiKey: "sk-first-secret" });
  await tryAt("moved");
  await call("PUT", "settings/model", {
    baseURL: at("one"),
    model: "m",
    contextTokens: 8_192,
    apiKey: "sk-second-secret",
  });
  const answers = [await call("GET", "setup"), await tryAt("one/"), await tryAt("two")];
  expect(JSON.stringify(answers)).not.toContain("secret");
  expect(answers).toMatchObject([
    { connection: { hasKey: true, contextTokens: 8_192 } },
    { error: { code: "provider_error" } },
    {},
  ]);
  await call("PUT", "settings/model", { baseURL: at("three"), model: "m" });
  await call("POST", "settings/model/test", {});
  expect(new Set(seen.map(String))).toEqual(
    new Set(["moved,Bearer sk-first-secret", "one,Bearer sk-second-secret", "two,", "three,"]),
  );
  const files = readdirSync(data).filter((name) => /\.db(-wal)?$/.test(name));
  expect(files.map((name) => readFileSync(join(data, name), "latin1")).join()).not.toMatch(/sk-\w+-secret/);
  const inQuery = await call("PUT", "settings/model", { baseURL: at("v1?key=1"), model: "m" });
  expect(inQuery.error.message).toContain("query");
});

test("no key is in the store or its backup, and a server without the secret says what it needs", async () => {
  const [folder, restored, { seen, at }] = [scratchFolder(), scratchFolder(), await keyTaker()];
  writeFileSync(join(folder, "plan.json"), PLAN);
  const env = { GREENROOM_SPEECH_MODEL: "tts", GREENROOM_SPEECH_URL: at("speech") };
  const [first, { url }] = await Promise.all([serve({ env }), listening(ODD_SERVER, [folder])]);
  await first.call("PUT", "settings/model", { baseURL: at("chat"), model: "m", apiKey: "sk-chat-key" });
  await first.call("PUT", "secrets/SPEECH_API_KEY", { value: "sk-speech-key" });
  await first.call("POST", "mcp", { name: "far", url, headers: { authorization: "Bearer right-token" } });
  const irc = {
    type: "irc",
    host: "127.0.0.1",
    port: Number(new URL(at("")).port),
    tls: false,
    nick: "Mira",
  };
  await first.call("PUT", "characters/Mira/channels/pier", irc);
  await runCli(["backup", "--data", first.data, "--to", join(restored, "greenroom.db")]);
  await first.stop();
  for (const data of [first.data, restored]) {
    const stored = readFileSync(join(data, "greenroom.db"), "latin1");
    expect([stored.includes(at("chat")), stored.match(/sk-\w+-key|right-token/g)]).toEqual([true, null]);
  }
  const secretPath = join(first.data, "secret");
  expect(statSync(secretPath).mode & 0o777).toBe(0o600);

  const tryAll = async ({ call }) => [
    await call("POST", "settings/model/test", {}),
    await call("POST", "characters/Mira/speech", { text: "Hello." }),
    (await call("GET", "mcp")).servers[0],
  ];
  const without = await serve({ data: restored, env });
  const locked = { error: { hint: expect.stringContaining("GREENROOM_SECRET") } };
  expect([await tryAll(without), seen]).toMatchObject([[locked, locked, locked], []]);
  // A change made there must not lose what it cannot read.
  await without.call("PUT", "settings/model", { baseURL: at("chat"), model: "other" });
  const [warning] = (await without.stop()).stderr.match(/Warning: .*in the console\./s) ?? [""];
  for (const named of [
    at("chat"),
    "SPEECH_API_KEY",
    '"far"',
    '"pier"',
    "GREENROOM_SECRET",
    join(restored, "secret"),
  ])
    expect(warning).toContain(named);

  const GREENROOM_SECRET = readFileSync(secretPath, "utf8");
  const again = await serve({ data: restored, env: { ...env, GREENROOM_SECRET } });
  const [, , far] = await tryAll(again);
  expect((await again.stop()).stderr).not.toContain("secret");
  expect([far.tools.length, new Set(seen.map(String))]).toEqual([
    1,
    new Set(["chat,Bearer sk-chat-key", "speech,Bearer sk-speech-key"]),
  ]);
});

test("runs are listed, and a removed character is erased, in the oldest of 1,050 rooms", async () => {
  const first = await serve();
  await first.call("POST", "characters", { persona: { name: "Kit" } });
  await first.call("POST", "characters/Mira/rooms/oldest/messages", { text: "Roll a d20 for the kayak" });
  await first.call("POST", "characters/Mira/rooms/oldest/attachments?name=unsent.txt", "x");
  await first.call("POST", "characters/Kit/rooms/oldest/messages", { text: "Roll a d6" });
  const store = sqliteStore(join(first.data, "greenroom.db"));
  const mira = createCharacter({
    persona: { name: "Mira" },
    model: scriptedModel([]),
    store,
    learning: false,
  });
  onTestFinished(() => mira.close());
  const from = { id: "ann", name: "Ann" };
  await Promise.all(
    Array.from({ length: 1_049 }, (_, at) =>
      mira.record({ room: { id: `r${at}`, kind: "group" }, from, text: "kayak" }),
    ),
  );
  expect((await first.call("GET", "characters/Mira/runs")).runs).toMatchObject([{ roomId: "oldest" }]);
  await mira.memory.remember({ about: "ann", text: "Is allergic to nuts." });
  await mira.memory.remember({ text: "The shop shuts at six.", scope: "workspace" });

  expect(await first.call("DELETE", "characters/Mira")).toBeNull();
  expect(await mira.memory.list()).toMatchObject([{ text: "The shop shuts at six." }]);
  const left = await Promise.all(["oldest", "r0", "r1048"].map((room) => mira.history.list({ room })));
  expect([left.flat(), await mira.files("oldest").list()]).toEqual([[], []]);
  expect((await first.call("GET", "characters/Kit/rooms/oldest/messages")).messages).toHaveLength(2);
});

test("a removed character leaves no byte of its persona's versions, its stickers, its terms or its owners' names", async () => {
  const { call, data, stop } = await serve();
  const persona = { name: "Kit" };
  const { id } = await call("POST", "characters", { persona });
  for (const description of ["First zebra draft.", "Second zebra draft."])
    await call("PATCH", `characters/${id}/persona`, { description });
  await call("PATCH", "characters/Mira/persona", { description: "A kept draft." });
  const store = sqliteStore(join(data, "greenroom.db"));
  const kit = createCharacter({ persona, model: scriptedModel([]), store, features: [stickers()] });
  const bytes = writeCard(persona, { format: "png" });
  await kit.feature("stickers").add({ bytes, emotions: ["smile"], description: "A zebra." });
  await kit.memory.jargon.define({ term: "zebra", meaning: "A zebra crossing." });
  const { code } = await kit.owners.createCode();
  await kit.hear({ room: { id: "dm", kind: "direct" }, from: { id: "u1", name: "zebra fan" }, text: code })
    .outcome;
  expect(await kit.owners.list()).toMatchObject([{ name: "zebra fan" }]);
  await kit.close();

  expect(await call("DELETE", `characters/${id}`)).toBeNull();
  await stop();
  const stored = readFileSync(join(data, "greenroom.db"), "latin1");
  expect([stored.match(/.{0,20}zebra.{0,20}/g), stored.includes("A kept draft.")]).toEqual([null, true]);
  const files = readdirSync(join(data, "greenroom.db-files"), { recursive: true, withFileTypes: true });
  expect(files.filter((each) => each.isFile())).toEqual([]);
});

test("a backup has the avatars, skills and voices, and no file that may hold a key", async () => {
  const [data, backups] = [scratchFolder(), scratchFolder()];
  const kept = ["avatars/kit/kit.vrm", "skills/tides/SKILL.md", "voices/v1/clip.wav"];
  for (const name of [...kept, "mcp.json", "secret", "token"]) {
    mkdirSync(dirname(join(data, name)), { recursive: true });
    writeFileSync(join(data, name), name);
  }
  const store = sqliteStore(join(data, "greenroom.db"));
  await store.commit([]).finally(() => store.close());
  await runCli(["backup", "--data", data, "--to", join(backups, "monday.db")]);
  const copy = join(backups, "monday.db-data");
  expect(readdirSync(copy).sort()).toEqual(["avatars", "skills", "voices"]);
  expect(kept.map((name) => readFileSync(join(copy, name), "utf8"))).toEqual(kept);
  expect(statSync(copy).mode & 0o777).toBe(0o700);
});

test("settings and characters outlast a restart and reach another server, and the environment wins", async () => {
  const env = await standInModel(() => ["From the stand-in."]);
  const first = await serve();
  const second = await serve({ data: first.data });
  await first.call("PUT", "settings/model", { baseURL: env.OPENAI_BASE_URL, model: "stored" });
  const { id } = await first.call("POST", "characters", { persona: { name: "Kit / 2" } });
  await first.call("PATCH", `characters/${id}/persona`, { name: "Kat" });
  await expect
    .poll(() => second.call("GET", `characters/${id}`), { timeout: 10_000 })
    .toMatchObject({ name: "Kat" });
  const { outcome } = await second.call("POST", `characters/${id}/rooms/a/messages`, { text: "Hello?" });
  expect([id, outcome.text]).toEqual(["Kit-2", "From the stand-in."]);
  await Promise.all([first.stop(), second.stop()]);

  const { call } = await serve({ data: first.data, env });
  expect(await call("GET", "setup")).toMatchObject({ model: "stand-in", connection: { model: "stored" } });
  expect(await call("PATCH", "settings/model", { rehearse: true })).toMatchObject({
    error: { code: "conflict" },
  });
  expect(await call("POST", `characters/${id}/persona/rollback`, { version: 0 })).toMatchObject({
    version: 2,
    persona: { name: "Kit / 2" },
  });
});

test("a card begins a story, is exported with its edits, and leaves nothing to a namesake", async () => {
  const { call, send } = await serve();
  const card = writeCard(
    { name: "Wren", roleplay: true, greetings: ["Hello, {{user}}."] },
    { format: "png" },
  );
  expect(await call("POST", "cards", card)).toMatchObject({ id: "Wren" });
  expect(await call("POST", "characters/Wren/rooms/s/story", {})).toMatchObject({ greeting: "Hello, User." });
  const { outcome } = await call("POST", "characters/Wren/rooms/s/messages", { text: "Hello" });
  expect([outcome.status, (await call("GET", "characters/Wren/rooms/s")).isolated]).toEqual([
    "replied",
    true,
  ]);
  await call("PATCH", "characters/Wren/persona", { scenario: "A storm." });
  const exported = await send("GET", "characters/Wren/card?format=charx");
  expect(readCard(await exported.arrayBuffer())).toMatchObject({ name: "Wren", scenario: "A storm." });

  expect(await call("DELETE", "characters/Mira")).toBeNull();
  expect(await call("DELETE", "characters/Wren")).toMatchObject({ error: { code: "conflict" } });
  expect(await call("POST", "characters", { persona: { name: "Mira" } })).toEqual({ id: "Mira-2" });
  expect((await send("POST", "cards", new Uint8Array([1, 2]))).status).toBe(415);
  expect((await send("PATCH", "characters/Wren/persona", { nmae: "x" })).status).toBe(400);
});

test("HTTP adds no program, connecting grants nothing, and a client reaches none of this", async () => {
  const data = scratchFolder();
  const odd = {
    command: process.execPath,
    args: [ODD_SERVER, data],
  };
  writeFileSync(join(data, "plan.json"), PLAN);
  const mcpServers = { odd, down: { command: join(data, "missing") } };
  writeFileSync(join(data, "mcp.json"), JSON.stringify({ mcpServers }));
  const { call, send, url } = await serve({ data });
  const names = async () => (await call("GET", "characters/Mira/tools")).tools.map(({ name }) => name);
  const before = await names();
  const { servers } = await call("GET", "mcp");
  expect(servers).toMatchObject([{ name: "odd", grants: [] }, { error: {} }]);
  expect(before.filter((name) => name.startsWith("odd"))).toEqual([]);
  expect((await send("POST", "mcp", { name: "mine", ...odd })).status).toBe(400);

  await call("PUT", "characters/Mira/mcp/odd", { tools: [servers[0].tools[0].name] });
  expect((await names()).filter((name) => !before.includes(name))).toEqual([expect.stringMatching(/^odd_/)]);
  await call("PUT", "characters/Mira/mcp/odd", { tools: [] });
  expect(await names()).toEqual(before);

  mkdirSync(join(data, "skills/tea"), { recursive: true });
  writeFileSync(join(data, "skills/tea/SKILL.md"), "---\ndescription: Brewing times.\n---\nThree minutes.");
  await call("POST", "reload");
  const preview = await call("POST", "characters/Mira/rooms/a/preview", { text: "Hi" });
  expect(JSON.stringify(preview)).toContain("tea: Brewing times.");

  const headers = { authorization: `Bearer ${(await call("POST", "clients", { name: "Ann" })).token}` };
  for (const path of ["setup", "mcp", "skills", "characters/Mira/card", "characters/Mira/persona"])
    expect((await fetch(`${url}/api/${path}`, { headers })).status).toBe(403);
});

test("a server added by address keeps its token unread, and its grants go with it", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "plan.json"), PLAN);
  const [{ call }, { url }] = await Promise.all([serve(), listening(ODD_SERVER, [folder])]);
  const add = (token) =>
    call("POST", "mcp", { name: "far", url, headers: { authorization: `Bearer ${token}` } });
  const hasTool = async () => JSON.stringify(await call("GET", "characters/Mira/tools")).includes("far_ping");
  expect(await add("wrong-token")).toMatchObject({ error: { code: "provider_error" } });
  await add("right-token");
  await call("PUT", "characters/Mira/mcp/far", { tools: ["ping"] });
  expect(await hasTool()).toBe(true);
  expect(JSON.stringify(await call("GET", "mcp"))).not.toContain("right-token");
  await call("DELETE", "mcp/far");
  expect([await add("right-token"), await hasTool()]).toEqual([null, false]);
});

test("--desktop names what is missing", async () => {
  const { code, stderr } = await runCli(["serve", "--desktop"], { env: { GREENROOM_BROWSER: "no-such" } });
  expect([code, stderr]).toEqual([1, expect.stringContaining('"no-such", which does not exist')]);
});
