import { join } from "node:path";
import { z } from "zod";
import { readJsonl } from "./jsonl.ts";

// The answer key, `reply_to`, is not in this schema, so nothing past the reader can see it.
const rowSchema = z.object({
  log: z.string(),
  id: z.int(),
  time: z.iso.time({ precision: -1 }).nullable(),
  speaker: z.string().nullable(),
  text: z.string(),
});

const participantSchema = z.object({
  log: z.string(),
  character: z.string(),
  /** The labelled lines by other people. */
  candidates: z.array(z.int()),
  /** Those that the participant really answered. */
  positives: z.array(z.int()),
});

export interface IrcLine {
  readonly id: number;
  readonly at: number;
  readonly speaker: string;
  readonly text: string;
}

export type Participant = z.output<typeof participantSchema> & { readonly lines: readonly IrcLine[] };

const HALF_DAY_MS = 12 * 3_600_000;

/** The participants whom the gate stands in for, each with all that was said in their log. */
export function readIrc(data: string): Participant[] {
  const logs = Map.groupBy(readJsonl(join(data, "irc/messages.jsonl"), rowSchema), ({ log }) => log);
  return readJsonl(join(data, "irc/gate.jsonl"), participantSchema).map((participant) => ({
    ...participant,
    lines: spokenLines(logs.get(participant.log) ?? []),
  }));
}

/** Logs give only hours and minutes, some on a 12-hour clock, and no time at all for some lines. */
function spokenLines(rows: readonly z.output<typeof rowSchema>[]): IrcLine[] {
  let at = 0;
  return rows.flatMap(({ id, time, speaker, text }) => {
    let stated = time ? Date.parse(`1970-01-01T${time}Z`) : at;
    while (stated < at) stated += HALF_DAY_MS;
    at = stated;
    return speaker ? [{ id, at, speaker, text }] : [];
  });
}
