import { check, idSchema, type SpendingScope } from "@greenroom/core";
import * as z from "zod";
import type { Settings } from "../character/options.ts";
import { localTime } from "../prompt/local-time.ts";
import { type RoomId, roomIdSchema } from "../queries.ts";
import type { Spent } from "./ledger.ts";
import { Meter } from "./meter.ts";

export interface Spending {
  /** What was spent today, in those of the scopes asked about that have a limit. */
  today(query?: { room?: RoomId; person?: string }): Promise<{ [Scope in SpendingScope]?: Spent }>;
}

const querySchema = z.strictObject({ room: roomIdSchema.optional(), person: idSchema.optional() });

/** With a limit set, puts every model that the character was given behind one meter. */
export function withSpending(given: Settings, onError: (error: unknown) => void) {
  const { spending: limits = {}, learning } = given;
  const limited = Object.values(limits).some(Boolean);
  const meter = limited
    ? new Meter({ ...given, limits, localTime: localTime(given.timeZone) }, onError)
    : undefined;
  const spending: Spending = {
    async today(query = {}) {
      const { room, person } = check(querySchema, query, { what: "query", hint: "Pass { room?, person? }." });
      return (await meter?.ledger.today({ roomId: room, personIds: person ? [person] : [] })) ?? {};
    },
  };
  if (!meter) return { settings: given, spending };
  const settings: Settings = {
    ...given,
    models: given.models.map(meter.model),
    replyers: given.replyers.map(meter.model),
    workers: given.workers.map(meter.worker),
    ...(typeof learning === "object" &&
      learning.model && { learning: { ...learning, model: [learning.model].flat().map(meter.model) } }),
  };
  return { settings, spending, meter };
}
