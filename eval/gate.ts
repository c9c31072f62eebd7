import { createCharacter, type GateVerdict, memoryStore } from "greenroom";
import { scriptedModel } from "greenroom/testing";
import { type Participant, readIrc } from "./irc.ts";

const LEAST_RECALL = 0.8;
const MOST_PASS_RATE = 0.2;

interface Trial {
  readonly log: string;
  readonly wasAnswered: boolean;
  readonly verdict: GateVerdict;
}

/** Puts a character in a participant's place, and has it explain each labelled line that they heard. */
async function standIn({
  log,
  character: name,
  lines,
  candidates,
  positives,
}: Participant): Promise<Trial[]> {
  const character = createCharacter({
    persona: { name },
    model: scriptedModel([]),
    store: memoryStore(),
    gate: { limits: false },
    learning: false,
  });
  const trials: Trial[] = [];
  for (const { id, at, speaker, text } of lines) {
    const message = {
      room: { id: log, kind: "group" },
      from: { id: speaker, name: speaker },
      text,
      at: new Date(at),
    } as const;
    if (candidates.includes(id))
      trials.push({ log, wasAnswered: positives.includes(id), verdict: await character.explain(message) });
    await character.record(message);
  }
  await character.close();
  return trials;
}

const passShare = (trials: readonly Trial[]) =>
  trials.filter(({ verdict }) => verdict.disposition !== "drop").length / trials.length;
const answered = (trials: readonly Trial[]) => trials.filter(({ wasAnswered }) => wasAnswered);
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
const counts = (trials: readonly Trial[]) => ({ lines: trials.length, answered: answered(trials).length });
const figures = (trials: readonly Trial[]) => ({
  ...counts(trials),
  recall: percent(passShare(answered(trials))),
  "pass rate": percent(passShare(trials)),
});

export async function evaluate(data: string): Promise<boolean> {
  const trials = (await Promise.all(readIrc(data).map(standIn))).flat();
  const logs = [...new Set(trials.map(({ log }) => log))].sort();
  const half = (parity: number) => trials.filter(({ log }) => logs.indexOf(log) % 2 === parity);
  const byReason = Map.groupBy(trials, ({ verdict }) => `${verdict.disposition}: ${verdict.reasons[0]}`);
  console.table(Object.fromEntries([...byReason].sort().map(([reason, some]) => [reason, counts(some)])));
  console.table({ "odd logs": figures(half(0)), "even logs": figures(half(1)), "all logs": figures(trials) });

  const isMet = passShare(answered(trials)) >= LEAST_RECALL && passShare(trials) <= MOST_PASS_RATE;
  const target = `recall of ${percent(LEAST_RECALL)} or more, at a pass rate of ${percent(MOST_PASS_RATE)} or less`;
  console.log(`${isMet ? "Met" : "Missed"}: ${target}.`);
  return isMet;
}
