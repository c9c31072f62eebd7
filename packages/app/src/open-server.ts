import type { Command } from "commander";
import { GreenroomError } from "greenroom";
import { createServer } from "greenroom/server";
import { Cast } from "./cast/cast.ts";
import { chosenModel, operatorToken, withModelFlags } from "./config.ts";
import { consoleRoutes } from "./console-routes.ts";
import { OPERATOR } from "./mira.ts";
import { type ProjectFlags, storeOf, withProjectFlags } from "./open-project.ts";
import { consolePages } from "./pages.ts";
import type { Config } from "./project/define-config.ts";
import { openWorkspace } from "./wiring.ts";

export interface ServerFlags extends ProjectFlags {
  readonly allowHost?: string[];
  readonly allowOrigin?: string[];
}

export const withServerFlags = (command: Command): Command => withModelFlags(withProjectFlags(command));

function refuseStrayChannels({ channels = [] }: Config, { members }: Cast): void {
  const ids = members.flatMap(({ id, persona }) => (persona ? id : []));
  const stray = Array.isArray(channels) ? undefined : Object.keys(channels).find((id) => !ids.includes(id));
  if (stray === undefined) return;
  const message = `The configuration has channels for "${stray}", which is no character's id.`;
  throw new GreenroomError("invalid_options", { message, hint: `Use one of: ${ids.join(", ")}.` });
}

/** All that `serve` runs, and `doctor` checks. Nothing listens yet. */
export function openServer(config: Config, flags: ServerFlags) {
  const model = chosenModel(config, flags);
  const { token, generated } = operatorToken(flags.data);
  const store = storeOf(flags);
  const workspace = openWorkspace(store, flags.data, config);
  const cast = new Cast(workspace, model || flags.rehearse ? { model } : undefined);
  const server = createServer({
    store,
    token,
    operator: OPERATOR,
    hosts: flags.allowHost,
    origins: flags.allowOrigin,
    routes: consoleRoutes(cast),
    pages: consolePages(workspace.data),
    knowledge: workspace.knowledge,
    ...workspace.media.parts,
  });
  return {
    server,
    cast,
    isTokenGenerated: generated,
    async start(): Promise<void> {
      // A store that cannot be opened should stop the command, and not fail its first request.
      await server.launcher.step("store", () => server.clients.list());
      await server.launcher.step("characters", () => cast.start(server.characters));
      refuseStrayChannels(config, cast);
    },
    close: () => server.close().then(() => cast.close()),
  };
}
