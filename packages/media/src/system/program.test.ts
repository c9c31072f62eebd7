import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { GreenroomError } from "@greenroom/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith, isAlive } from "../../test/kit.mjs";
import { withoutPaths } from "./errors.ts";
import { inScratch } from "./files.ts";
import { inJobFolder } from "./job-folder.ts";
import { readProgram, runProgram } from "./program.ts";
import { createLock } from "./waiting.ts";

const node = { name: "Engine", command: process.execPath, install: "Install it with `get engine`." };
const IDLE = "setInterval(() => {}, 1000)";
const spawning = (options) =>
  `console.log("" + require("child_process").spawn(process.execPath, ["-e", "${IDLE}"], ${JSON.stringify(options)}).pid);`;
const allGone = (pids) => vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), 10_000);

test("arguments reach the program as they are, with no shell", async () => {
  const words = ["$(echo hi); `a` | b", "*", ""];
  const printed = await text(readProgram(node, ["-p", "JSON.stringify(process.argv.slice(1))", ...words]));
  expect(JSON.parse(printed)).toEqual(words);
});

test("a program gets the host's variables, but only the credentials that it is given", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const kept = ["CUDA_VISIBLE_DEVICES", "TOKENIZERS_PARALLELISM", "HTTPS_PROXY"];
  const names = [...kept, "OPENAI_API_KEY", "GREENROOM_TOKEN", "PGPASSWORD", "DATABASE_URL", "VOICE_KEY"];
  names.push("DB_PASS", "MYSQL_PWD", "SSH_AUTH_SOCK", "SENTRY_DSN", "REDIS_URL");
  for (const name of names) vi.stubEnv(name, "1");
  for (const name of ["REDIS_URL", "HTTPS_PROXY"]) vi.stubEnv(name, "tcp://:hunter2@127.0.0.1");
  const script = "process.argv.slice(1).filter((name) => process.env[name]).join()";
  const printed = await text(readProgram({ ...node, env: { VOICE_KEY: "1" } }, ["-p", script, ...names]));
  expect(printed.trim().split(",")).toEqual([...kept, "VOICE_KEY"]);
});

test("cancelling ends children, also one that left the process group", async () => {
  const stop = new AbortController();
  const pids = [];
  const script = `console.log("" + process.pid); ${spawning({})} ${spawning({ detached: process.platform === "linux" })} ${IDLE}`;
  const onLine = (line) => pids.push(Number(line)) === 3 && stop.abort(new Error("enough"));
  await expect(runProgram(node, ["-e", script], { signal: stop.signal, onLine })).rejects.toThrow("enough");
  expect(pids.every(Number.isInteger)).toBe(true);
  await allGone(pids);
});

test("a child left behind with the pipes open neither blocks nor survives", async () => {
  const [pid] = await runProgram(node, ["-e", `${spawning({ stdio: "inherit" })} process.exit(0)`]);
  expect(pid).toMatch(/^\d+$/);
  await allGone([Number(pid)]);
});

test("a killed host leaves neither a program nor its scratch files", async () => {
  const script = `
    import { runProgram } from ${JSON.stringify(new URL("program.ts", import.meta.url).href)};
    import { inScratch } from ${JSON.stringify(new URL("files.ts", import.meta.url).href)};
    const program = { name: "x", command: process.execPath, install: "" };
    const args = ["-e", "fs.writeFileSync('speech.wav', ''); console.log(String(process.pid)); ${IDLE}"];
    inScratch((cwd) => runProgram({ ...program, cwd }, args, { onLine: console.log }));`;
  const TMPDIR = folderWith();
  const host = spawn(process.execPath, ["--input-type=module", "-e", script], {
    env: { ...process.env, TMPDIR },
  });
  const pid = Number(await once(host.stdout, "data"));
  const speech = join(TMPDIR, readdirSync(TMPDIR)[0], "speech.wav");
  expect([isAlive(pid), existsSync(speech)]).toEqual([true, true]);
  host.kill("SIGKILL");
  await allGone([pid]);
  await vi.waitFor(() => expect(readdirSync(TMPDIR)).toEqual([]), 10_000);
});

test("a scratch folder that cannot be made is reported without its path", async () => {
  vi.stubEnv("TMPDIR", join(folderWith(), "gone"));
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(inScratch(async () => {})).rejects.toMatchObject({
    code: "storage_error",
    message: expect.not.stringContaining("gone"),
  });
});

test("a program that prints a great deal does not stall", async () => {
  const script = `for (const out of [process.stdout, process.stderr]) out.write("line\\n".repeat(100000))`;
  expect(await runProgram(node, ["-e", script])).toHaveLength(30);
});

test("leaving the loop ends the program", async () => {
  let pid = 0;
  for await (const chunk of readProgram(node, ["-e", `console.log(String(process.pid)); ${IDLE}`])) {
    pid = Number(chunk);
    break;
  }
  expect([pid > 0, isAlive(pid)]).toEqual([true, false]);
});

test("failures say what happened and what to do", async () => {
  const missing = { ...node, command: join(folderWith(), "engine") };
  for (const attempt of [runProgram(missing, []), text(readProgram(missing, []))].map((run) =>
    run.catch((e) => e),
  )) {
    expect(await attempt).toMatchObject({ code: "engine_missing", hint: node.install });
  }
  await expect(runProgram(node, ["-e", IDLE], { timeoutMs: 50 })).rejects.toMatchObject({ code: "timeout" });
  await expect(
    runProgram(node, ["-e", `console.error("no /home/ann/a.pth"); process.exit(3)`]),
  ).rejects.toMatchObject({
    code: "engine_failed",
    message: "Engine ended with code 3: no a.pth",
  });
});

test.each([
  ["open '/home/ann/my voices/a.wav'", "open 'a.wav'"],
  ["C:\\Users\\ann\\a.pth failed", "a.pth failed"],
  ["C:\\Users\\Ann Lee\\voices\\a.pth failed", "a.pth failed"],
  ["/home/ann/my voices/a.wav: no such file", "a.wav: no such file"],
  ["file:/tmp/x/in: 3/4 and/or http://host/a/b", "file:in: 3/4 and/or http://host/a/b"],
])("%s loses its folders", (given, shown) => expect(withoutPaths(given)).toBe(shown));

test("a waiter that gives up lets nobody jump the queue", async () => {
  const lock = createLock();
  const release = await lock();
  const stop = new AbortController();
  const second = lock(stop.signal);
  const third = vi.fn();
  const last = lock().then(third);
  stop.abort(new Error("no"));
  await expect(second).rejects.toThrow("no");
  expect(third).not.toHaveBeenCalled();
  release();
  await last;
});

test.each([
  ["a failure with attempts left", 1, undefined, 1],
  ["a shutdown", 3, "closed", 1],
  ["the last failure", 3, undefined, 0],
  ["a cancellation", 1, "lease_lost", 0],
])("a job's folder after %s", async (_, attempt, code, left) => {
  const parent = folderWith({ "greenroom-job-abandoned/a.wav": "" });
  utimesSync(join(parent, "greenroom-job-abandoned"), 0, 0);
  const signal = code
    ? AbortSignal.abort(new GreenroomError(code, { message: "", hint: "" }))
    : new AbortController().signal;
  await expect(
    inJobFolder(parent, { jobId: "a/b", attempt, signal }, () => Promise.reject(new Error("x"))),
  ).rejects.toThrow("x");
  expect(readdirSync(parent)).toHaveLength(left);
});
