import { type ErrorInfo, type Payer, type SpendingScope, storeKey } from "@greenroom/core";
import * as z from "zod";
import { dayOf, type LocalTime } from "../prompt/local-time.ts";
import { type Accounts, type Entry, hashedId } from "./accounts.ts";
import { type StrangerLimits, strangerLimitsSchema } from "./allowance.ts";
import type { Ledger } from "./ledger.ts";

/** The tokens and model calls that have been used. */
export interface Spent {
  /** Input and output together. */
  readonly tokens: number;
  readonly calls: number;
}

/**
 * The most that may be spent in one local day: by the whole character, in each room and for each person. Turns,
 * workers and background tasks count, but not embedders, rerankers or speech. Each sender in a batch is charged the
 * whole turn.
 */
export type SpendingLimits = {
  /** The most `tokens` and `calls` in a day for the whole character. */
  readonly day?: Partial<Spent>;
  /** The most `tokens` and `calls` in a day for each room. */
  readonly room?: Partial<Spent>;
  /** The most `tokens` and `calls` in a day for each person. */
  readonly person?: Partial<Spent>;
  /** Limits for each non-owner who comes through a channel or a client credential. They are on unless `false`. */
  readonly stranger?: StrangerLimits | false;
};

const amount = z.int().min(0).optional();
const limit = z.strictObject({ tokens: amount, calls: amount }).optional();
export const spendingSchema = z.strictObject({
  day: limit,
  room: limit,
  person: limit,
  stranger: z.union([z.literal(false), strangerLimitsSchema]).optional(),
});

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

/** A new day overwrites the last. */
type Balance = Spent & { readonly day: string };

const NOTHING: Spent = { tokens: 0, calls: 0 };
const UNITS = ["calls", "tokens"] as const;

interface DailyLimitsOptions {
  readonly ledger: Ledger;
  readonly id: string;
  readonly accounts: Accounts;
  readonly localTime: LocalTime;
  readonly limits: SpendingLimits;
}

/**
 * Holds the ledger's chat calls to the daily limits. Each scope with a limit has a running total, which starts from
 * the ledger's rows for the day. A check then reads one record, and of two racing processes only one can win it.
 */
export class DailyLimits {
  readonly #options: DailyLimitsOptions;

  constructor(options: DailyLimitsOptions) {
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
    const wanted = this.#accountsOf(payer);
    const entries = await this.#options.accounts.read<Balance>(wanted.map(this.#keyOf));
    const spent = await this.#spentBy(wanted, entries);
    return Object.fromEntries(wanted.map(({ scope }, at) => [scope, spent[at]]));
  }

  #accountsOf({ roomId, personIds = [] }: Payer = {}): Account[] {
    const all: Account[] = [
      { scope: "day", id: "" },
      ...(roomId === undefined ? [] : [{ scope: "room", id: roomId } as const]),
      ...[...new Set(personIds)].map((id) => ({ scope: "person", id }) as const),
    ];
    return all.filter(({ scope }) => this.#options.limits[scope]);
  }

  readonly #keyOf = ({ scope, id }: Account) =>
    storeKey(this.#options.id, scope, scope === "day" ? id : hashedId(id));

  #spentBy(accounts: readonly Account[], entries: readonly Entry<Balance>[]): Promise<Spent[]> {
    return Promise.all(entries.map((entry, at) => this.#spentToday(accounts[at] as Account, entry)));
  }

  /** Only a clock that has itself passed midnight starts a new day. */
  async #spentToday({ scope, id }: Account, { value, since, now }: Entry<Balance>): Promise<Spent> {
    const { localTime, ledger } = this.#options;
    const day = dayOf(localTime, now);
    if (value && (since === undefined ? value.day : dayOf(localTime, since)) >= day)
      return { calls: value.calls, tokens: value.tokens };
    const spent = { ...NOTHING };
    for await (const { value: row } of ledger.read({
      from: day,
      to: day,
      ...(scope !== "day" && { [scope]: id }),
    })) {
      if (row.labels.kind !== "chat") continue;
      spent.calls += row.used.calls ?? 0;
      spent.tokens += (row.used.inputTokens ?? 0) + (row.used.outputTokens ?? 0);
    }
    return spent;
  }

  async #change(payer: Payer | undefined, more: Spent, enforce: boolean): Promise<Refusal | undefined> {
    const { accounts, localTime } = this.#options;
    const wanted = this.#accountsOf(payer);
    if (wanted.length === 0) return undefined;
    return accounts.change(wanted.map(this.#keyOf), async (entries: Entry<Balance>[]) => {
      const spent = await this.#spentBy(wanted, entries);
      const refusal = enforce
        ? wanted.map((account, at) => this.#refusal(account, spent[at] as Spent)).find(Boolean)
        : undefined;
      const added = refusal ? NOTHING : more;
      const writes = entries.flatMap((entry, at) => {
        if (refusal && !entry.setBack) return [];
        const { calls, tokens } = spent[at] as Spent;
        const day = dayOf(localTime, entry.now);
        return entry.put({ day, calls: calls + added.calls, tokens: tokens + added.tokens });
      });
      return { writes, result: refusal };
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
