import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { memoryStore } from "greenroom";
import { readCard, readSprites } from "greenroom/cards";
import { twitch } from "greenroom/channels";
import { createAvatars } from "greenroom/media";
import { createServer } from "greenroom/server";
import { reply } from "greenroom/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { live2d, SPRITES, STAND_IN_CORE, vrm } from "../../../tests/support/avatar-files.ts";
import { json, v3 } from "../../../tests/support/cards.ts";
import { scratchFolder } from "../../../tests/support/cli.ts";
import { agree, open, sees, serveScripted } from "../../../tests/support/console-page.ts";
import { twitchStandIn } from "../../../tests/support/twitch-stand-in.ts";
import { tone } from "../../media/test/tone.mjs";
import { consolePages } from "../src/pages.ts";

vi.setConfig({ testTimeout: 90_000 });

const ROOM = "twitch:#pier";
const POLL = { timeout: 20_000, interval: 50 };
const assets = Object.entries(SPRITES).map(([name, bytes]) => ({
  type: "emotion",
  name,
  ext: "png",
  uri: `data:image/png;base64,${bytes.toString("base64")}`,
}));
const { card } = readCard(json(v3({ name: "Mira", first_mes: "Hello.", assets })));

const LIVE2D_SCRIPTS = {
  "live2dcubismcore.min.js": STAND_IN_CORE,
  "cubism.min.js": readFileSync("node_modules/untitled-pixi-live2d-engine/dist/cubism.min.js"),
};

/** Mira in a Twitch chat, with a voice that hums until it is hushed, however slow the machine is. */
async function onTwitch({ without = "", pictures = readSprites(card) } = {}) {
  const data = scratchFolder();
  for (const [name, script] of Object.entries(LIVE2D_SCRIPTS))
    if (name !== without) writeFileSync(join(data, name), script);
  const [chat, store, prompts] = [await twitchStandIn(), memoryStore(), []];
  const avatars = createAvatars({
    store,
    directory: join(data, "avatars"),
    pictures: async () => pictures,
  });
  const hushed = new AbortController();
  const voice = {
    async *speak(_, { signal }) {
      for (; !hushed.signal.aborted && !signal.aborted; await delay(180)) yield tone(200);
    },
  };
  const script = ({ messages }) => {
    prompts.push(messages[0].content);
    return reply('<say emotion="happy" gesture="wave">Welcome aboard.</say>');
  };
  const parts = { store, avatars, pages: consolePages(data), voice: () => voice };
  const served = await serveScripted(script, { typingDelays: false }, parts);
  const channel = twitch(chat.options);
  await served.mira.connect(channel);
  await expect.poll(() => channel.connection.state.status, POLL).toBe("connected");
  async function stageLink() {
    const headers = { authorization: `Bearer ${served.server.token}` };
    const init = { method: "POST", headers, body: JSON.stringify({ room: ROOM }) };
    const { token } = await (await fetch(`${served.url}/api/characters/Mira/stages`, init)).json();
    return `${served.url}/stage.html#token=${token}`;
  }
  return { ...served, chat, parts, avatars, prompts, stageLink, hush: () => hushed.abort() };
}

/** Opens the stage with an ear on whatever reaches the speakers, and a list of the scripts that it loads. */
async function watch(link) {
  const scripts = [];
  const page = await open(link, { viewport: { width: 320, height: 240 } }, (opened) => {
    opened.on("request", (request) => scripts.push(...(request.url().match(/\w+\.js$/) ?? [])));
    return opened.addInitScript(() => {
      const { connect } = AudioNode.prototype;
      AudioNode.prototype.connect = function (to) {
        if (to instanceof AudioDestinationNode)
          globalThis.ear = connect.call(this, new AnalyserNode(this.context));
        return connect.call(this, to);
      };
    });
  });
  page.setDefaultTimeout(25_000);
  await page.locator('[data-status="live"]').waitFor();
  return { page, scripts };
}

const loudness = (page) =>
  page.evaluate(() => {
    const wave = new Float32Array(1_024);
    globalThis.ear?.getFloatTimeDomainData(wave);
    return Math.max(...wave);
  });

/** Which of the avatar's parts and the caption's letters a screenshot shows, and whether the rest is transparent. */
async function look(page, name) {
  const folder = name && process.env.GREENROOM_SCREENSHOTS;
  const shot = await page.screenshot({ omitBackground: true, path: folder && join(folder, `${name}.png`) });
  return page.evaluate(async (base64) => {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]),
    );
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const counts = {};
    for (let at = 0; at < data.length; at += 4) {
      const key = data
        .slice(at, at + 4)
        .map((part) => (part > 200 ? 1 : part < 55 ? 0 : 2))
        .join("");
      counts[key] = (counts[key] ?? 0) + 1;
    }
    const colours = Object.entries({ face: "0011", mouth: "1001", joy: "0101", letters: "1111" });
    const shown = colours.flatMap(([part, key]) => (counts[key] > 40 ? part : []));
    return counts["0000"] > data.length / 8 ? shown : [...shown, "background"];
  }, shot.toString("base64"));
}

const RIGS = {
  sprites: { scripts: [], cues: "(normal, happy) and a gesture (none)" },
  vrm: {
    file: { name: "Panels.vrm", bytes: vrm() },
    scripts: ["vrm.js"],
    cues: "a gesture (nod, shake_head, tilt_head, bow, wave)",
  },
  live2d: {
    file: { name: "wren.zip", bytes: live2d() },
    scripts: ["min.js", "live2d.js", "min.js"],
    cues: "a gesture (wave)",
  },
};

test.each(Object.keys(RIGS))(
  "a live comment becomes sound, a caption and a moving mouth: %s",
  async (kind) => {
    const { chat, avatars, prompts, stageLink, hush } = await onTwitch();
    const { file, cues, scripts: loaded } = RIGS[kind];
    if (file) await avatars.bind("Mira", (await avatars.add(file)).id);
    const { page, scripts } = await watch(await stageLink());
    await page.locator(`[data-drawn="${kind}"]`).waitFor();
    await expect.poll(() => look(page, `${kind}-resting`), POLL).toEqual(["face"]);
    expect([scripts, await loudness(page)]).toEqual([["stage.js", ...loaded], 0]);

    chat.say("ann", "@mira_bot hello!");
    await sees(page, "Welcome aboard.");
    await expect.poll(() => look(page, `${kind}-talking`), POLL).toEqual(["face", "mouth", "joy", "letters"]);
    await expect.poll(() => loudness(page), POLL).toBeGreaterThan(0.1);
    expect(prompts).toEqual([expect.stringContaining(cues)]);

    hush();
    await expect
      .poll(async () => (await look(page)).filter((part) => part !== "letters"), POLL)
      .toEqual(["face"]);
    await expect.poll(() => chat.posts.length, POLL).toBe(1);
  },
);

test("the console uploads an avatar and makes a link, which outlasts a restart until it is revoked", async () => {
  const { link, server, mira, url, parts } = await onTwitch();
  const console = await open(link, { viewport: { width: 1_100, height: 1_000 } });
  await console.getByRole("link", { name: "Stage" }).click();
  await console.getByLabel("Room", { exact: true }).fill(ROOM);
  await console.getByRole("button", { name: "Make a link" }).click();
  const { page } = await watch(await console.getByLabel("Stage link").inputValue());
  await page.locator('[data-drawn="sprites"]').waitFor();

  const upload = (name, buffer) =>
    console
      .getByLabel("Drop an avatar")
      .setInputFiles({ name, mimeType: "application/octet-stream", buffer });
  await upload("cut.vrm", vrm().subarray(0, 900));
  await sees(console, "not a whole VRM file");
  await upload("Panels.vrm", vrm());
  for (const each of [page, console]) await each.locator('[data-drawn="vrm"]').waitFor();
  await look(console, "console");

  await server.close({ drainMs: 0 });
  await page.locator('[data-status="connecting"]').waitFor();
  const restarted = createServer({ ...parts, token: server.token, characters: [mira] });
  onTestFinished(() => restarted.close({ drainMs: 0 }));
  await restarted.listen({ port: Number(new URL(url).port) });
  await page.locator('[data-status="live"]').waitFor();
  await mira.say({ room: { id: ROOM, kind: "group" }, text: "We are back." });
  await sees(page, "We are back.");

  await console.getByRole("button", { name: `Revoke the link for ${ROOM}` }).click();
  await agree(console);
  await sees(page, "This link does not work");
  await expect.poll(() => look(page), POLL).not.toContain("face");
});

test("the console skips what is being said on a stage", async () => {
  const { chat, link, stageLink } = await onTwitch();
  const { page } = await watch(await stageLink());
  const console = await open(link);
  await console.getByRole("link", { name: "Stage" }).click();
  chat.say("ann", "@mira_bot hello!");
  await expect.poll(() => loudness(page), POLL).toBeGreaterThan(0.1);
  await console.getByRole("button", { name: `Skip what is being said in ${ROOM}` }).click();
  await page.locator('.figure[data-state="idle"]').waitFor();
  await expect.poll(() => loudness(page), POLL).toBe(0);
});

test.each(Object.keys(LIVE2D_SCRIPTS))("without %s, the stage says where to get it", async (name) => {
  const { avatars, stageLink } = await onTwitch({ without: name });
  await avatars.bind("Mira", (await avatars.add(RIGS.live2d.file)).id);
  await sees((await watch(await stageLink())).page, `${name} in the data folder`);
});

test("a character with no picture puts no error in the browser's console", async () => {
  const { stageLink } = await onTwitch({ pictures: {} });
  const errors = [];
  const page = await open(await stageLink(), {}, (opened) =>
    opened.on("console", (line) => line.type() === "error" && errors.push(line.location().url)),
  );
  await page.locator(".figure .portrait").waitFor();
  expect(errors).toEqual([]);
});

test("a character with no picture is on stage as the console draws it, until it is given an avatar", async () => {
  const { avatars, stageLink } = await onTwitch({ pictures: {} });
  const { page } = await watch(await stageLink());
  const portrait = page.locator(".figure .portrait");
  expect((await portrait.boundingBox()).height).toBeGreaterThan(120);
  expect(await look(page, "likeness")).not.toContain("background");
  await avatars.bind("Mira", (await avatars.add({ name: "face.png", bytes: Object.values(SPRITES)[0] })).id);
  await page.locator('[data-drawn="sprites"]').waitFor();
  expect(await portrait.count()).toBe(0);
});
