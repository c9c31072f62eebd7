import { defineTool, GreenroomError, type Store } from "@greenroom/core";
import type { Resources } from "@greenroom/media";
import * as z from "zod";
import { describeJob, type StartedJobs, startedJobs } from "./started-jobs.ts";

const input = z.strictObject({ resourceId: z.string().describe("An id from list_resources") });

/** A file whose time has changed is hashed again, and may hold gigabytes. */
const HASHING_TIMEOUT_MS = 35_000;

type Installs = StartedJobs<z.infer<typeof input>>;

const listResources = (resources: Resources, installs: Installs) =>
  defineTool({
    name: "list_resources",
    description: "List what can be installed, with its state, its size in bytes and its latest download.",
    input: z.strictObject({}),
    mutatesData: false,
    access: "owner",
    timeoutMs: HASHING_TIMEOUT_MS,
    run: async (_, context) => ({
      resources: await Promise.all(
        (await resources.list()).map(async (status) => {
          const [latest] = await installs.recent(context, status.id);
          return latest && status.state !== "ready" ? { ...status, download: describeJob(latest) } : status;
        }),
      ),
    }),
  });

const installResource = (resources: Resources, installs: Installs) =>
  defineTool({
    name: "install_resource",
    description: "Download a resource: install it, update it to the catalogue's version, or repair it.",
    input,
    mutatesData: true,
    timeoutMs: HASHING_TIMEOUT_MS,
    async run({ resourceId }, context) {
      if ((await resources.status(resourceId)).state === "ready") return { status: "already_ready" };
      const underWay = await installs.pending(context, resourceId);
      if (underWay) return { alreadyUnderWay: describeJob(underWay) };
      await installs.start(context, resourceId, { resourceId });
      return { status: "started" };
    },
  });

const cancelInstall = (resources: Resources, installs: Installs) =>
  defineTool({
    name: "cancel_resource_install",
    description: "Stop a download. Installing again goes on from where it stopped.",
    input,
    mutatesData: true,
    requiresConfirmation: false,
    idempotent: true,
    run: async ({ resourceId }, context) => ({
      cancelled: await installs.cancel(context, (await resources.status(resourceId)).id),
    }),
  });

const cleanResource = (resources: Resources, installs: Installs) =>
  defineTool({
    name: "clean_resource",
    description: "Delete a resource's downloaded files. Files that people added or changed are spared.",
    input,
    mutatesData: true,
    idempotent: true,
    timeoutMs: HASHING_TIMEOUT_MS,
    async run({ resourceId }, context) {
      if (!(await installs.pending(context, resourceId))) return resources.clean(resourceId);
      const message = `"${resourceId}" is being downloaded.`;
      throw new GreenroomError("conflict", { message, hint: "Cancel the download first." });
    },
  });

export function resourceWork(store: Store, resources: Resources) {
  const job = resources.installJob;
  const installs = startedJobs(store, job);
  const tools = [listResources, installResource, cancelInstall, cleanResource];
  return { jobs: [job], tools: tools.map((tool) => tool(resources, installs)) };
}
