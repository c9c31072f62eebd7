import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { memoryStore } from "@greenroom/agent";
import { expect, test } from "vitest";
import { fileServer } from "../../test/downloads.mjs";
import { folderWith } from "../../test/kit.mjs";
import { createResources } from "./resources.ts";
import { createSecrets, readSecret } from "./secrets.ts";
import { createVault } from "./vault.ts";

const MODEL = "0123456789".repeat(100);

async function setUp() {
  const [server, directory] = [await fileServer(), folderWith()];
  const at = (version, files) =>
    createResources({ directory, catalogue: [server.offer("asr", version, files)] });
  const resources = at("1", { "model.bin": MODEL, "bin/run": "program" });
  return { server, directory, at, resources, state: async () => (await resources.status("asr")).state };
}

test("a resource appears whole, once, and only after every file is checked", async () => {
  const { server, resources, state } = await setUp();
  const seen = [];
  const progress = (step) => seen.push({ ...step, isThere: existsSync(resources.path("asr")) });
  expect(await state()).toBe("missing");
  await Promise.all([resources.install("asr", { progress }), resources.install("asr")]);
  expect(seen.at(-1)).toEqual({ phase: "verifying", done: 1_007, total: 1_007, isThere: false });
  expect([await state(), server.ranges.length]).toEqual(["ready", 2]);
  expect(readFileSync(resources.path("asr", "model.bin"), "utf8")).toBe(MODEL);
});

test.each([undefined, "no-ranges"])("a cut download goes on (then: %s)", async (then) => {
  const { server, resources, state } = await setUp();
  server.fault = "cut";
  const error = await resources.install("asr").catch((thrown) => thrown);
  expect([error.code, error.message.includes("signed"), await state()]).toEqual([
    "download_failed",
    false,
    "missing",
  ]);
  server.fault = then;
  await resources.install("asr");
  expect([server.ranges, await state()]).toEqual([[undefined, "bytes=500-", undefined], "ready"]);
});

test.each([
  ["corrupt", "does not match its hash"],
  ["endless", "is larger than the catalogue says"],
])("a %s file is thrown away", async (fault, message) => {
  const { server, resources } = await setUp();
  server.fault = fault;
  await expect(resources.install("asr")).rejects.toThrow(message);
  expect(await resources.clean("asr")).toEqual({ freedBytes: 0, sparedFiles: 0 });
});

test("a cancelled download keeps its part until it is cleaned", async () => {
  const { server, directory, resources } = await setUp();
  server.fault = "hang";
  const stop = new AbortController();
  const call = { signal: stop.signal, progress: () => stop.abort(new Error("cancelled")) };
  await expect(resources.install("asr", call)).rejects.toThrow("cancelled");
  expect([await resources.clean("asr"), readdirSync(directory)]).toEqual([
    { freedBytes: 500, sparedFiles: 0 },
    [],
  ]);
});

test("an update keeps the old version until the new one is there", async () => {
  const { server, resources, at } = await setUp();
  await resources.install("asr");
  const next = at("2", { "model.bin": "better" });
  server.fault = "corrupt";
  await expect(next.install("asr")).rejects.toThrow();
  expect(await next.status("asr")).toMatchObject({ state: "outdated", installedVersion: "1" });
  server.fault = undefined;
  await next.install("asr");
  expect([(await next.status("asr")).state, existsSync(resources.path("asr"))]).toEqual(["ready", false]);
});

test("files that the user added or changed outlast repair and cleaning", async () => {
  const { resources, state } = await setUp();
  const at = (file) => resources.path("asr", file);
  await resources.install("asr");
  writeFileSync(at("bin/mine.pth"), "mine");
  utimesSync(at("model.bin"), 0, 0);
  expect(await state()).toBe("ready");
  rmSync(at("bin/run"));
  expect(await state()).toBe("damaged");
  await resources.install("asr");
  expect(await state()).toBe("ready");

  writeFileSync(at("bin/run"), "patched");
  utimesSync(at("bin/run"), 1, 1);
  await expect(resources.install("asr")).rejects.toMatchObject({ code: "conflict" });
  expect(await resources.clean("asr")).toEqual({ freedBytes: 1_000, sparedFiles: 2 });
  expect(["bin/mine.pth", "bin/run"].map((file) => readFileSync(at(file), "utf8"))).toEqual([
    "mine",
    "patched",
  ]);
});

test("only the catalogue can be installed, and only inside its folder", async () => {
  const { server, directory, resources, at } = await setUp();
  await expect(resources.install("../asr")).rejects.toMatchObject({
    code: "not_found",
    hint: "Choose one of: asr.",
  });
  for (const path of ["../x", "/x", "a/../../x", "a\\b", ".greenroom.json"]) {
    expect(() => at("1", { [path]: "x" })).toThrow(/relative path/);
  }
  const entry = server.offer("tool", "1", { run: "x" });
  const tools = createResources({
    directory,
    catalogue: [{ ...entry, files: [{ ...entry.files[0], executable: true }] }],
  });
  await tools.install("tool");
  expect(statSync(tools.path("tool", "run")).mode & 0o100).toBe(0o100);
});

test("a secret can be set and cleared, and is listed without its value", async () => {
  const store = memoryStore();
  const vault = createVault({ secret: "outside" });
  const secrets = createSecrets({ store, vault, names: { TTS_KEY: "For speech." }, clock: { now: () => 7 } });
  await secrets.set("TTS_KEY", " sk-hush\r\n");
  expect(await secrets.list()).toEqual([
    { name: "TTS_KEY", description: "For speech.", isSet: true, setAt: 7 },
  ]);
  await expect(secrets.set("TTS_KEY", "two\nlines")).rejects.toMatchObject({ code: "invalid_input" });
  await expect(secrets.set("constructor", "x")).rejects.toMatchObject({ code: "not_found" });
  expect(await readSecret(store, vault, "TTS_KEY")).toBe("sk-hush");
  await secrets.clear("TTS_KEY");
  expect(await readSecret(store, vault, "TTS_KEY")).toBeUndefined();
});

test("a secret is stored only encrypted, and opens only under the vault's own secret", async () => {
  const [store, names] = [memoryStore(), { KEY: "A key." }];
  expect(() => createSecrets({ store, names })).toThrow("createVault");
  expect(() => createVault({ secret: undefined })).toThrow("outside the store");
  expect(() => createVault({ secret: () => "" }).seal("a key", "sk-hush")).toThrow("createVault");
  await createSecrets({ store, names, vault: createVault({ secret: "one" }) }).set("KEY", "sk-hush");
  expect(JSON.stringify(store.snapshot())).not.toContain("hush");
  expect(await readSecret(store, createVault({ secret: () => "one" }), "KEY")).toBe("sk-hush");
  await expect(readSecret(store, createVault({ secret: "two" }), "KEY")).rejects.toThrow("another secret");
});
