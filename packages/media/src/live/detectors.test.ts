import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { folderWith } from "../../test/kit.mjs";

const MODEL = { "node_modules/@ricky0123/vad-web/dist/silero_vad_v6.onnx": "" };
const RUNTIME = "node_modules/onnxruntime-node/index.js";
const WORKING = `exports.Tensor = class {};
exports.InferenceSession = { create: async () => ({ run: async () => ({ output: { data: [0.75] } }) }) };`;

afterEach(() => vi.restoreAllMocks());

test.each([
  ["only `require` finds it, as through NODE_PATH", { ...MODEL, [RUNTIME]: WORKING }, 0.75, 0],
  ["it cannot be loaded", { ...MODEL, [RUNTIME]: "throw new Error('No binding.')" }, 1, 1],
])("the default detector hears when Silero is installed and %s", async (_, files, likelihood, warnings) => {
  const { createRequire } = await vi.importActual("node:module");
  const app = join(folderWith(files), "app.js");
  vi.resetModules();
  vi.doMock("node:module", () => ({ createRequire: () => createRequire(app) }));
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const { defaultDetector } = await import("./detectors.ts");
  for (let call = 0; call < 2; call++) {
    const detect = await defaultDetector().open();
    expect(await detect(new Int16Array(512).fill(9_000))).toBe(likelihood);
  }
  expect(warn).toHaveBeenCalledTimes(warnings);
});
