import { type Clock, GreenroomError, type Store, toError } from "@greenroom/core";

/** One piece of due work. It resolves to false if it found nothing to do. */
export type Chore = (signal: AbortSignal) => Promise<boolean>;

export interface Chores {
  /** False while a chore of this id is running, or has lately come to nothing. */
  isFree(id: string): boolean;
  spawn(id: string, chore: Chore): void;
}

export interface PumpOptions {
  readonly clock: Clock;
  /** Without it no timer is set outside `runDue`. */
  readonly auto: boolean;
  readonly onError: (error: GreenroomError) => void;
  /** Where all that `look` can find is listed by due time. A store that can watch it is hardly polled. */
  readonly due: { store: Store; collection: string; keys: readonly string[] };
  /** Spawns what is due, and returns the time at which more will be, if it knows. */
  readonly look: (chores: Chores) => Promise<number | undefined>;
}

const POLL_MS = 1_000;
/** How often a store that has a watcher is still polled, in case a call was lost. */
export const WATCHED_POLL_MS = 30_000;

/** The reason with which work is aborted when it should be handed back rather than given up. */
export const shutdown = (): GreenroomError =>
  new GreenroomError("closed", {
    message: "The work was stopped by a shutdown or by the deadline of `runDue`.",
    hint: "It goes on when this or another process next runs what is due.",
  });

/** Drives background work: on a timer, or only inside `runDue`. */
export class Pump {
  readonly #options: PumpOptions;
  readonly #running = new Map<string, { controller: AbortController; done: Promise<void> }>();
  /** Left alone until the next poll, so that a chore that keeps failing cannot spin. */
  readonly #resting = new Set<string>();
  readonly #pollMs: number;
  readonly #unwatch: (() => void) | undefined;
  #looking: Promise<unknown> = Promise.resolve();
  #timer: { at: number; background: boolean; cancel: () => void } | undefined;
  #restedAt = 0;
  #failing = false;
  #closed = false;

  constructor(options: PumpOptions) {
    this.#options = options;
    const { store, collection, keys } = options.due;
    const wake = () => this.#schedule(options.clock.now(), true);
    const onError = (error: unknown) => this.#report(error);
    this.#unwatch = options.auto ? store.watcher?.whileDue(collection, keys, { wake, onError }) : undefined;
    this.#pollMs = this.#unwatch ? WATCHED_POLL_MS : POLL_MS;
    wake();
  }

  /** Something changed that is due at `at`, or now. */
  wake(at?: number): void {
    const now = this.#options.clock.now();
    const isDue = at === undefined || at <= now;
    if (isDue) this.#resting.clear();
    this.#schedule(at ?? now, !isDue);
  }

  /** Works until nothing is due, or for `deadlineMs`, after which what still runs is handed back. */
  async runDue({ deadlineMs = Number.POSITIVE_INFINITY }: { deadlineMs?: number } = {}): Promise<void> {
    const { clock, auto } = this.#options;
    const until = clock.now() + deadlineMs;
    const { promise: late, resolve } = Promise.withResolvers<boolean>();
    const cancel = deadlineMs < 2 ** 31 ? clock.after(deadlineMs, () => resolve(true)) : undefined;
    this.#resting.clear();
    try {
      let isLate = false;
      while (!isLate && !this.#closed && clock.now() < until) {
        const ending = [...this.#running.values()];
        await this.#look();
        // A chore that ended during the look may have made more work due.
        const pending = [...ending, ...this.#running.values()].map(({ done }) => done);
        if (pending.length === 0) return;
        isLate = (await Promise.race([late, ...pending])) === true;
      }
      if (!auto) await this.#handBack();
    } finally {
      cancel?.();
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#unwatch?.();
    this.#timer?.cancel();
    await this.#looking;
    await this.#handBack();
  }

  async #handBack(): Promise<void> {
    const running = [...this.#running.values()];
    for (const { controller } of running) controller.abort(shutdown());
    await Promise.all(running.map(({ done }) => done));
  }

  #look(): Promise<number | undefined> {
    const chores: Chores = {
      isFree: (id) => !this.#closed && !this.#running.has(id) && !this.#resting.has(id),
      spawn: (id, chore) => this.#spawn(id, chore),
    };
    const looked = this.#looking.then(() => (this.#closed ? undefined : this.#options.look(chores)));
    this.#looking = looked.catch(() => {});
    return looked;
  }

  #spawn(id: string, chore: Chore): void {
    const controller = new AbortController();
    const done = chore(controller.signal)
      .catch((error) => this.#report(error))
      .then((progressed) => {
        this.#running.delete(id);
        if (progressed) this.#schedule(this.#options.clock.now(), false);
        else this.#resting.add(id);
      });
    this.#running.set(id, { controller, done });
  }

  #schedule(at: number, background: boolean): void {
    const { clock, auto } = this.#options;
    const set = this.#timer;
    if (!auto || this.#closed || (set && set.at <= at && (background || !set.background))) return;
    const delayMs = Math.min(Math.max(0, at - clock.now()), this.#pollMs);
    set?.cancel();
    const cancel = clock.after(delayMs, () => this.#poll(), { background });
    this.#timer = { at: clock.now() + delayMs, background, cancel };
  }

  async #poll(): Promise<void> {
    const { clock } = this.#options;
    this.#timer = undefined;
    if (clock.now() - this.#restedAt >= POLL_MS) {
      this.#resting.clear();
      this.#restedAt = clock.now();
    }
    let nextAt: number | undefined;
    try {
      nextAt = await this.#look();
      this.#failing = false;
    } catch (error) {
      // While the store is away, it is said once.
      if (!this.#failing) this.#report(error);
      this.#failing = true;
    }
    this.#schedule(nextAt ?? clock.now() + this.#pollMs, true);
  }

  #report(error: unknown): undefined {
    try {
      this.#options.onError(toError(error, "internal_error", "Background work tries again by itself."));
    } catch {
      // A faulty error handler has nowhere to report to, and must not stop the work.
    }
  }
}
