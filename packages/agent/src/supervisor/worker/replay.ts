import { GreenroomError, type InputField, type Json } from "@greenroom/core";
import { callTool } from "../calls/call.ts";
import type { Permissions } from "../calls/permissions.ts";
import { failure, type RunAttempt } from "../runs/attempt.ts";
import { isUnsettled } from "../runs/effect-log.ts";
import { withStep } from "../runs/moves.ts";
import { canonical } from "../runs/payloads.ts";
import type { JournalStep } from "../runs/records.ts";

/** @limit Steps in one run of any worker */
const MOST_STEPS = 200;

const diverged = (worker: string, position: number) =>
  new GreenroomError("worker_failed", {
    message: `When "${worker}" started over, its step ${position + 1} was not the one in its journal.`,
    hint: "Make the same calls in the same order. Take anything that varies from a tool's result.",
  });

export const tooManySteps = (worker: string, limit: number): GreenroomError =>
  new GreenroomError("step_limit", {
    message: `"${worker}" was stopped after ${limit} steps without finishing.`,
    hint: "Give it a smaller task, or raise its `maxSteps` if its model ran out of them.",
  });

/**
 * Every kind of handoff takes its steps through here, one at a time and in the order asked. After a pause or
 * a crash the work starts over, and each step that the journal holds is answered from it.
 */
export class Replay {
  readonly permissions: Permissions;
  readonly #attempt: RunAttempt;
  readonly #resultLength: number;
  #position = 0;
  #last: Promise<unknown> = Promise.resolve();

  constructor(attempt: RunAttempt, permissions: Permissions, resultLength: number) {
    this.permissions = permissions;
    this.#attempt = attempt;
    this.#resultLength = resultLength;
  }

  /** Resolves once no step is under way. */
  async idle(): Promise<void> {
    for (let seen: unknown; seen !== this.#last; await seen) seen = this.#last;
  }

  /** Finishes the tool call at which the run stopped, before any of the worker's own code runs again. */
  async finishOpenCall(): Promise<void> {
    const { steps } = this.#attempt.journal.run;
    const step = steps.at(-1);
    if (step?.kind !== "tool" || !isUnsettled(step)) return;
    await this.#enqueue(() => this.#callTool(steps.length - 1, step));
  }

  call(name: string, input: Json | undefined): Promise<JournalStep> {
    return this.#next({ kind: "tool", name, input, status: "running" }, (position, step) =>
      this.#callTool(position, step),
    );
  }

  ask(name: string, question: string, fields: readonly InputField[]): Promise<JournalStep> {
    const { journal } = this.#attempt;
    return this.#next({ kind: "ask", name, status: "awaiting_approval" }, (position, step) => {
      journal.run = withStep(journal.run, position, step);
      return this.#attempt.suspend({ kind: "input", question, fields });
    });
  }

  /** Journals what a model answers, which must be JSON. */
  async model<Output>(produce: () => Promise<Output>): Promise<Output> {
    const { journal } = this.#attempt;
    const { result } = await this.#next(
      { kind: "model", name: "", status: "completed" },
      async (position, step) => {
        const answered = { ...step, result: { output: (await produce()) as Json } };
        journal.run = withStep(journal.run, position, answered);
        return answered;
      },
    );
    return result?.output as Output;
  }

  #callTool(position: number, step: JournalStep): Promise<JournalStep> {
    const { permissions } = this;
    return callTool({
      attempt: this.#attempt,
      permissions,
      position,
      step,
      resultLength: this.#resultLength,
    });
  }

  #next(
    wanted: JournalStep,
    take: (position: number, step: JournalStep) => Promise<JournalStep>,
  ): Promise<JournalStep> {
    const position = this.#position++;
    return this.#enqueue(() => {
      const { steps, worker } = this.#attempt.journal.run;
      if (position >= MOST_STEPS) throw tooManySteps(worker, MOST_STEPS);
      const known = steps[position];
      if (!known) return take(position, wanted);
      const isSame = known.kind === wanted.kind && known.name === wanted.name;
      if (!isSame || canonical(known.input) !== canonical(wanted.input)) throw diverged(worker, position);
      return isUnsettled(known) ? take(position, known) : known;
    });
  }

  /** A step that rejects has stopped the run, so a worker that catches the error cannot carry on. */
  #enqueue(work: () => JournalStep | Promise<JournalStep>): Promise<JournalStep> {
    const step = this.#last.then(() => {
      this.#attempt.throwIfStopped();
      return work();
    });
    this.#last = step.catch((error) => this.#attempt.stop(failure(error)));
    return step;
  }
}
