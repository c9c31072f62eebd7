import { GreenroomError } from "@greenroom/core";
import type { Knowledge } from "../knowledge.ts";
import type { Passage } from "../search/passage.ts";
import type { SearchOptions } from "../search/search.ts";
import type { Question } from "./questions.ts";

/** Means over the questions that name a document or an answer, from 0 to 1, within the top `limit` passages. */
export interface RetrievalScores {
  readonly questions: number;
  readonly limit: number;
  /** The first passage is a right one. */
  readonly hitAt1: number;
  /** Some passage is. */
  readonly hitRate: number;
  /** The share of a question's documents that were found. */
  readonly recall: number;
  readonly mrr: number;
  readonly ndcg: number;
  readonly medianMs: number;
  readonly p95Ms: number;
  /** The questions with no right passage, and what came first instead. */
  readonly misses: readonly { readonly question: string; readonly first: Passage | undefined }[];
}

const folded = (text: string) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, "");
const gain = (ranks: readonly number[]) => ranks.reduce((sum, rank) => sum + 1 / Math.log2(rank + 1), 0);

/** Whether `text` has one of the expected answers, if there are any. Case, width and spacing do not count. */
export const holdsAnswer = (text: string, answers: readonly string[]): boolean =>
  answers.length === 0 || answers.some((answer) => folded(text).includes(folded(answer)));

/** Gives the ids that a name stands for. A mistyped name would otherwise count as a failure of the search. */
async function createFinder(
  knowledge: Knowledge,
  { audience }: SearchOptions,
): Promise<(name: string) => string[]> {
  const all = await knowledge.list({ audience });
  const ids = new Set(all.map(({ id }) => id));
  return (name) => {
    if (ids.has(name)) return [name];
    const tail = `/${folded(name).replaceAll("\\", "/")}`;
    const named = all.filter(
      ({ id, title }) => folded(title) === folded(name) || `/${folded(id)}`.endsWith(tail),
    );
    if (named.length > 0) return named.map(({ id }) => id);
    const hint = "Add the document first, or name it by its id, its title or its file name.";
    throw new GreenroomError("not_found", {
      message: `A question names "${name}", but there is no such document.`,
      hint,
    });
  };
}

/** The rank, from 1, of the first right passage of each wanted document. With none named, any document will do. */
function ranksOf(
  found: readonly Passage[],
  wanted: readonly string[][],
  answers: readonly string[],
): number[] {
  const ranks = (wanted.length ? wanted : [undefined]).map(
    (ids) =>
      1 +
      found.findIndex(
        (passage) => (ids?.includes(passage.documentId) ?? true) && holdsAnswer(passage.text, answers),
      ),
  );
  return [...new Set(ranks)].filter((rank) => rank > 0);
}

/** Searches for each question, and scores what comes back against its documents and answers. Calls no chat model. */
export async function scoreRetrieval(
  knowledge: Knowledge,
  questions: readonly Question[],
  { limit = 10, ...options }: SearchOptions = {},
): Promise<RetrievalScores> {
  const find = await createFinder(knowledge, options);
  const labelled = questions
    .map(({ question, documents = [], answers = [] }) => ({
      question,
      answers,
      wanted: [...new Set(documents)].map(find),
    }))
    .filter(({ wanted, answers }) => wanted.length + answers.length > 0);
  if (labelled.length === 0) {
    const hint = "Give each question a document, an answer or both.";
    throw new GreenroomError("invalid_input", { message: "No question says what a right result is.", hint });
  }
  const trials: {
    question: string;
    first: Passage | undefined;
    ms: number;
    ranks: number[];
    wanted: number;
  }[] = [];
  for (const { question, wanted, answers } of labelled) {
    const started = performance.now();
    const found = await knowledge.search(question, { ...options, limit });
    const ms = performance.now() - started;
    trials.push({
      question,
      first: found[0],
      ms,
      ranks: ranksOf(found, wanted, answers),
      wanted: wanted.length || 1,
    });
  }
  const mean = (score: (trial: (typeof trials)[number]) => number) =>
    trials.reduce((sum, trial) => sum + score(trial), 0) / trials.length;
  const times = trials.map(({ ms }) => ms).sort((a, b) => a - b);
  const percentile = (share: number) => times[Math.ceil(share * times.length) - 1] ?? 0;
  const ideal = (wanted: number) => gain(Array.from({ length: Math.min(wanted, limit) }, (_, at) => at + 1));
  return {
    questions: trials.length,
    limit,
    hitAt1: mean(({ ranks }) => Number(ranks.includes(1))),
    hitRate: mean(({ ranks }) => Number(ranks.length > 0)),
    recall: mean(({ ranks, wanted }) => ranks.length / wanted),
    mrr: mean(({ ranks }) => 1 / Math.min(...ranks)),
    ndcg: mean(({ ranks, wanted }) => gain(ranks) / ideal(wanted)),
    medianMs: percentile(0.5),
    p95Ms: percentile(0.95),
    misses: trials
      .filter(({ ranks }) => ranks.length === 0)
      .map(({ question, first }) => ({ question, first })),
  };
}
