import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../test/kit.mjs";
import { writeWhole } from "./files.ts";

test("a write that fails midway leaves nothing behind", async () => {
  const folder = folderWith();
  async function* breaking() {
    yield new Uint8Array(100_000);
    throw new Error("No space left.");
  }
  await expect(writeWhole(join(folder, "voice.pth"), breaking())).rejects.toThrow("No space left.");
  expect(readdirSync(folder)).toEqual([]);
});
