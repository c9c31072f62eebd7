// A character that answers from a handbook and cites it, and a table that answers SQL.
import { createCharacter, memoryStore } from "greenroom";
import { createKnowledge } from "greenroom/rag";
import { decide, reply, scriptedModel } from "greenroom/testing";

// Stands in for a real model: it consults the documents, and then cites the first passage that it is shown.
const model = scriptedModel(({ messages }) => {
  const marker = /cite_as="(\[\w+\])"/.exec(messages.map(({ content }) => content).join())?.[1];
  return marker ? reply(`Within 30 days. ${marker}`) : decide({ action: "consult", query: "return boots" });
});

const store = memoryStore();
const knowledge = createKnowledge({ store });
await knowledge.add({ id: "handbook", title: "Shop handbook", text: "Return boots within 30 days." });

const mira = createCharacter({ persona: { name: "Mira" }, model, store, knowledge });
const outcome = await mira.hear("Can I return these boots?").outcome;
if (outcome.status === "replied") console.log(outcome.text, outcome.citations);

const csv = "Sales, first quarter\n\nCity;Day;Amount\nOslo;05.01.2024;1.200,50\nOslo;17.02.2024;99,50\n";
await knowledge.addFile({ name: "sales.csv", bytes: new TextEncoder().encode(csv) });
const { rows } = await knowledge.query("SELECT city, SUM(amount), MAX(day) FROM sales GROUP BY city");
console.log(rows); // [["Oslo", 1300, "2024-02-17"]]

const notice = { name: "notice.txt", bytes: new TextEncoder().encode("Closed on Sundays.") };
const { job } = await knowledge.ingest(mira.jobs, notice);
await mira.runDue();
console.log((await mira.jobs.get(job.id))?.status); // "completed"

await mira.close();
