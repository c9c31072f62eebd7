import {
  addUsage,
  type Decision,
  type Delegator,
  LIMITS,
  type RunOptions,
  type RunReport,
} from "@greenroom/core";
import type { TurnState } from "./turn-state.ts";

/** Run ids follow from the turn's, so that whoever takes the turn over finds its runs. */
const runIdOf = (turnId: string, handoff: number) => `${turnId}.${handoff}`;

/** What an earlier attempt at this turn handed off, each run continued from its journal. */
export async function recoverHandoffs(
  delegator: Delegator,
  turnId: string,
  options: RunOptions,
): Promise<RunReport[]> {
  const reports: RunReport[] = [];
  // Of calls that ran together, a later one may have left a trace where an earlier one did not.
  for (let run = 1, last = LIMITS.callsPerResponse; run <= last; run++) {
    const report = await delegator.recover(runIdOf(turnId, run), options);
    if (!report) continue;
    reports.push(report);
    last = run + LIMITS.callsPerResponse;
  }
  return reports;
}

/** The requester is the sender of the message that the decision names, never someone that the model describes. */
function askedBy(turn: TurnState, { targets }: Decision) {
  const entry = turn.input.batch.find(({ line }) => line.seq === targets?.[0]);
  const request =
    entry?.line.request ?? (entry?.line.from && { from: entry.line.from, messageId: entry.line.id });
  return (
    entry &&
    request && { line: entry.line, data: entry.data, from: request.from, messageId: request.messageId }
  );
}

/** Undefined if the target is an event, which nobody sent and so has nobody's permissions. */
export async function handOff(
  turn: TurnState,
  delegator: Delegator,
  decision: Decision,
): Promise<RunReport | undefined> {
  const asked = askedBy(turn, decision);
  if (!asked) return undefined;
  const { turnId, room, stopWork, emit } = turn.input;
  const { worker, task, tool, input } = decision;
  turn.working = true;
  const report = await delegator.delegate(
    {
      runId: runIdOf(turnId, ++turn.runs),
      room,
      requester: asked.from,
      messageId: asked.messageId,
      data: asked.data,
      attachments: asked.line.attachments?.filter((attachment) => "id" in attachment),
      worker,
      task,
      tool,
      input,
    },
    { signal: stopWork.signal, onEvent: emit },
  );
  for (const display of report.displays ?? []) emit({ type: "display", ...display });
  turn.work.push({ decision, report });
  turn.usage = addUsage(turn.usage, report.usage);
  return report;
}
