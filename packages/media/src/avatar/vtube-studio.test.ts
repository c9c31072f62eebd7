import { memoryStore } from "@greenroom/agent";
import { expect, onTestFinished, test, vi } from "vitest";
import { vacantURL } from "../../test/kit.mjs";
import { HARU, vtubeStandIn } from "../../test/vtube-studio.mjs";
import { createAvatars } from "./avatars.ts";
import { vtubeStudio } from "./vtube-studio.ts";

const soon = (read, expected) => vi.waitFor(() => expect(read()).toEqual(expected), 10_000);

function clientOf(url, store = memoryStore(), options = {}) {
  const client = vtubeStudio({ url, store, ...options });
  onTestFinished(() => client.close());
  return client;
}

async function connected(options) {
  const [studio, store] = [await vtubeStandIn(), memoryStore()];
  const client = clientOf(studio.url, store, options);
  await client.connect();
  const face = (emotion, gesture) => client.show({ type: "expression", emotion, gesture });
  return { studio, store, client, face, active: () => [...studio.active] };
}

test("permission is asked once, and again only when the token has been revoked", async () => {
  const { studio, store } = await connected();
  await clientOf(studio.url, store).connect();
  expect(studio.prompts).toBe(1);
  studio.token = "another";
  await clientOf(studio.url, store).connect();
  expect(studio.prompts).toBe(2);
});

test("it waits for the click, and after a refusal does not ask again unbidden", async () => {
  const studio = await vtubeStandIn();
  const click = Promise.withResolvers();
  studio.allows = click.promise;
  const client = clientOf(studio.url);
  const connecting = client.connect();
  await soon(() => client.status().state, "awaiting_permission");
  click.resolve(false);
  await expect(connecting).rejects.toMatchObject({ hint: expect.stringContaining("click Allow") });
  client.show({ type: "state", state: "thinking" });
  await soon(() => client.status().state, "denied");
  studio.allows = true;
  await client.connect();
  expect(studio.prompts).toBe(2);
});

test("one expression is on at a time, and none after closing", async () => {
  const { client, store, face, active } = await connected();
  face("happy");
  await soon(active, ["Happy"]);
  face("heart_eyes");
  await soon(active, ["HeartEyes"]);
  face("sad");
  await soon(active, []);
  await createAvatars({ store, vtubeStudio: client }).map("vts-aa11", { emotions: { sad: "exp_07" } });
  face("sad");
  await soon(active, ["exp_07"]);
  await client.close();
  expect([active(), client.status().state]).toEqual([[], "off"]);
});

test("a gesture plays its hotkey, and a cooldown is no error", async () => {
  const { studio, client, face, active } = await connected();
  face("normal", "pray");
  face("normal", "pray");
  face("happy");
  await soon(active, ["Happy"]);
  expect([studio.triggered, client.status().error]).toEqual([["h1"], undefined]);
});

test("a gesture leaves nothing switched on, and never changes the model", async () => {
  const { studio, store, client, face, active } = await connected();
  const hotkeys = [
    { name: "Heart Eyes", type: "ToggleExpression", file: "HeartEyes.exp3.json", hotkeyID: "h1" },
    { name: "Tongue", type: "ToggleExpression", file: "exp_07.exp3.json", hotkeyID: "h2" },
    { name: "Star outfit", type: "ChangeVTSModel", file: "other.vtube.json", hotkeyID: "h3" },
  ];
  studio.load({ ...HARU, hotkeys });
  await soon(() => client.status().model.motions, ["Heart Eyes", "Tongue"]);
  const { mapping } = await createAvatars({ store, vtubeStudio: client }).get("vts-aa11");
  expect(mapping.gestures).toEqual({ tongue_out: "Tongue" });
  face("happy", "tongue_out");
  await soon(active, ["Happy", "exp_07"]);
  face("normal");
  await soon(active, []);
  expect(studio.triggered).toEqual([]);
});

test("the mouth skips to the latest value rather than falling behind", async () => {
  const { studio, client } = await connected();
  for (const open of [0.2, 0.4, 0.9, 0]) client.show({ type: "mouth", open });
  await soon(() => studio.mouth, [0.2, 0]);
});

test("an unknown mouth parameter is reported with its remedy", async () => {
  const { client } = await connected({ mouthParameter: "ParamMouthOpenY" });
  client.show({ type: "mouth", open: 1 });
  await soon(() => client.status().error?.hint, expect.stringContaining("mouthParameter"));
});

test("after a lost connection it authenticates, subscribes and catches up", async () => {
  const { studio, client, face, active } = await connected();
  face("happy");
  await soon(active, ["Happy"]);
  studio.drop();
  await soon(() => client.status().state, "connecting");
  face("heart_eyes");
  await soon(active, ["HeartEyes"]);
  studio.load({ ...HARU, modelID: "bb22", expressions: ["love"] });
  await soon(active, ["love"]);
  expect([studio.prompts, client.status().model.id]).toEqual([1, "vts-bb22"]);
});

test("access revoked while connected stops it", async () => {
  const { studio, client } = await connected();
  studio.token = undefined;
  client.show({ type: "mouth", open: 1 });
  await soon(() => client.status().state, "denied");
});

test("a studio that is away or has its API off says what to switch on", async () => {
  const hint = expect.stringContaining("Start API");
  await expect(clientOf((await vacantURL()).replace("http", "ws")).connect()).rejects.toMatchObject({
    code: "engine_missing",
    hint,
  });
  const studio = await vtubeStandIn();
  studio.isOn = false;
  const client = clientOf(studio.url);
  await expect(client.connect()).rejects.toMatchObject({ hint });
  studio.isOn = true;
  await soon(() => client.status().state, "connected");
});
