import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { runCli, scratchFolder, startCli } from "../../../tests/support/cli.ts";
import { modelService } from "../../../tests/support/model-service.ts";

const root = resolve(import.meta.dirname, "../../..");

/** A folder in which Greenroom is installed. */
function project(files = {}) {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(root, join(cwd, "node_modules/greenroom"));
  symlinkSync(join(root, "node_modules/zod"), join(cwd, "node_modules/zod"));
  for (const [name, text] of Object.entries({ "package.json": '{ "type": "module" }', ...files }))
    writeFileSync(join(cwd, name), [text].flat().join("\n"));
  return cwd;
}

test("init writes a project whose test passes, and whose tool waits for approval", async () => {
  const cwd = project({
    "package.json": '{ "type": "commonjs", "dependencies": { "greenroom": "file:x" } }',
  });
  expect(await runCli(["init"], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("npm start"),
  });
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  expect(JSON.parse(read("package.json"))).toMatchObject({
    type: "module",
    dependencies: { greenroom: "file:x" },
  });
  expect(read(".gitignore")).toContain(".greenroom");
  const flags = ["--conditions=greenroom-source", "--test", "--test-reporter=tap"];
  expect((await promisify(execFile)(process.execPath, flags, { cwd, env: {} })).stdout).toContain("# pass 1");

  let calls = 0;
  const { baseURL } = await modelService({
    m: () => (calls++ ? "On the list." : { call: "add_task", input: { task: "Buy tea" } }),
  });
  const env = { GREENROOM_MODEL: "m", OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: "sk-right" };
  expect((await runCli(["chat"], { cwd, env, input: "Add it\nyes\n" })).stdout).toContain("On the list.");
  expect(read("tasks.txt")).toBe("Buy tea\n");

  writeFileSync(join(cwd, "greenroom.config.ts"), "// Mine");
  expect(await runCli(["init"], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already holds"),
  });
  expect(read("greenroom.config.ts")).toBe("// Mine");
});

test("init leaves a folder of someone's code alone", async () => {
  const cwd = project({ "clock.js": "", "package-lock.json": "{}" });
  expect(await runCli(["init"], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("clock.js"),
  });
});

test.each([
  ["bad syntax", ["export default {", "  tools: [,,", "};"], /config\.ts:3: /],
  [
    "a misspelt option",
    ["export default {", "  affinity: true,", "  tool: [],", "};"],
    /config\.ts:3: .*"tool"/,
  ],
  ["a wrong value", ["export default {", '  timeZone: "Mars",', "};"], /config\.ts:2: .*IANA/],
  ["a store", ["export default {", "  store: {},", "};"], /config\.ts:2: .*set by the command/],
  ["no default export", ["export const tools = [];"], /config\.ts: .*export default/],
  ["a missing package", ["// Mine", 'import "left-out";'], /config\.ts:2: .*left-out.*npm install/s],
  ["a bad tool in another file", ['import "./tool.ts";'], /tool\.ts:2: .*mutatesData/],
])("a configuration with %s names the line, and nothing is stored", async (_, lines, message) => {
  const tool = [
    'import { defineTool } from "greenroom"; import { z } from "zod";',
    'defineTool({ name: "a", description: "A.", input: z.object({}), run() {} });',
  ];
  const cwd = project({ "greenroom.config.ts": lines, "tool.ts": tool });
  expect(await runCli(["chat"], { cwd })).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect(existsSync(join(cwd, ".greenroom"))).toBe(false);
});

test("serve refuses channels for a character that does not exist", async () => {
  const cwd = project({ "greenroom.config.ts": "export default { channels: { Myra: [] } };" });
  const ended = await runCli(["serve", "--port", "0"], { cwd });
  expect(ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/"Myra".*\nUse one of: Mira/) });
});

test("serve and doctor use a project's model, feature and channel", async () => {
  const { baseURL } = await modelService({
    m: (prompt) => (prompt.includes("Tides turn.") ? "High tide." : "OK"),
  });
  const cwd = project({
    "own.ts": `import { openaiModel } from "greenroom/openai";
      const message = { room: { id: "pier:1", kind: "direct" }, from: { id: "pier:ann", name: "Ann" }, text: "Hi" };
      export default {
        model: openaiModel({ model: "m", baseURL: "${baseURL}", apiKey: process.env.KEY }),
        newRooms: "open",
        typingDelays: false,
        features: [{ name: "tides", setup: () => ({ blocks: [{ name: "tides", text: "Tides turn." }] }) }],
        channels: [{
          name: "pier",
          start(host) { if (process.env.SPEAK) host.hear(message); return () => {}; },
          send: async ({ text }) => console.log("Sent:", text),
        }],
      };`,
  });
  const doctor = (KEY) => runCli(["doctor", "--config", "own.ts"], { cwd, env: { KEY } });
  const sick = await doctor("sk-wrong");
  expect(sick.code).toBe(1);
  expect(sick.stdout).toMatch(
    /ok +Store.*new and empty.*\nok +Files.*\nFAIL +Model: .*\n +\S.*\nok +Channel pier of Mira: Connected.\nnone +Voice: Install/,
  );

  const env = { KEY: "sk-right", SPEAK: "1", GREENROOM_TOKEN: "a-long-enough-token-for-tests" };
  const { printed } = startCli(["serve", "--port", "0", "--config", "own.ts"], { cwd, env });
  await printed(/Sent: High tide\./);
  const [url] = await printed(/http:\/\/127\.0\.0\.1:\d+(?=\/)/);
  const headers = { authorization: `Bearer ${env.GREENROOM_TOKEN}` };
  const channels = `${url}/api/characters/Mira/channels`;
  expect(await (await fetch(channels, { headers })).json()).toEqual({
    channels: [{ name: "pier", inConfig: true, status: "connected" }],
  });
  expect((await fetch(`${channels}/pier`, { method: "DELETE", headers })).status).toBe(409);
  expect(await doctor("sk-right")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("A running server has it"),
  });
});

test("serve logs a model that fails, whether or not its fallback answers", async () => {
  let spare: string | number = "Still here.";
  const { baseURL } = await modelService({ main: () => 403, spare: () => spare });
  const cwd = project({
    "greenroom.config.ts": `import { openaiModel } from "greenroom/openai";
      const named = (model) => openaiModel({ model, baseURL: "${baseURL}", apiKey: "sk-right" });
      export default { model: [named("main"), named("spare")] };`,
  });
  const { printed, child, ended } = startCli(["serve", "--port", "0"], { cwd });
  const [, url, token] = await printed(/(http:\S+)\/#token=(\S+)\s/);
  const post = () =>
    fetch(`${url}/api/characters/Mira/rooms/main/messages`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({ text: "Morning!" }),
    });
  expect((await post()).status).toBe(200);
  spare = 403;
  expect((await post()).status).toBe(502);
  child.kill();
  expect((await ended).stderr.match(/model \w+ failed|could not answer/g)).toEqual([
    "model main failed",
    "model main failed",
    "model spare failed",
    "could not answer",
  ]);
});

test("ingest and eval use a project's embedder and model", async () => {
  const cwd = project({
    "greenroom.config.ts": `import { reply, scriptedModel } from "greenroom/testing";
      const embed = async (texts) => (console.error("Embedding"), texts.map(() => new Float32Array([1, 0])));
      export default {
        embedder: { id: "own", embed },
        model: scriptedModel(() => (console.error("Answering"), reply("At nine."))),
      };`,
    "hours.txt": "We open at nine.",
    "questions.csv": "question,answer\nWhen do you open?,nine",
  });
  expect(await runCli(["ingest", "hours.txt"], { cwd })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Embedding"),
  });
  expect(await runCli(["eval", "questions.csv", "--answers"], { cwd })).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/Embedding.*Answering/s),
  });
});
