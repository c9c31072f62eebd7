import { join } from "node:path";
import { z } from "zod";
import { readJsonl } from "./jsonl.ts";

const documentSchema = z.object({ id: z.string(), title: z.string(), text: z.string() });
const querySchema = z.object({ text: z.string(), relevant: z.array(z.string()) });

/** SciFact (Wadden et al., 2020) or CMRC 2018 (Cui et al., 2019), with their annotators' labels. */
export const readRetrievalSet = (data: string, name: "scifact" | "cmrc2018") => ({
  corpus: readJsonl(join(data, name, "corpus.jsonl"), documentSchema),
  questions: readJsonl(join(data, name, "queries.jsonl"), querySchema).map(({ text, relevant }) => ({
    question: text,
    documents: relevant,
  })),
});

export type RetrievalSet = ReturnType<typeof readRetrievalSet>;
