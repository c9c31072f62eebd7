import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { randomGguf } from "./random-gguf.ts";

export interface LlamaServer {
  /** Ends in /v1. */
  readonly baseURL: string;
  /** Whether its one slot is working on a request. */
  isBusy(): Promise<boolean>;
  /** For the latest request. One that nobody stops fills the context, which is over 20,000. */
  tokensWritten(): Promise<number>;
  stop(): Promise<void>;
}

const START_MS = 60_000;

const FLAGS = [
  ...["--host", "127.0.0.1", "--port", "0", "--offline"],
  ...["--jinja", "--chat-template", "chatml", "--temp", "0"],
  ...["--ctx-size", "32768", "--parallel", "1", "--threads", "1", "--slots"],
];

/** Starts the `llama-server` on PATH with random weights. Later `flags`, such as `--embeddings`, win. */
export async function startLlamaServer(flags: readonly string[] = []): Promise<LlamaServer> {
  const folder = await mkdtemp(join(tmpdir(), "greenroom-llama-"));
  const model = join(folder, "random.gguf");
  await writeFile(model, randomGguf());

  const child = spawn("llama-server", ["--model", model, ...FLAGS, ...flags], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  let running = true;
  child.stderr.on("data", (chunk) => (log += chunk));
  const ended = once(child, "close")
    .catch((error) => (log += error))
    .finally(() => (running = false));
  const stop = async () => {
    child.kill("SIGKILL");
    await ended;
    await rm(folder, { recursive: true, force: true });
  };

  for (const deadline = Date.now() + START_MS; running && Date.now() < deadline; await delay(50)) {
    const origin = /listening on (http:\/\/127\.0\.0\.1:\d+)\s/.exec(log)?.[1];
    if (!origin || !(await fetch(`${origin}/health`)).ok) continue;
    const slot = async () => (await (await fetch(`${origin}/slots`)).json())[0];
    return {
      baseURL: `${origin}/v1`,
      isBusy: async () => (await slot()).is_processing,
      tokensWritten: async () => [(await slot()).next_token].flat()[0].n_decoded,
      stop,
    };
  }
  await stop();
  throw new Error(`llama-server did not start. Is it on PATH?\n${log.slice(-2000)}`);
}
