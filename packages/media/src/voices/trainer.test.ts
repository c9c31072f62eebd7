import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test, vi } from "vitest";
import { folderWith, installGptSovits, isAlive } from "../../test/kit.mjs";
import { gptSovitsTrainer } from "./trainer.ts";
import { faultOf } from "./transcripts.ts";

function setUp(options) {
  const found = installGptSovits();
  const folder = folderWith({ "clips/a.wav": "" });
  const set = { language: "en", clips: [{ path: join(folder, "clips/a.wav"), text: "One | two\nthree." }] };
  const trainer = gptSovitsTrainer({ root: found.root, python: found.command, ...options });
  const scripts = () => found.calls().map(({ args }) => basename(args[1]));
  return { ...found, scripts, train: (call) => trainer.train(set, { folder, ...call }) };
}

test("it runs the six stages, reports their epochs, and returns the last weights", async () => {
  const { train, scripts } = setUp();
  const progress = vi.fn();
  const { gpt, sovits } = await train({ progress });
  expect([gpt, sovits].map((path) => readFileSync(path, "utf8"))).toEqual(["gpt 15", "sovits 8"]);
  expect(scripts()).toHaveLength(6);
  expect(progress).toHaveBeenCalledWith({ phase: "sovits", done: 8, total: 8 });
  expect(progress).toHaveBeenCalledWith({ phase: "gpt", done: 14, total: 15 });
});

test("v4 has its own script and no speaker stage", async () => {
  const { train, scripts } = setUp({ version: "v4", half: false });
  expect(readFileSync((await train()).sovits, "utf8")).toBe("sovits 2");
  expect(scripts().slice(1, 4)).toEqual([
    "2-get-hubert-wav32k.py",
    "3-get-semantic.py",
    "s2_train_v3_lora.py",
  ]);
});

test.each(["1-get-text.py", "2-get-sv.py", "s1_train.py"])(
  "%s exiting with 0 and no output fails, and a second try redoes only the rest",
  async (failAt) => {
    const { train, behave, scripts } = setUp();
    behave({ failAt });
    await expect(train()).rejects.toMatchObject({
      code: "engine_failed",
      message: expect.stringContaining("CUDA"),
    });
    behave({});
    await train();
    expect(scripts()).toHaveLength(7);
  },
);

test("cancelling ends the script", async () => {
  const { train, behave, calls } = setUp();
  behave({ hangAt: "1-get-text.py" });
  const stop = new AbortController();
  const training = train({ signal: stop.signal });
  await vi.waitFor(() => expect(calls()).toHaveLength(1), 10_000);
  stop.abort(new Error("cancelled"));
  await expect(training).rejects.toThrow("cancelled");
  expect(isAlive(calls()[0].pid)).toBe(false);
});

test("missing base weights stop it before it starts", async () => {
  const { train, calls } = setUp({ version: "v3" });
  await expect(train()).rejects.toMatchObject({
    code: "engine_missing",
    message: expect.stringContaining("s2Gv3.pth"),
  });
  expect(calls()).toEqual([]);
});

test.each([
  ["Café at nine, isn’t it?", "en", undefined],
  ["我在用 iPhone。", "zh", undefined],
  ["今日は晴れ。", "ja", undefined],
  ["...", "en", "no transcript"],
  ["thank you ".repeat(9), "en", "garbled"],
  ["你好 there", "en", "not in"],
  ["今日は晴れ。", "zh", "not in"],
])("the transcript %j in %s", (text, language, fault) => {
  expect(faultOf(text, language)).toEqual(fault && expect.stringContaining(fault));
});
