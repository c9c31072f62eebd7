import { CITATION_MARK, GreenroomError, type WorkerContext } from "@greenroom/core";
import { faultOf } from "./check.ts";
import type { Evidence } from "./evidence.ts";
import { ANSWER, type Claim, promptOf, VERIFY } from "./prompts.ts";

/** An answer that has passed its check, or why there is none. A draft that failed is called `rejected`. */
export type Attempt =
  | { readonly answer: string; readonly cited: readonly Evidence[] }
  | { readonly problem: string; readonly rejected?: boolean };

/** Undefined if the model cannot keep to the schema. Anything else, a pause included, goes on up. */
export const unlessMalformed = <Value>(generated: Promise<Value>): Promise<Value | undefined> =>
  generated.catch((error) => {
    if (error instanceof GreenroomError && error.code === "invalid_result") return undefined;
    throw error;
  });

const tidied = ({ text, support }: Claim): Claim => ({
  // Only the pipeline writes citations, so that each names evidence that was checked.
  text: text.replace(CITATION_MARK, ""),
  support: support.map(({ id, quote }) => ({ id: id.replace(/[[\]\s]/g, ""), quote })),
});

const idsOf = ({ support }: Claim) => [...new Set(support.map(({ id }) => id))];
const withMarkers = (claim: Claim) =>
  `${claim.text} ${idsOf(claim)
    .map((id) => `[${id}]`)
    .join("")}`;

export interface Asking {
  readonly question: string;
  readonly evidence: readonly Evidence[];
  /** What was wrong with the last draft. */
  readonly correction?: string | undefined;
  readonly verify: boolean;
}

export async function answerFrom(
  context: WorkerContext,
  { question, evidence, correction, verify }: Asking,
): Promise<Attempt> {
  const prompt = promptOf({ question, fault_in_last_answer: correction }, evidence);
  const draft = await unlessMalformed(context.generate({ ...ANSWER, prompt }));
  if (!draft) return { problem: "The answer was not in the required form.", rejected: true };
  const claims = draft.claims.map(tidied);
  if (claims.length === 0) return { problem: "What was found does not answer the question." };
  const fault = claims.map((claim) => faultOf(claim, evidence, question)).find(Boolean);
  if (fault) return { problem: fault, rejected: true };

  const cited = evidence.filter(({ id }) => claims.some((claim) => idsOf(claim).includes(id)));
  const answer = claims.map(withMarkers).join("\n");
  if (verify) {
    const verdict = await unlessMalformed(
      context.generate({ ...VERIFY, prompt: promptOf({ question, answer }, cited) }),
    );
    if (!verdict) return { problem: "The answer could not be checked.", rejected: true };
    if (verdict.unsupported.length > 0)
      return { problem: `Unsupported: ${verdict.unsupported.join("; ")}`, rejected: true };
    if (!verdict.answersQuestion)
      return { problem: "The answer does not address the question.", rejected: true };
  }
  return { answer: [answer, ...new Set(cited.flatMap(({ caveat }) => caveat ?? []))].join("\n"), cited };
}
