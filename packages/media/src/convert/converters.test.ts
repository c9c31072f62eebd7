import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { decodeWav, encodeWav } from "@greenroom/core";
import { describe, expect, test } from "vitest";
import { folderWith, install, installApplio, listen, tone, vacantURL } from "../../test/kit.mjs";
import { rvcApi } from "../../test/rvc-api.mjs";
import { collect } from "../audio/pieces.ts";
import { applio } from "./applio.ts";
import { demucs } from "./demucs.ts";
import { rvcServer } from "./rvc-server.ts";

const wav = encodeWav(tone(200));
const rateOf = async (bytes) => (await collect(decodeWav(bytes))).sampleRate;

describe("Applio", () => {
  test.each([false, true])("finds its dialect once (hyphens: %s)", async (hyphens) => {
    const { root, command, behave, calls } = installApplio();
    behave({ hyphens });
    const converter = applio({ root, python: command });
    expect(await rateOf(await converter.convert(wav, { model: "mika", pitch: -3, indexRate: 1 / 3 }))).toBe(
      40_000,
    );
    await converter.convert(wav, { model: "mika" });
    expect(calls()).toHaveLength(3);
    expect(calls()[1].args.join(" ")).toMatch(/added_mika_v2\.index .* --pitch -3 --index.rate 0\.33$/);
  });

  test("names models by folder or file, and pairs each with its own index", async () => {
    const files = [
      "mika/G_2333.pth",
      "rin.pth",
      "katrin.index",
      "two/a.pth",
      "two/b.pth",
      "two/b.index",
      "two/trained_a.index",
    ];
    const { root, command, calls } = installApplio(
      Object.fromEntries(files.map((file) => [`logs/${file}`, ""])),
    );
    const converter = applio({ root, python: command });
    expect(await converter.models()).toEqual(["mika", "rin", "a", "b"]);
    for (const model of ["rin", "b"]) await converter.convert(wav, { model });
    const indexOf = ({ args }) => basename(args[args.indexOf("--index_path") + 1]);
    expect(calls().slice(1).map(indexOf)).toEqual(["", "b.index"]);
    await expect(converter.convert(wav, { model: "../core" })).rejects.toMatchObject({ code: "not_found" });
  });

  test("an exception that ends in exit code 0 is a failure, told without paths", async () => {
    const { root, command, behave } = installApplio();
    behave({ fault: "exception" });
    await expect(applio({ root, python: command }).convert(wav, { model: "mika" })).rejects.toMatchObject({
      code: "engine_failed",
      message: "Applio wrote no audio: An error occurred during execution: cannot load 'model.pth'",
    });
  });
});

describe("the rvc-python server", () => {
  test("conversions take turns, and none inherits another's settings", async () => {
    const api = rvcApi();
    const converter = rvcServer({ baseURL: (await listen(api.handle)).baseURL });
    expect(await converter.models()).toEqual(["mika", "rin 2"]);
    const results = [
      converter.convert(wav, { model: "mika", pitch: 12 }),
      converter.convert(wav, { model: "rin 2" }),
    ];
    expect(await rateOf((await Promise.all(results))[1])).toBe(40_000);
    expect(api.conversions).toMatchObject([
      { model: "mika", f0up_key: 12, f0method: "rmvpe" },
      { model: "rin 2", f0up_key: 0 },
    ]);
  });

  test("its failures are reported, and do not block the next call", async () => {
    const api = rvcApi();
    const converter = rvcServer({ baseURL: (await listen(api.handle)).baseURL, timeoutMs: 1_500 });
    await expect(converter.convert(wav, { model: "x" })).rejects.toThrow("400: Model x not found.");
    api.fault = "hang";
    await expect(converter.convert(wav, { model: "mika" })).rejects.toMatchObject({ code: "timeout" });
    api.fault = "error";
    await expect(converter.convert(wav, { model: "mika" })).rejects.toThrow(
      "500: CUDA out of memory at tmpab12.wav",
    );
    await expect(rvcServer({ baseURL: await vacantURL() }).models()).rejects.toMatchObject({
      code: "engine_missing",
      hint: expect.stringContaining("pip install rvc-python"),
    });
  });
});

test("Demucs reports its own progress, and fails if it writes no tracks", async () => {
  const separator = demucs({ command: install("demucs").command });
  const folder = folderWith();
  const [input, done] = [join(folder, "song.wav"), []];
  await expect(separator.separate(input, folder, {})).rejects.toMatchObject({ code: "engine_failed" });
  writeFileSync(input, wav);
  const { vocals } = await separator.separate(input, folder, { onProgress: (percent) => done.push(percent) });
  expect([basename(vocals), done]).toEqual(["vocals.wav", [0, 50, 100]]);
});
