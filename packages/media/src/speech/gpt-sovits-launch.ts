import { sleep, systemClock } from "@greenroom/core";
import { engineFailed } from "../system/errors.ts";
import { runProgram } from "../system/program.ts";
import { request, type Server } from "../system/server.ts";
import { type GptSovitsInstall, pythonOf } from "./gpt-sovits-install.ts";

const POLL_MS = 250;

/** It has no health route, but FastAPI's own page answers once the models are loaded. */
export const isUp = (server: Server): Promise<boolean> =>
  request(server, "/docs", { signal: AbortSignal.timeout(3_000) }).then(
    (response) => response.arrayBuffer().then(Boolean, Boolean),
    () => false,
  );

/** Starts the server when nothing answers at its address, and stops only a server that it started. */
export function createLauncher(server: Server, install: Required<GptSovitsInstall>) {
  let owned: { stop: AbortController; ended: Promise<never>; isReady?: boolean } | undefined;

  function launch(): NonNullable<typeof owned> {
    const stop = new AbortController();
    const args = ["api_v2.py", "-a", "127.0.0.1", "-p", new URL(server.baseURL).port || "80"];
    const ended = runProgram(pythonOf(install), args, { signal: stop.signal }).then((log) => {
      throw engineFailed("The GPT-SoVITS server exited", log.at(-1) ?? "", "Run api_v2.py to see its log.");
    });
    ended.catch(() => (owned = undefined));
    return { stop, ended };
  }

  return {
    async ready(signal: AbortSignal): Promise<void> {
      if (owned?.isReady || (!owned && (await isUp(server)))) return;
      signal.throwIfAborted();
      owned ??= launch();
      const starting = owned;
      while (!(await isUp(server))) {
        await Promise.race([starting.ended, sleep(systemClock, POLL_MS, signal)]);
        signal.throwIfAborted();
      }
      starting.isReady = true;
    },
    async close(): Promise<void> {
      owned?.stop.abort();
      await owned?.ended.catch(() => {});
    },
  };
}
