import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { postgresStore } from "greenroom/postgres";
import { createServer } from "greenroom/server";
import {
  type CharacterFlags,
  configuredModel,
  openStore,
  operatorToken,
  withCharacterFlags,
} from "../config.ts";
import { consoleRoutes } from "../console-routes.ts";
import { MIRA, OPERATOR } from "../mira.ts";
import { consolePages } from "../pages.ts";
import { REHEARSAL_NOTICE } from "../rehearsal/model.ts";
import { openWorkspace, wireCharacter, workspaceRoutes } from "../wiring.ts";

interface Flags extends CharacterFlags {
  readonly port: number;
  readonly host: string;
  readonly database?: string;
  readonly allowHost?: string[];
  readonly allowOrigin?: string[];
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

async function serve({ port, host, allowHost, allowOrigin, ...flags }: Flags): Promise<void> {
  const model = configuredModel(flags);
  const { token, generated } = operatorToken(flags.data);
  const store = flags.database === undefined ? openStore(flags.data) : postgresStore(flags.database);
  const workspace = openWorkspace(store, flags.data);
  const server = createServer({
    store,
    token,
    operator: OPERATOR,
    hosts: allowHost,
    origins: allowOrigin,
    routes: [...consoleRoutes(model), ...workspaceRoutes(workspace)],
    pages: consolePages(),
  });
  const stopped = stopRequested();
  try {
    // A store that cannot be opened should stop the command, and not fail its first request.
    await server.launcher.step("store", () => server.clients.list());
    const { url } = await server.listen({ port, host });
    server.characters.set(wireCharacter(workspace, { id: MIRA.name, persona: MIRA, model }));
    const link = generated
      ? `${url}/#token=${encodeURIComponent(token)}`
      : `${url}/  (sign in with GREENROOM_TOKEN)`;
    const answering = model ? `Model: ${model.name} at ${model.provider}` : REHEARSAL_NOTICE;
    const data = flags.database ? "in Postgres" : resolve(flags.data);
    console.log(`Greenroom is running. Open\n\n  ${link}\n\nData: ${data}\n${answering}`);
    await stopped;
    console.log("Finishing the turns under way. Ctrl-C again stops at once.");
  } finally {
    await server.close();
    await Promise.all(server.characters.list().map((character) => character.close()));
  }
}

export function define(command: Command): void {
  withCharacterFlags(command)
    .option("--port <n>", "the port to listen on, or 0 for any that is free", parsePort, 4747)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--database <url>", "keep everything in Postgres, which several servers may share")
    .option("--allow-host <name...>", "host names to answer to, besides localhost")
    .option("--allow-origin <origin...>", "other sites whose pages may call it")
    .addHelpText(
      "after",
      "  GREENROOM_TOKEN   the operator's token; without it, one is generated and kept with the data",
    )
    .action(serve);
}
