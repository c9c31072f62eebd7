import { type Command, InvalidArgumentError } from "commander";
import { GreenroomError } from "greenroom/core";
import { type RetrievalScores, readQuestions, scoreRetrieval } from "greenroom/rag";
import { openKnowledge, withKnowledgeHelp } from "../config.ts";
import { type Graded, gradeAnswers } from "../knowledge/answers.ts";
import { readSource } from "../knowledge/sources.ts";
import { openProject, type ProjectFlags, withProjectFlags } from "../open-project.ts";
import { printable } from "../terminal/printable.ts";

interface Flags extends ProjectFlags {
  readonly limit: number;
  readonly vectorWeight?: number;
  readonly answers?: boolean;
  readonly encoding?: string;
  readonly json?: boolean;
}

const FORMAT = `The file is CSV, JSON or JSONL, with these fields:
  question   what someone would ask
  document   the file name or title of a document that answers it
  answer     words that a right passage holds
Give a document, an answer or both. A question with neither is one that --answers should refuse.`;

function parsePositive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Use a number above 0.");
}

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

const describeScores = (scores: RetrievalScores): string[] => [
  ...scores.misses.map(({ question, first }) => `missed: ${question} (first: ${first?.title ?? "nothing"})`),
  `Retrieval, over ${scores.questions} questions and the top ${scores.limit} passages`,
  `  right first  ${percent(scores.hitAt1)}`,
  `  hit rate     ${percent(scores.hitRate)}`,
  `  recall       ${percent(scores.recall)}`,
  `  MRR          ${scores.mrr.toFixed(3)}`,
  `  nDCG         ${scores.ndcg.toFixed(3)}`,
  `  latency      ${scores.medianMs.toFixed(1)} ms, and ${scores.p95Ms.toFixed(1)} ms at the 95th percentile`,
];

const describeGrades = (graded: readonly Graded[]): string[] => [
  "",
  ...graded.flatMap(({ grade, question }) =>
    /^(?:answered|rightly)/.test(grade) ? [] : `${grade}: ${question}`,
  ),
  `Answers, over ${graded.length} questions`,
  ...[...Map.groupBy(graded, ({ grade }) => grade)].map(
    ([grade, some]) => `  ${grade.padEnd(16)} ${some.length}`,
  ),
];

function noModel(): never {
  const hint = "Set GREENROOM_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL. Or connect one in the console.";
  throw new GreenroomError("invalid_options", { message: "--answers needs a language model.", hint });
}

async function evaluate(path: string, flags: Flags): Promise<void> {
  const { data, limit, vectorWeight, answers, encoding, json } = flags;
  const questions = await readQuestions({ ...(await readSource(path)), encoding });
  // A search that went on without its embedder would be scored as if it had one.
  const faults: GreenroomError[] = [];
  const { store, embedder, ...project } = await openProject(flags);
  const knowledge = openKnowledge(store, { embedder, vectorWeight, onError: (error) => faults.push(error) });
  try {
    const model = answers ? (project.model() ?? noModel()) : undefined;
    if ((await knowledge.list({ limit: 1 })).length === 0) {
      const hint = "Add some with `greenroom ingest`, using the same --data.";
      throw new GreenroomError("not_found", { message: `There are no documents in "${data}".`, hint });
    }
    await knowledge.reindex();
    const retrieval = await scoreRetrieval(knowledge, questions, { limit });
    const graded = model && !faults[0] ? await gradeAnswers(knowledge, model, questions) : undefined;
    if (faults[0]) throw faults[0];
    const lines = [...describeScores(retrieval), ...(graded ? describeGrades(graded) : [])];
    console.log(printable(json ? JSON.stringify({ retrieval, answers: graded }, null, 2) : lines.join("\n")));
  } finally {
    await knowledge.close();
  }
}

export function define(command: Command): void {
  withKnowledgeHelp(withProjectFlags(command))
    .argument("<questions>", "a file of questions")
    .option("--limit <n>", "how many passages count", parsePositive, 4)
    .option("--vector-weight <weight>", "how much the embedder counts beside BM25", parsePositive)
    .option("--answers", "also have the model answer each question, through the knowledge worker")
    .option("--encoding <name>", "the file's encoding, if it is not UTF-8")
    .option("--json", "print JSON")
    .addHelpText("after", `\n${FORMAT}`)
    .action(evaluate);
}
