import { memoryStore } from "@greenroom/agent";
import { expect, test } from "vitest";
import { file } from "../../test/files.mjs";
import { createKnowledge, readQuestions, scoreRetrieval } from "../index.ts";

test("questions read the same from CSV, JSON and JSON Lines", async () => {
  const entry = { question: "VAT, in all?", document: "tax.md", answer: "12%" };
  for (const source of [
    file("q.csv", "\ufeffMy questions\r\n\r\nQuestion;Document;Answer\r\nVAT, in all?;tax.md;12%\r\n;;\r\n"),
    file("q.json", JSON.stringify([entry])),
    file("q.jsonl", `${JSON.stringify({ ...entry, answer: ["12%"] })}\n`),
  ]) {
    expect(await readQuestions(source)).toEqual([
      { question: entry.question, documents: ["tax.md"], answers: ["12%"] },
    ]);
  }
  await expect(readQuestions(file("q.csv", "question,answer\nWhy?,x\n,y"))).rejects.toThrow(
    /row 3 of "q.csv". question/,
  );
});

test("the figures follow their definitions, and a mistyped document is an error", async () => {
  const knowledge = createKnowledge({ store: memoryStore() });
  await knowledge.add({ id: "docs/a.md", text: "tea tea" });
  await knowledge.add({ id: "docs/b.md", text: "tea with Milk" });
  const scores = await scoreRetrieval(knowledge, [
    { question: "tea", documents: ["a.md"] },
    { question: "tea", answers: ["with milk"] },
    { question: "milk", documents: ["a.md", "docs/b.md"] },
    { question: "tea", documents: ["a.md"], answers: ["milk"] },
    { question: "coffee" },
  ]);
  const second = 1 / Math.log2(3);
  expect(scores).toMatchObject({
    questions: 4,
    hitAt1: 0.5,
    hitRate: 0.75,
    recall: 0.625,
    mrr: 0.625,
    misses: [{ question: "tea" }],
  });
  expect(scores.ndcg).toBeCloseTo((1 + second + 1 / (1 + second)) / 4);
  await expect(scoreRetrieval(knowledge, [{ question: "tea", documents: ["c.md"] }])).rejects.toThrow(
    /"c.md"/,
  );
});
