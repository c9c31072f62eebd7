import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { collect } from "../testing/collect.ts";
import { serve, streams } from "../testing/loopback.ts";
import { openaiModel } from "./index.ts";

const folder = resolve(
  import.meta.dirname,
  "../../../..",
  process.env.GREENROOM_DATA ?? "../shared/data",
  "streams",
);
const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));

test("the manifest lists every recording", () => {
  const recordings = readdirSync(folder).filter((name) => name.endsWith(".chunks.txt"));
  expect(manifest.map(({ file }) => file).sort()).toEqual(recordings.sort());
});

test.each(manifest)("$file", async ({ file, model, responses }) => {
  expect(responses).toHaveLength(1);
  const [{ text, reasoning, tool_calls, finish_reason, usage }] = responses;
  const lines = readFileSync(join(folder, file), "utf8").split("\n").filter(Boolean);
  const { baseURL } = await serve(streams(...lines, "[DONE]"));
  // xAI leaves its reasoning out of `completion_tokens`.
  const uncounted = file.includes("xai") ? usage.completion_tokens_details.reasoning_tokens : 0;

  expect(await collect(openaiModel({ model, baseURL }))).toMatchObject({
    error: undefined,
    text,
    reasoning,
    calls: tool_calls.map(({ id, name, arguments: input }) => ({ id, name, input })),
    usage: [
      [
        usage.prompt_tokens,
        usage.completion_tokens + uncounted,
        usage.prompt_tokens_details?.cached_tokens ?? 0,
      ],
    ],
    finish: finish_reason.replace("_", "-"),
  });
});
