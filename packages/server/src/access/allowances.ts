import type { Charge } from "@greenroom/agent";
import { audioCharacters, type Clock, GreenroomError, type Transcriber } from "@greenroom/core";
import type { Caller } from "./caller.ts";
import type { Seat } from "./seat.ts";

interface PersonLimits {
  readonly requestsPerMinute: number;
  readonly messagesPerMinute: number;
  readonly connections: number;
}

const MINUTE_MS = 60_000;

/** Lets each person spend a minute's allowance at once, and gives it back evenly. Returns the wait, if any. */
function createRate(perMinute: number, clock: Clock) {
  const repaidAt = new Map<string, number>();
  let lastReading = clock.now();
  /** Time that has passed here. It stands still while the clock is set back. */
  let now = 0;
  let sweptAt = 0;
  return (personId: string): number => {
    const reading = clock.now();
    now += Math.max(0, reading - lastReading);
    lastReading = reading;
    if (now - sweptAt > MINUTE_MS) {
      sweptAt = now;
      for (const [id, at] of repaidAt) if (at <= now) repaidAt.delete(id);
    }
    const next = Math.max(now, repaidAt.get(personId) ?? 0) + MINUTE_MS / perMinute;
    const waitMs = Math.round(next - now - MINUTE_MS);
    if (waitMs <= 0) repaidAt.set(personId, next);
    return waitMs;
  };
}

/** What each person may still ask of this process. The operator has no limits. */
export function createAllowances(limits: PersonLimits, clock: Clock) {
  const rates = {
    requests: createRate(limits.requestsPerMinute, clock),
    messages: createRate(limits.messagesPerMinute, clock),
  };
  const open = new Map<string, number>();

  function spend({ person, operator }: Caller, what: keyof typeof rates): void {
    const retryAfterMs = operator ? 0 : rates[what](person.id);
    if (retryAfterMs <= 0) return;
    throw new GreenroomError("rate_limited", {
      message: `The limit is ${limits[`${what}PerMinute`]} ${what} a minute.`,
      hint: `Try again in ${Math.ceil(retryAfterMs / 1_000)} s.`,
      fault: { kind: "transient", retryAfterMs },
    });
  }

  function assertMayConnect({ person, operator }: Caller): void {
    if (operator || (open.get(person.id) ?? 0) < limits.connections) return;
    throw new GreenroomError("rate_limited", {
      message: `The limit is ${limits.connections} open connections.`,
      hint: "Close one first.",
    });
  }

  /** Counts an open connection, and returns its undo. */
  function connect(caller: Caller): () => void {
    assertMayConnect(caller);
    const { id } = caller.person;
    open.set(id, (open.get(id) ?? 0) + 1);
    return () => {
      const left = (open.get(id) ?? 0) - 1;
      if (left > 0) open.set(id, left);
      else open.delete(id);
    };
  }

  return { spend, assertMayConnect, connect };
}

export type Allowances = ReturnType<typeof createAllowances>;

type Asker = Pick<Seat, "character" | "caller"> & Partial<Seat>;
type Cost = Omit<Charge, "person" | "room">;

/** The operator and staff have no limits. */
export const payerOf = ({ caller }: Pick<Seat, "caller">): string | undefined =>
  caller.operator || caller.staff ? undefined : caller.person.id;

const onAccount =
  (method: "charge" | "check") =>
  async ({ character, caller, roomId, shared }: Asker, cost: Cost): Promise<void> => {
    const person = payerOf({ caller });
    if (person === undefined) return;
    const room = roomId ? ({ id: roomId, kind: shared ? "group" : "direct" } as const) : undefined;
    await character.spending[method]({ person, room, ...cost });
  };

/** Counts against the caller's limits with the character, which hold across processes. Throws `rate_limited`. */
export const charge = onAccount("charge");

/** Refuses early what `hear` would, before a room is opened, a hook is run or anything is erased for it. */
export const checkAffordable = onAccount("check");

/** Charges for a file once its size is known, and before it is kept. */
export async function* chargedFile(
  asker: Asker,
  chunks: AsyncIterable<Uint8Array>,
): AsyncIterable<Uint8Array> {
  await checkAffordable(asker, { fileBytes: 0 });
  let fileBytes = 0;
  for await (const chunk of chunks) {
    fileBytes += chunk.byteLength;
    yield chunk;
  }
  await charge(asker, { fileBytes });
}

/** Charges for each piece of audio before it is transcribed. */
export const chargedTranscriber = (asker: Asker, transcriber: Transcriber): Transcriber => ({
  async transcribe(audio, options) {
    await charge(asker, { characters: audioCharacters(audio.samples.byteLength) });
    return transcriber.transcribe(audio, options);
  },
});
