import {
  type Citation,
  clip,
  NO_USAGE,
  type RoomFile,
  type RunReport,
  type Usage,
  uniqueById,
} from "@greenroom/core";
import { MOST_IMAGES } from "../../prompt/images.ts";
import { assess, type ReportFacts } from "./assessment.ts";
import type { JournalStep, RunRecord, StoredReport } from "./records.ts";
import { reportText } from "./report-text.ts";

interface Extras {
  readonly usage?: Usage;
  readonly citations?: readonly Citation[];
  readonly resultsDelivered?: boolean;
}

const MOST_CITATIONS = 20;
const CITATION_LENGTH = 2_000;

/** One entry for each effect, as it last stood. */
export const effectsOf = (steps: readonly JournalStep[]): RunReport["effects"] =>
  steps
    .filter(
      ({ guarded, effect }, position) =>
        guarded &&
        (effect === undefined || steps.findLastIndex((other) => other.effect === effect) === position),
    )
    .map(({ name, status, job }) => ({ tool: name, status: job ?? status }));

/** Every file that the run has made so far. */
export const artifactsOf = ({ earlierArtifacts = [], steps, report }: RunRecord): RoomFile[] =>
  uniqueById([
    ...earlierArtifacts,
    ...steps.flatMap(({ status, result }) => (status === "completed" && result?.artifacts) || []),
    ...(report?.artifacts ?? []),
  ]);

function citationsAndFiles(
  { reason, steps, jobs = [] }: ReportFacts,
  { citations = [], resultsDelivered }: Extras,
) {
  if (reason.kind === "waiting") return { citations: [], artifacts: [] };
  const results = resultsDelivered
    ? []
    : steps.flatMap(({ status, result }) => (status === "completed" && result) || []);
  const cited = uniqueById([...results.flatMap((result) => result.citations ?? []), ...citations]);
  const displays = uniqueById(results.flatMap(({ display }) => display ?? []));
  const images = uniqueById(results.flatMap((result) => result.images ?? [])).slice(-MOST_IMAGES);
  return {
    citations: cited
      .slice(0, MOST_CITATIONS)
      .map((cite) => ({ ...cite, text: clip(cite.text, CITATION_LENGTH) })),
    artifacts: uniqueById(
      [...results, ...jobs.map(({ result }) => result)].flatMap((result) => result?.artifacts ?? []),
    ),
    ...(displays.length > 0 && { displays }),
    ...(images.length > 0 && { images }),
  };
}

export function draftReport(facts: ReportFacts, extras: Extras): StoredReport {
  const { reason, steps } = facts;
  const assessment = assess(facts);
  const attached = citationsAndFiles(facts, extras);
  return {
    status: assessment.status,
    text: reportText(facts, assessment, attached),
    effects: effectsOf(steps),
    usage: extras.usage ?? NO_USAGE,
    ...attached,
    ...(reason.kind === "waiting" && { request: reason.request }),
    ...(assessment.error && { error: assessment.error }),
  };
}

/** The run's latest report, as callers see it. */
export function reportOf({ handoff, worker, revision, report }: RunRecord): RunReport | undefined {
  const { runId, room, requester, messageId, data } = handoff;
  return (
    report && {
      ...report,
      runId,
      revision,
      room,
      requester,
      messageId,
      worker,
      ...(data !== undefined && { data }),
    }
  );
}
