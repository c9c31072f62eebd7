import type { Ledger, RunRecord } from "./records.ts";

export const blankLedger = ({ effects }: Ledger): Ledger => ({
  erased: true,
  effects: effects.map(({ tool, idempotencyKey, runId, status }) => ({
    tool,
    call: "",
    idempotencyKey,
    runId,
    status,
  })),
});

/** Keeps ids, tool names, statuses and counts, and nothing that a person or a tool said. */
export function blankRun(run: RunRecord): RunRecord {
  const { runId, room, requester, messageId } = run.handoff;
  return {
    ...run,
    handoff: { runId, room, messageId, requester: { id: requester.id, name: requester.id } },
    steps: run.steps.map(({ input: _input, result: _result, ...step }) => step),
    events: run.events.filter(({ type }) => type !== "tool.progressed"),
    request: undefined,
    ending: undefined,
    untold: undefined,
    report: run.report && {
      // A run that had only joined another's request has nothing left to wait for.
      status: run.report.status === "waiting" ? "cancelled" : run.report.status,
      text: "The message that asked for this work was erased.",
      effects: run.report.effects,
      citations: [],
      artifacts: [],
      usage: run.report.usage,
    },
  };
}
