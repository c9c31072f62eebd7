import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, globSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { compileCache } from "../support/compile-cache.ts";
import { factFrom } from "../support/memory-tags.ts";

const root = resolve(import.meta.dirname, "../..");
const read = (path) => readFileSync(join(root, path), "utf8");

const ANSWER =
  '<decision action="reply" targets="1" reasons="natural_reaction" length="brief"/><say>Morning.</say>';

const says = (content) => ({ delta: { content }, finish_reason: "stop" });

function calls(name, input) {
  const call = {
    index: 0,
    id: "call_1",
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  };
  return { delta: { tool_calls: [call] }, finish_reason: "tool_calls" };
}

/** It calls the example server's tool and reads out the result, and plays the start page's conversation. */
function choiceFor({ messages, tools = [] }) {
  const prompt = JSON.stringify(messages);
  const offers = (name) => tools.some((tool) => tool.function.name === name);
  if (prompt.includes("<person who=")) {
    const facts = factFrom({ messages }, "Bergen", "Lives in Bergen");
    return says(JSON.stringify({ facts }));
  }
  const tins = prompt.match(/tins\W+(\d+)/)?.[1];
  if (tins) return says(`${tins} tins.`);
  if (offers("check_stock")) return calls("check_stock", { tea: "sencha" });
  if (offers("add_task") && prompt.includes("buy tea") && !prompt.includes("<report "))
    return calls("add_task", { task: "buy tea" });
  return says(prompt.includes("<report ") ? "It's on the list." : ANSWER);
}

const service = createServer(async (request, response) => {
  const chunk = { choices: [{ index: 0, ...choiceFor(await json(request)) }] };
  response
    .writeHead(200, { "content-type": "text/event-stream" })
    .end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
}).listen(0, "127.0.0.1");
await once(service, "listening");
afterAll(() => service.close());

function commandFor(example) {
  const cwd = mkdtempSync(join(tmpdir(), "greenroom-example-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const env = {
    ...compileCache,
    PATH: process.env.PATH,
    PORT: "0",
    GREENROOM_MODEL: "stand-in",
    OPENAI_BASE_URL: `http://127.0.0.1:${service.address().port}/v1`,
  };
  return [
    process.execPath,
    ["--conditions=greenroom-source", join(root, example)],
    { cwd, env, timeout: 50_000 },
  ];
}

const run = (example) => promisify(execFile)(...commandFor(example));

test.each(globSync("examples/*.ts", { cwd: root, exclude: ["**/*.config.ts"] }))(
  "%s runs, prints something and exits",
  async (example) => {
    const { stdout, stderr } = await run(example);
    expect([stdout.trim() === "", stderr]).toEqual([false, ""]);
  },
);

test("the example server answers the request that it prints, with its tool, and stops cleanly", async () => {
  const server = spawn(...commandFor("examples/server/main.ts"));
  onTestFinished(() => void server.kill("SIGKILL"));
  const printed = String(await once(server.stdout, "data"));
  const [, url, authorization, body] = printed.match(/curl (\S+).*'authorization: (.*?)'.*--json '(.*)'/s);
  const response = await fetch(url, { method: "POST", headers: { authorization }, body });
  expect(await response.json()).toMatchObject({ outcome: { status: "replied", text: "3 tins." } });
  server.kill("SIGTERM");
  expect(await once(server, "exit")).toEqual([0, null]);
});

test("the README shows what its first example prints", async () => {
  expect(read("README.md")).toContain((await run("examples/hello.ts")).stdout);
});

test("the guide to features shows what its example prints, whose feature fits 60 lines", async () => {
  expect(read("docs/guides/feature.md")).toContain((await run("examples/feature.ts")).stdout);
  expect(read("examples/features/reminders.ts").split("\n").length).toBeLessThanOrEqual(60);
});

test.each([
  ["group-bot", "group-bot"],
  ["support-agent", "support-agent"],
  ["companion", "companion"],
  ["stream", "stream"],
  ["stories", "story"],
])("the guide %s shows all that its program prints", async (guide, program) => {
  const { stdout, stderr } = await run(`examples/guides/${program}.ts`);
  expect(read(`docs/guides/${guide}.md`)).toContain(`\`\`\`text\n${stdout}${stderr}\`\`\``);
});

test("the testing guide's tests pass", async () => {
  expect((await run("examples/guides/mira.test.ts")).stdout).toContain("pass 2");
});

test("the local model's program prints the reply", async () => {
  expect((await run("examples/guides/local-model.ts")).stdout).toBe("Morning.");
});

test("the start page's program adds a task once it is approved, and lists what it learned", async () => {
  const [node, args, options] = commandFor("examples/guides/start.ts");
  const running = promisify(execFile)(node, args, options);
  running.child.stdin.end("I live in Bergen.\nAdd buy tea to my list.\nyes\n/memory\n");
  const { stdout } = await running;
  expect(stdout).toMatch(/Approve\? add_task \{ task: 'buy tea' \}\n.+\n- Lives in Bergen\n$/);
  expect(readFileSync(join(options.cwd, "tasks.txt"), "utf8")).toBe("buy tea\n");
});

const unindent = (code) => code.replace(/^\s+/gm, "").trim();

const proseOf = (page) => read(page).replace(/```.*?```/gs, "");

/** A page's links into the repository. One that is only `#anchor` leads to the page itself. */
function linksOf(page) {
  const links = proseOf(page)
    .replace(/`[^`\n]*`/g, "")
    .matchAll(/\]\((?!https?:)(([^)#]*)#?([^)]*))\)/g);
  return [...links].map(([, link, path, anchor]) => ({
    link,
    anchor,
    file: path ? join(dirname(page), path) : page,
  }));
}

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

describe.each(globSync(["*.md", "docs/**/*.md"], { cwd: root, exclude: ["docs/api"] }))("%s", (page) => {
  test("quotes only code that an example runs", () => {
    const snippets = [...read(page).matchAll(/(?:<!-- (\S+) -->\s*)?```tsx?\n(.*?)```/gs)];
    const strays = snippets.filter(
      ([, source, code]) => !source || !unindent(read(source)).includes(unindent(code)),
    );
    expect(strays.map(([, , code]) => code)).toEqual([]);
  });

  test("links only to files that exist", () => {
    const missing = linksOf(page).filter(({ file }) => !existsSync(join(root, file)));
    expect(missing.map(({ link }) => link)).toEqual([]);
  });

  test("links only to headings that exist", () => {
    const missing = linksOf(page)
      .filter(({ file, anchor }) => anchor && file.endsWith(".md") && existsSync(join(root, file)))
      .filter(({ file, anchor }) => !anchorsOf(file).includes(decodeURIComponent(anchor)));
    expect(missing.map(({ link }) => link)).toEqual([]);
  });
});
