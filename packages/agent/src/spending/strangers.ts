import { type ErrorInfo, GreenroomError, type Room, storeKey, wordLimit } from "@greenroom/core";
import type { Events } from "../events.ts";
import { type Accounts, type Entry, hashedId } from "./accounts.ts";
import {
  Allowance,
  type Cost,
  type Counters,
  fileCost,
  type Shortfall,
  type StrangerLimits,
} from "./allowance.ts";

/** Something that a person asks for, other than by a message. */
export interface Charge extends Omit<Cost, "repeats"> {
  readonly person: string;
  /** Where they ask for it. Without one, a refusal neither closes the limit nor raises `spending.refused`. */
  readonly room?: Room;
  /** Words of theirs, in whose language a refusal is written. */
  readonly text?: string;
}

/** What the person is given: the notice, and how long to wait. */
export const refusalOf = ({ notice, waitMs }: Shortfall, written: string): ErrorInfo => ({
  code: "rate_limited",
  message: wordLimit(notice, waitMs, written),
  hint: `Try again in ${Math.ceil(waitMs / 1_000)} s.`,
  fault: { kind: "transient", retryAfterMs: waitMs },
});

interface StrangersOptions {
  readonly id: string;
  readonly owners: readonly string[];
  readonly accounts: Accounts;
  readonly limits: StrangerLimits;
  readonly events: Events;
}

/** The allowances of people who come through a channel or a client credential, and are not owners. */
export class Strangers {
  readonly #options: StrangersOptions;

  constructor(options: StrangersOptions) {
    this.#options = options;
  }

  includes(personId: string): boolean {
    return !this.#options.owners.includes(personId);
  }

  /** Runs `work`, which may `read` these people's allowances and put their writes in a commit of its own. */
  using<Result>(
    personIds: readonly string[],
    work: (read: () => Promise<Map<string, Allowance>>) => Promise<Result>,
  ): Promise<Result> {
    const { accounts, limits } = this.#options;
    // In one order everywhere, so that two rooms' commits cannot deadlock in a database.
    const people = [...new Set(personIds)].sort();
    const keys = people.map((personId) => this.#keyOf(personId));
    const read = async () => {
      const entries = await accounts.read<Counters>(keys);
      return new Map(entries.map((entry, at) => [people[at] as string, new Allowance(entry, limits)]));
    };
    return accounts.exclusively(keys, () => work(read));
  }

  /** Throws `rate_limited` unless the person can afford it. With `spend` it is then counted. */
  async charge({ person, room, text = "", ...given }: Charge, { spend }: { spend: boolean }): Promise<void> {
    if (!this.includes(person)) return;
    const { accounts, limits } = this.#options;
    const cost = { ...given, ...(given.fileBytes !== undefined && { fileBytes: fileCost(given.fileBytes) }) };
    const { short, isNews } = await accounts.change([this.#keyOf(person)], ([entry]: Entry<Counters>[]) => {
      const allowance = new Allowance(entry as Entry<Counters>, limits);
      const short = allowance.shortOf(cost);
      const isNews = short && room && allowance.mark(short, "closed");
      if (!short && spend) allowance.spend(cost);
      return { writes: allowance.writes, result: { short, isNews } };
    });
    if (!short) return;
    if (short.name === "charactersPerDay" && short.most > 0 && (cost.characters ?? 0) > short.most) {
      throw new GreenroomError("too_large", {
        message: `That is more than the ${short.most} characters that one person may store in a day.`,
        hint: "Send less, or ask the operator to do it.",
      });
    }
    if (isNews && room) this.report(short, { personId: person, room, messageIds: [] });
    throw new GreenroomError("rate_limited", refusalOf(short, text));
  }

  /** Tells the host that someone has met a limit. */
  report({ name, most }: Shortfall, where: { personId: string; room: Room; messageIds: string[] }): void {
    const error = {
      code: "spending_limit",
      message: `The person "${where.personId}" has reached a stranger's limit of ${most} ${name}.`,
      hint: `It comes back with time. To allow more, raise \`spending.stranger.${name}\`.`,
    } as const;
    this.#options.events.alert("spending.refused", { scope: "person", error, ...where });
  }

  #keyOf(personId: string): string {
    return storeKey(this.#options.id, "stranger", hashedId(personId));
  }
}
