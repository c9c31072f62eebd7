import { execFile } from "node:child_process";
import { once } from "node:events";
import { globSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";

const root = resolve(import.meta.dirname, "..");
const read = (path) => readFileSync(join(root, path), "utf8");

const ANSWER =
  '<decision action="reply" targets="1" reasons="natural_reaction" length="brief"/><say>Morning.</say>';
const service = createServer((_, response) => {
  const chunk = { choices: [{ index: 0, delta: { content: ANSWER }, finish_reason: "stop" }] };
  response
    .writeHead(200, { "content-type": "text/event-stream" })
    .end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
}).listen(0, "127.0.0.1");
await once(service, "listening");
afterAll(() => service.close());

async function run(example) {
  const cwd = mkdtempSync(join(tmpdir(), "greenroom-example-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const env = {
    PATH: process.env.PATH,
    GREENROOM_MODEL: "stand-in",
    OPENAI_BASE_URL: `http://127.0.0.1:${service.address().port}/v1`,
  };
  return promisify(execFile)(process.execPath, ["--conditions=greenroom-source", join(root, example)], {
    cwd,
    env,
    timeout: 25_000,
  });
}

test.each(globSync("examples/*.ts", { cwd: root }))(
  "%s runs, prints something and exits",
  async (example) => {
    const { stdout, stderr } = await run(example);
    expect([stdout.trim() === "", stderr]).toEqual([false, ""]);
  },
);

test("the README shows what its first example prints", async () => {
  expect(read("README.md")).toContain((await run("examples/hello.ts")).stdout);
});

const unindent = (code) => code.replace(/^\s+/gm, "").trim();

describe.each(globSync(["*.md", "docs/*.md"], { cwd: root }))("%s", (page) => {
  test("quotes only code that an example runs", () => {
    const snippets = [...read(page).matchAll(/(?:<!-- (\S+) -->\s*)?```ts\n(.*?)```/gs)];
    const strays = snippets.filter(
      ([, source, code]) => !source || !unindent(read(source)).includes(unindent(code)),
    );
    expect(strays.map(([, , code]) => code)).toEqual([]);
  });

  test("links only to files that exist", () => {
    const links = [
      ...read(page)
        .replace(/```.*?```|`[^`\n]*`/gs, "")
        .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ].map(([, target]) => target);
    expect(links.filter((target) => globSync(join(root, dirname(page), target)).length === 0)).toEqual([]);
  });
});
