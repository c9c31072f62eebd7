import {
  type Clock,
  defineCollection,
  type ErrorInfo,
  type Payer,
  type SpendingScope,
  type Store,
  storeKey,
} from "@greenroom/core";
import PQueue from "p-queue";
import * as z from "zod";
import { dayOf, type LocalTime } from "../prompt/local-time.ts";

export interface Spent {
  /** Input and output together. */
  readonly tokens: number;
  readonly calls: number;
}

/** The most that may be spent in one local day: by the whole character, in each room and for each person. */
export type SpendingLimits = { readonly [Scope in SpendingScope]?: Partial<Spent> };

const amount = z.int().min(0).optional();
const limit = z.strictObject({ tokens: amount, calls: amount }).optional();
export const spendingSchema = z.strictObject({ day: limit, room: limit, person: limit });

export interface Refusal {
  readonly scope: SpendingScope;
  /** Set when the limit is one person's. */
  readonly personId?: string;
  readonly error: ErrorInfo;
}

interface Account {
  readonly scope: SpendingScope;
  readonly id: string;
}

/** One record for each account. A new day overwrites the last. */
const accounts = defineCollection<Spent & { day: string }>("spending");

const NOTHING: Spent = { tokens: 0, calls: 0 };
const UNITS = ["calls", "tokens"] as const;

export interface LedgerOptions {
  readonly id: string;
  readonly store: Store;
  readonly clock: Clock;
  readonly localTime: LocalTime;
  readonly limits: SpendingLimits;
}

/** Today's spending, in the store. Only scopes that have a limit are counted. */
export class Ledger {
  readonly #options: LedgerOptions;
  /** Keeps this process's own changes from conflicting with each other. */
  readonly #queue = new PQueue({ concurrency: 1 });

  constructor(options: LedgerOptions) {
    this.#options = options;
  }

  /** Counts one call, unless a limit has been reached. Of two racing for the last call, one gets it. */
  reserve(payer: Payer | undefined): Promise<Refusal | undefined> {
    return this.#change(payer, { calls: 1, tokens: 0 }, true);
  }

  async add(payer: Payer | undefined, spent: Spent): Promise<void> {
    await this.#change(payer, spent, false);
  }

  async today(payer: Payer): Promise<{ [Scope in SpendingScope]?: Spent }> {
    const balances = await this.#read(this.#accountsOf(payer));
    return Object.fromEntries(balances.map(({ account, spent }) => [account.scope, spent]));
  }

  #accountsOf({ roomId, personIds = [] }: Payer = {}): Account[] {
    const all: Account[] = [
      { scope: "day", id: "" },
      ...(roomId === undefined ? [] : [{ scope: "room", id: roomId } as const]),
      ...[...new Set(personIds)].map((id) => ({ scope: "person", id }) as const),
    ];
    return all.filter(({ scope }) => this.#options.limits[scope]);
  }

  async #read(wanted: readonly Account[]) {
    const { id, store, clock, localTime } = this.#options;
    const today = dayOf(localTime, clock.now());
    const keyOf = (account: Account) => storeKey(id, account.scope, account.id);
    const found = await accounts.getMany(store, wanted.map(keyOf));
    return wanted.map((account, position) => {
      const { value, version = 0 } = found[position] ?? {};
      // A process whose clock is behind must not turn the day back.
      const { day, ...spent } = value && value.day >= today ? value : { ...NOTHING, day: today };
      return { account, key: keyOf(account), version, day, spent };
    });
  }

  async #change(payer: Payer | undefined, more: Spent, enforce: boolean): Promise<Refusal | undefined> {
    const wanted = this.#accountsOf(payer);
    if (wanted.length === 0) return undefined;
    return this.#queue.add(async () => {
      for (;;) {
        const balances = await this.#read(wanted);
        const refusal = balances
          .map(({ account, spent }) => enforce && this.#refusal(account, spent))
          .find(Boolean);
        if (refusal) return refusal;
        const writes = balances.map(({ key, version, day, spent: { calls, tokens } }) =>
          accounts.put(key, { day, calls: calls + more.calls, tokens: tokens + more.tokens }, version),
        );
        if ((await this.#options.store.commit(writes, { sync: false })).ok) return undefined;
      }
    });
  }

  #refusal({ scope, id }: Account, spent: Spent): Refusal | undefined {
    const most = this.#options.limits[scope];
    const unit = UNITS.find((each) => spent[each] >= (most?.[each] ?? Number.POSITIVE_INFINITY));
    if (!unit) return undefined;
    const whose = scope === "day" ? "The character" : `The ${scope} "${id}"`;
    const error = {
      code: "spending_limit",
      message: `${whose} has reached its limit of ${most?.[unit]} ${unit} a day.`,
      hint: `It starts again at local midnight. To allow more, raise \`spending.${scope}.${unit}\`.`,
    } as const;
    return { scope, error, ...(scope === "person" && { personId: id }) };
  }
}
