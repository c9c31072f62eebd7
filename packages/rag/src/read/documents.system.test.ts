import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { memoryStore } from "@greenroom/agent";
import { expect, test } from "vitest";
import { createKnowledge, readDocument } from "../index.ts";

const folder = resolve(
  import.meta.dirname,
  "../../../..",
  process.env.GREENROOM_DATA ?? "../shared/data",
  "documents",
);
const manifest = JSON.parse(readFileSync(resolve(folder, "manifest.json"), "utf8"));
const collapsed = (text) => text.replace(/\s+/g, " ");

test.each(manifest)("$file yields its phrase, or says that it is a scan", async ({ file, phrase }) => {
  const source = { name: basename(file), bytes: readFileSync(resolve(folder, file)) };
  const knowledge = createKnowledge({ store: memoryStore() });
  if (phrase === null) {
    await expect(knowledge.addFile(source)).rejects.toThrow(/no text layer/);
    expect(await knowledge.list()).toEqual([]);
    return;
  }
  expect(collapsed((await readDocument(source)).text)).toContain(phrase);
  await knowledge.addFile(source);
  expect(collapsed((await knowledge.search(phrase)).map(({ text }) => text).join(" "))).toContain(phrase);
});
