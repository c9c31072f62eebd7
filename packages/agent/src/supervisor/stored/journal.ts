import { GreenroomError, LEASE_MS, storeKey, type Versioned, type Write } from "@greenroom/core";
import type { Runtime } from "../runtime.ts";
import { blankRun } from "./blank.ts";
import {
  type Effect,
  type Happening,
  type Ledger,
  ledgerId,
  ledgers,
  type RunRecord,
  runRecords,
  type Step,
} from "./records.ts";

export interface Entry {
  /** Called again with the newer ledger if another run for the same message came between. */
  readonly change?: (
    run: RunRecord,
    effects: readonly Effect[],
  ) => { run: RunRecord; effects?: readonly Effect[] };
  /** Left out of the commit if their conditions fail. */
  readonly writes?: readonly Write[];
  readonly sync?: boolean;
}

export function withStep(run: RunRecord, position: number, step: Step): RunRecord {
  return { ...run, steps: run.steps.toSpliced(position, 1, step) };
}

export function withEvent(run: RunRecord, event: Happening, at: number): RunRecord {
  const last = run.events.at(-1);
  const isUpdate = event.type === "tool.progressed" && last?.type === event.type;
  const kept = isUpdate ? run.events.slice(0, -1) : run.events;
  return { ...run, events: [...kept, { ...event, seq: (last?.seq ?? 0) + 1, at }] };
}

const NO_EFFECTS: readonly Effect[] = [];

/**
 * A run and its message's ledger, which are always committed together, and only over the versions last seen.
 * After a commit fails, every later one fails in the same way.
 */
export class Journal {
  /** May be changed freely. The next commit stores it. */
  run: RunRecord;
  /** How many commits went through. */
  commits = 0;
  /** Someone else wrote the run or erased its message. */
  isLost = false;
  readonly #runtime: Runtime;
  readonly #runId: string;
  readonly #ledgerId: string;
  #version: number;
  #ledger: Pick<Versioned<Ledger>, "version" | "value"> | undefined;
  #last: Promise<void> | undefined;

  private constructor(runtime: Runtime, run: RunRecord, version: number) {
    this.run = run;
    this.#runtime = runtime;
    this.#version = version;
    this.#runId = storeKey(run.characterId, run.handoff.runId);
    this.#ledgerId = ledgerId(run.characterId, run.handoff.room.id, run.handoff.messageId);
  }

  /** `version` is that of the stored run, and 0 for a new one. */
  static async open(runtime: Runtime, run: RunRecord, version: number): Promise<Journal> {
    const journal = new Journal(runtime, run, version);
    journal.#ledger = await ledgers.get(runtime.store, journal.#ledgerId);
    return journal;
  }

  get effects(): readonly Effect[] {
    return this.#ledger?.value.effects ?? NO_EFFECTS;
  }

  get isErased(): boolean {
    return this.#ledger?.value.erased === true;
  }

  get isStored(): boolean {
    return this.#version > 0;
  }

  commit(entry: Entry = {}): Promise<void> {
    this.#last = this.#last ? this.#last.then(() => this.#write(entry)) : this.#write(entry);
    return this.#last;
  }

  async #write({ change, writes = [], sync = false }: Entry): Promise<void> {
    const before = this.run;
    let extra = writes;
    while (true) {
      const changed = change?.(before, this.effects);
      if (changed) this.run = changed.run;
      if (this.isErased) this.run = blankRun(this.run);
      const version = this.#ledger?.version ?? 0;
      const effects = changed?.effects ?? this.effects;
      const value = effects === this.effects ? undefined : { ...this.#ledger?.value, effects };
      const ledger = value
        ? ledgers.put(this.#ledgerId, value, version)
        : ledgers.check(this.#ledgerId, version);
      const result = await this.#runtime.store.commit([this.#put(), ledger, ...extra], { sync });
      if (result.ok) {
        if (value) this.#ledger = { version: version + 1, value };
        this.#version++;
        this.commits++;
        return;
      }
      if (result.failed === 0) this.#lose();
      if (result.failed > 1) extra = [];
      this.#ledger = await ledgers.get(this.#runtime.store, this.#ledgerId);
      if (this.isErased) this.#lose();
    }
  }

  /** Each commit renews the lease, unless it is being given up. */
  #put(): Write {
    const updatedAt = this.#runtime.clock.now();
    const held = this.run.lease;
    const lease = held?.expiresAt ? { ...held, expiresAt: updatedAt + LEASE_MS } : held;
    return runRecords.put(this.#runId, { ...this.run, updatedAt, lease }, this.#version);
  }

  #lose(): never {
    this.isLost = true;
    throw new GreenroomError("lease_lost", {
      message: "The run was cancelled, or another process has taken it over.",
      hint: "Stop when the signal aborts.",
    });
  }
}
