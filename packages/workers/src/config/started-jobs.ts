import {
  defineCollection,
  GreenroomError,
  type Job,
  type JobDefinition,
  type Store,
  storeKey,
  type ToolContext,
} from "@greenroom/core";

interface Started {
  readonly key: string;
  readonly requesterId: string;
  readonly dueAt: number;
}

export type StartedJob = Job & Pick<Started, "requesterId">;

const records = defineCollection<Started>("started-jobs", ({ key, dueAt }) => [{ key, order: dueAt }]);
const RECENT = 20;

const isPending = ({ status }: Job): boolean => status === "queued" || status === "running";

/** What a model may know of a job. */
export const describeJob = ({ status, progress, error }: Job) => ({
  status,
  ...(status === "running" && { progress }),
  ...(error && { error: `${error.message} ${error.hint}` }),
});

export type StartedJobs<Input> = ReturnType<typeof startedJobs<Input>>;

/** One kind of job, filed by its subject (a room, a voice, a resource), so that later tools can find it. */
export function startedJobs<Input>(store: Store, job: JobDefinition<Input>) {
  const keyOf = ({ characterId }: ToolContext, subject: string) => storeKey(characterId, job.name, subject);

  /** Newest first. */
  async function recent(context: ToolContext, subject: string): Promise<StartedJob[]> {
    const found = await records.find(store, {
      keys: [keyOf(context, subject)],
      descending: true,
      limit: RECENT,
    });
    const jobs = await Promise.all(found.map(({ id }) => context.jobs.get(id)));
    return found.flatMap(({ value: { requesterId } }, at) =>
      jobs[at] ? [{ ...jobs[at], requesterId }] : [],
    );
  }

  return {
    recent,
    pending: async (context: ToolContext, subject: string) =>
      (await recent(context, subject)).find(isPending),

    async start(context: ToolContext, subject: string, input: Input): Promise<void> {
      const { jobId } = await context.startJob(job, input);
      const dueAt = (await context.jobs.get(jobId))?.dueAt ?? 0;
      await store.commit([
        records.put(jobId, { key: keyOf(context, subject), requesterId: context.requester.id, dueAt }),
      ]);
    },

    /** Stops the requester's own jobs, or anyone's for an owner. Resolves to how many. */
    async cancel(context: ToolContext, subject: string): Promise<number> {
      let cancelled = 0;
      for (const { id, requesterId } of (await recent(context, subject)).filter(isPending)) {
        if (!context.requesterIsOwner && requesterId !== context.requester.id) continue;
        try {
          await context.jobs.cancel(id);
          cancelled++;
        } catch (error) {
          const hadEnded = error instanceof GreenroomError && error.code === "conflict";
          if (!hadEnded) throw error;
        }
      }
      return cancelled;
    },
  };
}
