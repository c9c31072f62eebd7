import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import type { Cast } from "../cast/cast.ts";
import { variable } from "../config.ts";
import { findBrowser, openWindow } from "../desktop.ts";
import { MEDIA_HELP } from "../media/open-media.ts";
import { readSpeechKey } from "../media/speech.ts";
import { openServer, type ServerFlags, withServerFlags } from "../open-server.ts";
import { loadConfig } from "../project/load-config.ts";
import { REHEARSAL_NOTICE } from "../rehearsal/model.ts";
import { printable } from "../terminal/printable.ts";

interface Flags extends ServerFlags {
  readonly port: number;
  readonly host: string;
  readonly desktop?: boolean;
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Use a whole number from 0 to 65535.");
}

/** Resolves on the first SIGINT or SIGTERM. A later one ends the process at once. */
function stopRequested(): Promise<void> {
  return new Promise((stop) => {
    let firstAt: number | undefined;
    const onSignal = () => {
      firstAt ??= performance.now();
      // Under `npm start` one Ctrl-C arrives twice: from the terminal, and passed on by npm.
      if (performance.now() - firstAt > 500) process.exit(130);
      stop();
    };
    process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  });
}

function answering({ model, pinned }: Cast): string {
  if (model) return `Model: ${model.name} at ${model.provider}`;
  return pinned
    ? REHEARSAL_NOTICE
    : "Rehearsal: a few rules are answering. Connect a language model on that page.";
}

/** The server runs all the same, since the console is where keys are entered again. */
async function warnOfWrongSecret({ workspace: { store, vault, data, media } }: Cast): Promise<void> {
  // The start has tried to decrypt everything else.
  if (media.parts.secrets) await readSpeechKey(store, vault).catch(() => {});
  if (vault.unreadable.size === 0) return;
  const file = resolve(data, "secret");
  const [source, remedy] = variable("GREENROOM_SECRET")
    ? ["GREENROOM_SECRET", `set GREENROOM_SECRET to the earlier secret, or unset it if that is in ${file}`]
    : [`The secret in ${file}`, "put the earlier file back, or set GREENROOM_SECRET to the earlier secret"];
  const lines = [
    `\nWarning: ${source} is not the one that encrypted these, so they cannot be used:`,
    ...[...vault.unreadable].map((what) => `  ${what}`),
    `They are still stored. To use them, ${remedy}, and restart.`,
    "If that secret is lost, enter them again in the console.",
  ];
  console.error(printable(lines.join("\n")));
}

async function serve({ port, host, ...flags }: Flags): Promise<void> {
  const browser = flags.desktop ? findBrowser() : undefined;
  const { server, cast, isTokenGenerated, start, close } = openServer(await loadConfig(flags.config), flags);
  const stopped = stopRequested();
  try {
    await start();
    const { url } = await server.listen({ port, host });
    const link = `${url}/#token=${encodeURIComponent(server.token)}`;
    const shown = isTokenGenerated ? link : `${url}/  (sign in with GREENROOM_TOKEN)`;
    const data = flags.database ? "in Postgres" : resolve(flags.data);
    console.log(`Greenroom is running. Open\n\n  ${shown}\n\nData: ${data}\n${answering(cast)}`);
    console.log(cast.workspace.media.notice);
    await warnOfWrongSecret(cast);
    const window = browser ? openWindow(browser, link, flags.data) : undefined;
    await Promise.race([stopped, window?.closed ?? stopped]).finally(window?.close);
    console.log("Finishing the turns under way. Ctrl-C again stops at once.");
  } finally {
    await close();
  }
}

export function define(command: Command): void {
  withServerFlags(command)
    .option("--port <n>", "the port to listen on, or 0 for any that is free", parsePort, 4747)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--desktop", "open the console in a window of its own, and stop when it closes")
    .option("--allow-host <name...>", "host names to answer to, besides localhost")
    .option("--allow-origin <origin...>", "other sites whose pages may call it")
    .addHelpText(
      "after",
      "  GREENROOM_TOKEN   the operator's token; without it, one is generated and kept with the data",
    )
    .addHelpText(
      "after",
      "  GREENROOM_SECRET  encrypts the keys that are set in the console; by default likewise generated",
    )
    .addHelpText("after", MEDIA_HELP)
    .action(serve);
}
