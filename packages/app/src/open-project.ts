import type { Command } from "commander";
import type { Store } from "greenroom";
import { postgresStore } from "greenroom/postgres";
import { modelOf, otherModelsOf, readModelSettings } from "./cast/model.ts";
import { chosenModel, openStore, settleModels, withDataFlag } from "./config.ts";
import { loadConfig } from "./project/load-config.ts";
import { openVault } from "./vault.ts";

export interface ProjectFlags {
  readonly data: string;
  readonly database?: string;
  readonly config?: string;
  readonly rehearse?: boolean;
}

export const withProjectFlags = (command: Command): Command =>
  withDataFlag(command)
    .option("--database <url>", "keep everything in Postgres, which several servers may share")
    .option(
      "--config <file>",
      "your own tools, features and more (default: greenroom.config.ts, if it is there)",
    );

export const storeOf = ({ data, database }: ProjectFlags): Store =>
  database === undefined ? openStore(data) : postgresStore(database);

/** The store and the models that `serve` would use, for a command that does one job and ends. */
export async function openProject(flags: ProjectFlags) {
  const config = await loadConfig(flags.config);
  const [store, vault] = [storeOf(flags), openVault(flags.data)];
  const settings = await readModelSettings(store);
  const others = otherModelsOf(vault, settings);
  return {
    store,
    config,
    others,
    embedder: settleModels(config, others).documentEmbedder,
    /** A function, since an environment that names only an embedder is no mistake until a model is wanted. */
    model: () => (flags.rehearse ? undefined : (chosenModel(config, flags) ?? modelOf(vault, settings))),
  };
}
