import { join } from "node:path";
import { createCharacter, type Store } from "greenroom";
import type { Embedder } from "greenroom/core";
import { scriptedModel } from "greenroom/testing";
import { z } from "zod";
import { realEmbedder } from "../bench/retrieval/real-embedder.ts";
import { readJsonl } from "./jsonl.ts";
import type { OpenStore } from "./stores.ts";

const LEAST_RECALL = 0.8;
const LIMIT = 10;
/** The ranking's rules and weights were chosen on these alone. */
const DEVELOPED_ON = ["conv-26", "conv-42"];
const CATEGORIES = ["multi-hop", "temporal", "open-domain", "single-hop"];

const turnSchema = z.object({
  conversation: z.string(),
  id: z.string(),
  time: z.iso.datetime({ local: true }),
  speaker: z.string(),
  text: z.string(),
  caption: z.string().nullish(),
});
const questionSchema = z.object({
  conversation: z.string(),
  category: z.int(),
  question: z.string(),
  evidence: z.array(z.string()),
});

type Trial = z.output<typeof questionSchema> & { readonly recall: number };

/** Records each conversation as a room, and searches it with nothing but the text of each question. */
async function tryAll(data: string, store: Store, embedder?: Embedder): Promise<Trial[]> {
  const turns = readJsonl(join(data, "locomo/turns.jsonl"), turnSchema);
  const questions = readJsonl(join(data, "locomo/questions.jsonl"), questionSchema).filter(
    ({ category, evidence }) => category <= CATEGORIES.length && evidence.length > 0,
  );
  const mira = createCharacter({
    persona: { name: "Mira" },
    model: scriptedModel([]),
    store,
    learning: false,
    timeZone: "UTC",
    embedder,
  });
  for (const { conversation, id, time, speaker, text, caption } of turns) {
    await mira.record({
      id,
      room: { id: conversation, kind: "group" },
      from: { id: speaker, name: speaker },
      at: new Date(`${time}Z`),
      text: caption ? `${text} ${caption}` : text,
    });
  }
  const trials: Trial[] = [];
  for (const asked of questions) {
    const found = await mira.history.search({
      room: asked.conversation,
      query: asked.question,
      limit: LIMIT,
    });
    const hits = asked.evidence.filter((id) => found.some((message) => message.id === id));
    trials.push({ ...asked, recall: hits.length / asked.evidence.length });
  }
  // A search outlives its embedder's failure, and the figure must not.
  const [failure] = await mira.memory.failures();
  await mira.close();
  if (failure) throw new Error(failure.error.message);
  return trials;
}

const meanRecall = (trials: readonly Trial[]) =>
  trials.reduce((sum, { recall }) => sum + recall, 0) / trials.length;

function report(trials: readonly Trial[]): void {
  const groups = [
    ...Map.groupBy(trials, ({ conversation }) => conversation),
    ...Map.groupBy(trials, ({ category }) => CATEGORIES[category - 1]),
    ...Map.groupBy(trials, ({ conversation }) =>
      DEVELOPED_ON.includes(conversation) ? "developed on" : "held out",
    ),
    ["all", trials] as const,
  ];
  const figures = (some: readonly Trial[]) => ({
    questions: some.length,
    "recall@10": meanRecall(some).toFixed(3),
  });
  console.table(Object.fromEntries(groups.map(([name, some]) => [name, figures(some)])));
}

async function evaluateWith(data: string, store: Store, embedder?: Embedder): Promise<boolean> {
  const trials = await tryAll(data, store, embedder);
  console.log(`LoCoMo (Maharana et al., 2024), with ${embedder?.id ?? "no embedder"}`);
  report(trials);
  const isMet = meanRecall(trials) >= LEAST_RECALL;
  console.log(`${isMet ? "Met" : "Missed"}: evidence recall@10 of ${LEAST_RECALL} or more.`);
  return isMet;
}

export const evaluate = (data: string, openStore: OpenStore): Promise<boolean> =>
  evaluateWith(data, openStore());

/** Installs a real embedder outside the workspace on its first run. */
export const evaluateEmbedded = (data: string, openStore: OpenStore): Promise<boolean> =>
  evaluateWith(data, openStore(), realEmbedder());
