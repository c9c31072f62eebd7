import { renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SPRITES } from "../../../tests/support/avatar-files.ts";
import { runCli, scratchFolder, standInModel, startCli, startServe } from "../../../tests/support/cli.ts";

const MESSAGES = "/api/characters/Mira/rooms/main/messages";
const ask = ({ url, token }, path, init) =>
  fetch(url + path, { ...init, headers: { authorization: `Bearer ${token}`, ...init?.headers } });

test("an old Node gets a message, and nothing else is loaded", async () => {
  const pretend = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"22.18.0"})';
  const { code, stderr } = await runCli(["serve"], { nodeFlags: ["--import", pretend] });
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining("needs Node 22.19 or newer, and this is 22.18.0"),
  ]);
});

test.each([
  [["serve"], { OPENAI_API_KEY: "sk-secret" }, "OPENAI_API_KEY is set, but GREENROOM_MODEL is not"],
  [["chat"], { GREENROOM_MODEL: "m", OPENAI_API_KEY: " " }, "nothing says where that model is served"],
  [["chat"], { GREENROOM_MODEL: "m", OPENAI_BASE_URL: "localhost" }, "OPENAI_BASE_URL: expected an address"],
  [
    ["chat"],
    { GREENROOM_MODEL: "m", OPENAI_BASE_URL: "http://127.0.0.1:9/v1", GREENROOM_CONTEXT_TOKENS: "8k" },
    "GREENROOM_CONTEXT_TOKENS: ",
  ],
  [["serve", "--port", "http"], {}, "from 0 to 65535"],
  [["sevre"], {}, "Did you mean serve?"],
])("%j with %j names the cause, with no stack", async (args, env, cause) => {
  const { code, stderr } = await runCli(args, { env });
  expect([code, stderr, /\n\s+at |sk-secret/.test(stderr)]).toEqual([
    1,
    expect.stringContaining(cause),
    false,
  ]);
});

describe("serve", () => {
  test("serves its page and a chat, and keeps both its token and its history over a restart", async () => {
    const first = await startServe();
    const page = await fetch(first.url);
    expect(page.headers.get("content-security-policy")).toContain("default-src 'none'");
    for (const [, asset] of (await page.text()).matchAll(/(?:src|href)="(.*?)"/g))
      expect((await fetch(`${first.url}/${asset}`)).status).toBe(200);
    const { outcome } = await (
      await ask(first, MESSAGES, { method: "POST", body: '{"text":"hello"}' })
    ).json();
    expect(outcome.text).toContain("not a language model");

    const busy = await runCli(["serve", "--port", first.port]);
    expect([busy.code, busy.stderr]).toEqual([
      1,
      expect.stringMatching(/^error \(conflict\): Port \d+ is already in use.*\n.*another port.*\n$/),
    ]);
    first.child.kill("SIGINT");
    expect(await first.ended).toMatchObject({ code: 0, stderr: "" });

    expect(statSync(join(first.data, "token")).mode & 0o077).toBe(0);
    const second = await startServe({ data: first.data });
    expect((await (await ask({ ...second, token: first.token }, MESSAGES)).json()).messages).toHaveLength(2);
  });

  test("SIGTERM lets a reply finish, and a token that was given is never printed", async () => {
    const { promise: signalled, resolve } = Promise.withResolvers();
    const env = await standInModel(async function* () {
      yield "First part. ";
      await signalled;
      yield "Second part.";
    });
    const server = await startServe({ env: { ...env, GREENROOM_TOKEN: "given-token" } });
    const response = await ask(server, MESSAGES, {
      method: "POST",
      body: '{"text":"hi"}',
      headers: { accept: "text/event-stream" },
    });
    server.child.kill("SIGTERM");
    await server.printed(/Finishing/);
    resolve();
    expect(await response.text()).toContain('"text":"First part. Second part."');
    const { code, stdout } = await server.ended;
    expect([code, stdout.includes("given-token"), stdout.includes("stand-in")]).toEqual([0, false, true]);
  });

  test("a data folder that cannot be used stops it at once", async () => {
    const cwd = scratchFolder();
    writeFileSync(
      join(cwd, "greenroom.db"),
      "This is not a database, though it is long enough to have a header.".repeat(9),
    );
    for (const [data, cause] of [
      ["greenroom.db", "Cannot keep data"],
      [".", "storage_error"],
    ])
      expect(await runCli(["serve", "--port", "0", "--data", data], { cwd })).toMatchObject({
        code: 1,
        stdout: "",
        stderr: expect.stringContaining(cause),
      });
  });
});

describe("chat", () => {
  test("the rehearsal looks things up and asks for approval, in English and Chinese", async () => {
    const input = [
      "\ufeffI like oolong tea.",
      "",
      "What did I say about tea?",
      "Note: buy <b>more</b>",
      "yes",
      "记一下：买茶",
      "不",
      "Roll a d2",
    ].join("\r\n");
    const { code, stdout, stderr } = await runCli(["chat", "--rehearse"], {
      input,
      env: { OPENAI_API_KEY: "unused" },
    });
    expect([code, stderr]).toEqual([0, expect.stringContaining("not a language model")]);
    expect(stdout.trimEnd().split("\n").slice(1)).toEqual([
      "Mira: I looked back through this chat and found: “I like oolong tea.”",
      'Approve save_note {"text":"buy <b>more</b>"}? (yes or no)',
      "Mira: Saved. Here is the note.",
      'Approve save_note {"text":"买茶"}? (yes or no)',
      "Mira: 没有获得批准，所以我什么也没保存。",
      expect.stringMatching(/^Mira: The die says [12]\.$/),
    ]);
  });

  test("it answers from what `ingest` added, and names the source", async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "rules.txt"), "Refunds take nine days.");
    await runCli(["ingest", "rules.txt"], { cwd });
    const { stdout, stderr } = await runCli(["chat"], {
      cwd,
      input: "What do the documents say about refunds?",
    });
    expect([stdout, stderr]).toEqual([
      expect.stringContaining("nine days. [1]"),
      expect.stringMatching(/\[1\] rules/),
    ]);
  });

  test("only the next line answers a request, which stays open over a restart", async () => {
    const cwd = scratchFolder();
    expect((await runCli(["chat"], { cwd, input: "Note: tea\nhello\nyes\n" })).stdout).not.toContain("Saved");
    expect((await runCli(["chat"], { cwd, input: "/requests\ny\n" })).stdout).toContain("Saved");
  });

  test("every approval of a reply is asked, and a reply that was cut short says so", async () => {
    const tool_calls = ["tea", "milk", "jam"].map((text, index) => ({
      index,
      id: `call_${text}`,
      type: "function",
      function: { name: "save_note", arguments: JSON.stringify({ text }) },
    }));
    const env = await standInModel((prompt) =>
      prompt.includes("<report id")
        ? ["Told", { finish_reason: "length" }]
        : ["I will ask.", { delta: { tool_calls }, finish_reason: "tool_calls" }],
    );
    const { stdout, stderr } = await runCli(["chat"], { env, input: "Note all three\nyes\nno\nyes\n" });
    expect(stdout.match(/I will ask|Told|tea|milk|jam/g).join()).toBe(
      "I will ask,tea,Told,milk,Told,jam,Told",
    );
    expect(stderr.match(/cut short/g)).toHaveLength(3);
  });

  test("a model's text cannot steer the terminal", async () => {
    const env = await standInModel(() => ["Look \x1b", "[2J \x9b31m\x07 \x1b]0;title\x07 \u202eover\rhere."]);
    const { stdout } = await runCli(["chat"], { env, input: "hello\n" });
    expect([stdout.includes("here."), stdout.match(/(?!\n)[\p{Cc}\u202e]/u)]).toEqual([true, null]);
  });

  test("Ctrl-C interrupts a reply that is streaming", async () => {
    const env = await standInModel(async function* () {
      yield "First part. And";
      await new Promise(() => {});
    });
    const { child, printed, ended } = startCli(["chat"], { env });
    child.stdin.write("hello\n");
    await printed(/First part/);
    child.kill("SIGINT");
    expect((await ended).stderr).toBe("(interrupted)\n");
  });

  test("a model that fails is a coded error, and a failing exit code", async () => {
    const { code, stderr } = await runCli(["chat"], { env: await standInModel(() => []), input: "hello\n" });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^error \(\w+\): /)]);
  });
});

test.each([
  ["an attachment", "rooms/main/attachments?name=list.txt", "Tea"],
  ["a sticker", "stickers", Object.values(SPRITES)[0]],
])("doctor notices that the folder which held %s is lost", async (_, path, body) => {
  const server = await startServe();
  await ask(server, MESSAGES, { method: "POST", body: JSON.stringify({ text: "Hello" }) });
  expect((await ask(server, `/api/characters/Mira/${path}`, { method: "POST", body })).ok).toBe(true);
  server.child.kill("SIGTERM");
  await server.ended;
  const doctor = () => runCli(["doctor", "--data", server.data]);
  expect(await doctor()).toMatchObject({ code: 0 });
  const folder = join(server.data, "greenroom.db-files");
  renameSync(folder, `${folder}-lost`);
  const { code, stdout } = await doctor();
  expect([code, stdout]).toEqual([1, expect.stringMatching(/FAIL +Files: .*\n.*greenroom\.db-files/)]);
});
