import { defineJob, type JobDefinition } from "@greenroom/core";
import * as z from "zod";
import type { Resources } from "./resources.ts";

export type InstallJob = JobDefinition<{ resourceId: string }>;

export const installJobOf = (resources: Pick<Resources, "install" | "status">): InstallJob =>
  defineJob({
    name: "resource-install",
    input: z.strictObject({ resourceId: z.string() }),
    attempts: 5,
    concurrency: 2,
    async run({ resourceId }, { signal, progress }) {
      await resources.install(resourceId, { signal, progress });
      return { summary: `${resourceId} ${(await resources.status(resourceId)).version} is ready.` };
    },
  });
