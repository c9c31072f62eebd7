import { defineWorker, type Store, type WorkerSpec } from "@greenroom/core";
import type { Resources, Secrets } from "@greenroom/media";
import { KEYWORDS } from "../keywords.ts";
import { needs } from "./needs.ts";
import { resourceWork } from "./resource-tools.ts";
import { secretTools } from "./secret-tools.ts";

/** Options of {@link configWorker}: the resources and secrets that it manages. */
export interface ConfigWorkerOptions {
  /** The character's store. */
  readonly store: Store;
  readonly resources: Resources;
  readonly secrets?: Secrets;
}

const INSTRUCTIONS =
  "A secret comes only as an attached file. If one was typed, do not repeat it, and say that it should be replaced.";

/** Installs and removes what the host's catalogue offers, and sets secrets. Only owners can use it. */
export function configWorker(options: ConfigWorkerOptions): WorkerSpec {
  needs("configWorker", options, {
    store: "the character's store",
    resources: "createResources({ directory, catalogue })",
  });
  const { store, resources, secrets } = options;
  const { jobs, tools } = resourceWork(store, resources);
  return defineWorker({
    name: "config",
    keywords: KEYWORDS.config,
    description: `Shows, installs, updates, cancels and removes downloadable models and programs${secrets ? ", and sets secrets from attached files" : ""}.`,
    /** @limit A run of the config worker */
    timeoutMs: 45_000,
    jobs,
    tools: secrets ? [...tools, ...secretTools(secrets)] : tools,
    ...(secrets && { instructions: INSTRUCTIONS }),
  });
}
