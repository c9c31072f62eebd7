import { type ErrorInfo, type Progress, toError } from "@greenroom/core";

export interface LaunchStep {
  readonly name: string;
  readonly status: "running" | "completed" | "failed";
  readonly progress?: Progress;
  readonly error?: ErrorInfo;
}

/** The slow parts of starting up, so that a page can show them while the server already listens. */
export interface Launcher {
  /** Runs `work` as a named step, and settles as it does. Running a name again replaces its entry. */
  step<Result>(
    name: string,
    work: (report: (progress: Progress) => void) => Promise<Result>,
  ): Promise<Result>;
  progress(): { status: "starting" | "ready" | "failed"; steps: LaunchStep[] };
}

export function createLauncher(): Launcher {
  const steps = new Map<string, LaunchStep>();
  return {
    async step(name, work) {
      const set = (step: Omit<LaunchStep, "name">) => void steps.set(name, { name, ...step });
      let ended = false;
      set({ status: "running" });
      try {
        const result = await work((progress) => ended || set({ status: "running", progress }));
        set({ status: "completed" });
        return result;
      } catch (thrown) {
        set({ status: "failed", error: toError(thrown, "internal_error", "See the server's log.").toJSON() });
        throw thrown;
      } finally {
        ended = true;
      }
    },
    progress() {
      const all = [...steps.values()];
      const has = (status: LaunchStep["status"]) => all.some((step) => step.status === status);
      return { status: has("failed") ? "failed" : has("running") ? "starting" : "ready", steps: all };
    },
  };
}
