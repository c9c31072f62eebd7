import { clip, type EffectStatus, type Job, type RunReport } from "@greenroom/core";
import { type Assessment, isInDoubt, type ReportFacts } from "./assessment.ts";
import { asText, clipped, RESULT_LENGTH } from "./payloads.ts";
import type { Effect, JournalStep, StopReason, StoredReport } from "./records.ts";

const HEADLINES: Record<RunReport["status"], string> = {
  completed: "Finished.",
  insufficient: "No answer: there was not enough evidence.",
  started: "Started, not finished. Another report will follow.",
  waiting: "Not finished: it waits for a person's answer.",
  denied: "Not finished: denied.",
  failed: "Not finished: failed.",
  cancelled: "Not finished: cancelled.",
  outcome_unknown: "Outcome unknown. Do not say that it worked or that it failed: someone has to check.",
};

const STEP_WORDS: Record<EffectStatus, string> = {
  completed: "done",
  running: "not finished",
  awaiting_approval: "not done, waiting for an answer",
  denied: "not done",
  failed: "failed",
  outcome_unknown: "cut off, and may or may not have taken effect",
};

const UNTOUCHED = "Nothing was changed.";

/** What any report may say, and so tells nothing of one. */
export const REPORT_WORDING = [UNTOUCHED, ...Object.values(HEADLINES), ...Object.values(STEP_WORDS)].join(
  "\n",
);

const MOST_LINES = 12;
const INPUT_LENGTH = 120;
const DETAIL_LENGTH = 1_500;
// Room for a result that was already clipped, and for its note.
const ANSWER_LENGTH = RESULT_LENGTH + 100;

/** Other people's text stays on the line that quotes it, so it cannot pass for a line of the journal. */
const oneLine = (text: string, length: number) => clipped(text, length).replace(/\s+/g, " ");

function stepLine(facts: ReportFacts, step: JournalStep, detailLength: number): string {
  const { name, status, input, result } = step;
  const call = oneLine(`${name} ${asText(input)}`.trim(), INPUT_LENGTH);
  const word = status === "completed" && result?.jobIds ? "started a job" : STEP_WORDS[status];
  const doubt =
    status !== "outcome_unknown" && isInDoubt(facts, step)
      ? ", but an earlier attempt may have taken effect"
      : "";
  const detail = result?.error?.message ?? asText(result?.output);
  return `- ${call}: ${word}${doubt}.${detail && detailLength ? ` ${oneLine(detail, detailLength)}` : ""}`;
}

function stepLines(facts: ReportFacts, { unresolved }: Assessment, hasAnswer: boolean): string[] {
  const isWorthTelling = (step: JournalStep) =>
    step.status === "completed" ? step.guarded || (!hasAnswer && step.kind === "tool") : !step.guarded;
  const others = facts.steps.filter((step) => !unresolved.includes(step) && isWorthTelling(step));
  const all = [
    ...unresolved,
    ...others.filter((step) => step.guarded),
    ...others.filter((step) => !step.guarded),
  ];
  const shown = all.slice(0, MOST_LINES);
  const share = Math.floor((2 * DETAIL_LENGTH) / Math.max(2, shown.length));
  const lines = shown.map((step) =>
    stepLine(facts, step, hasAnswer && step.status === "completed" ? 0 : share),
  );
  return all.length > shown.length
    ? [...lines, `- ${all.length - shown.length} more steps are left out.`]
    : lines;
}

function jobLine({ name, status, result, error }: Job): string {
  const detail = status === "completed" ? result?.summary : status === "failed" ? error?.message : "";
  return `- job ${name}: ${status}. ${oneLine(detail ?? "", DETAIL_LENGTH)}`.trim();
}

function explain(reason: StopReason, { status, unresolved }: Assessment): string | undefined {
  if (status === "outcome_unknown" && reason.kind === "cancelled" && !reason.error)
    return "It was cancelled.";
  if (reason.kind === "insufficient") return reason.reason;
  if (reason.kind === "waiting" && reason.request.kind === "input")
    return `It asked: ${reason.request.question}`;
  const error = "error" in reason ? reason.error : undefined;
  if (unresolved.some(({ result }) => result?.error?.message === error?.message)) return undefined;
  // What a service says when it fails is for the host, and may name keys or addresses.
  return error?.code === "provider_error" ? "The worker's model failed." : error?.message;
}

export const lateText = ({ tool, call, result }: Effect): string =>
  "A call whose outcome was unknown has finished after all. The rest of the earlier report stands.\n" +
  `- ${oneLine(`${tool} ${call}`, INPUT_LENGTH)}: done. ${oneLine(asText(result?.output), DETAIL_LENGTH)}`.trim();

/** Leads with what the journal shows. The worker's own words are passed on only where they cannot contradict it. */
export function reportText(
  facts: ReportFacts,
  assessment: Assessment,
  { citations, artifacts }: Pick<StoredReport, "citations" | "artifacts">,
): string {
  const { reason, steps, jobs } = facts;
  const isSound =
    assessment.status === "completed" ||
    (assessment.status === "started" && reason.kind === "answered" && reason.coded);
  const isOutdated = jobs !== undefined || steps.some(({ late }) => late);
  const answer = isSound && !isOutdated && reason.kind === "answered" ? reason.answer : "";
  const mayHaveChanged = (step: JournalStep) =>
    isInDoubt(facts, step) ||
    (step.effect !== undefined && (step.status === "completed" || step.status === "failed"));
  const isUntouched = !facts.hasJobs && !steps.some(mayHaveChanged);
  const explanation = explain(reason, assessment);
  return [
    HEADLINES[assessment.status] + (isUntouched ? ` ${UNTOUCHED}` : ""),
    explanation && oneLine(explanation, DETAIL_LENGTH),
    ...(jobs ?? []).map(jobLine),
    ...stepLines(facts, assessment, answer !== "" || jobs !== undefined),
    artifacts.length > 0 &&
      `Files sent with your reply: ${oneLine(artifacts.map(({ name }) => name).join(", "), DETAIL_LENGTH)}`,
    citations.length > 0 &&
      `Sources: ${oneLine(citations.map(({ id, title }) => `[${id}] ${clip(title, 60)}`).join("; "), DETAIL_LENGTH)}`,
    answer && `Result: ${clipped(answer, ANSWER_LENGTH)}`,
  ]
    .filter(Boolean)
    .join("\n");
}
