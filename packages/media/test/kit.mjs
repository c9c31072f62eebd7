import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export { tone } from "./tone.mjs";

/** A temporary folder for one test, holding these files. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "greenroom test "));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return folder;
}

/** A real HTTP server for one test. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  onTestFinished(close);
  return { baseURL: `http://127.0.0.1:${server.address().port}`, close };
}

/** The address of a port that this test has just given up. */
export async function vacantURL() {
  const { baseURL, close } = await listen(() => {});
  await close();
  return baseURL;
}

/** A zombie, which a container's first process may never collect, counts as gone. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** An installation whose `command` runs one of the stand-ins in programs/. `behave` sets its faults. */
export function install(program, files = {}) {
  const root = folderWith({ ...files, "behaviour.json": {}, "calls.jsonl": "" });
  const command = join(root, "program");
  const module = new URL(`programs/${program}.mjs`, import.meta.url).href;
  const main = new URL("programs/main.mjs", import.meta.url).href;
  const source = `import(${JSON.stringify(main)}).then((m) => m.main(${JSON.stringify(module)}, __dirname));`;
  writeFileSync(command, `#!${process.execPath}\n${source}\n`, { mode: 0o755 });
  return {
    root,
    command,
    behave: (behaviour) => writeFileSync(join(root, "behaviour.json"), JSON.stringify(behaviour)),
    calls: () => readFileSync(join(root, "calls.jsonl"), "utf8").split("\n").filter(Boolean).map(JSON.parse),
  };
}

export const installApplio = (files) =>
  install("applio", {
    "core.py": "",
    "logs/mika/model.pth": "",
    "logs/mika/added_mika_v2.index": "",
    ...files,
  });

const PRETRAINED = "GPT_SoVITS/pretrained_models";

export const installGptSovits = () =>
  install("gpt-sovits", {
    [`${PRETRAINED}/s1v3.ckpt`]: "base",
    [`${PRETRAINED}/v2Pro/s2Gv2Pro.pth`]: "base",
    [`${PRETRAINED}/gsv-v4-pretrained/s2Gv4.pth`]: "base",
    "GPT_SoVITS/configs/s2.json": { train: { seed: 1 }, data: {}, model: {} },
    "GPT_SoVITS/configs/s2v2Pro.json": { train: { seed: 2 }, data: {}, model: {} },
    "GPT_SoVITS/configs/s1longer-v2.yaml": "train:\n  precision: 16-mixed\noptimizer:\n  lr_init: 0.00001\n",
  });
