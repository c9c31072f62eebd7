import { GATE_WINDOW, type GateVerdict, gate, type Line } from "greenroom/core";
import { type Participant, readIrc } from "./irc.ts";

const LEAST_RECALL = 0.8;
const MOST_PASS_RATE = 0.2;

interface Trial {
  readonly log: string;
  readonly wasAnswered: boolean;
  readonly verdict: GateVerdict;
}

/** Puts the gate in a participant's place, and asks it about each labelled line that they heard. */
function standIn({ log, character, lines, candidates, positives }: Participant): Trial[] {
  const self = { id: character, names: [character] };
  const history = lines.map(({ id, at, speaker, text }): Line => {
    return { seq: id, id: String(id), at, kind: "message", from: { id: speaker, name: speaker }, text };
  });
  return history.flatMap((line, index) => {
    if (!candidates.includes(line.seq)) return [];
    const recent = history.slice(Math.max(0, index - GATE_WINDOW), index);
    const verdict = gate({ self, roomKind: "group", line, recent }, { limits: false });
    return [{ log, wasAnswered: positives.includes(line.seq), verdict }];
  });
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
  const trials = readIrc(data).flatMap(standIn);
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
