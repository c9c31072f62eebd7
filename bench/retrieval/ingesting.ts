import { setTimeout as sleep } from "node:timers/promises";
import { createCharacter } from "greenroom";
import { createKnowledge } from "greenroom/rag";
import { reply, scriptedModel } from "greenroom/testing";
import type { RetrievalSet } from "../../eval/retrieval-sets.ts";
import { onDisk, percentile, rounded } from "./measure.ts";

const CHAT_EVERY_MS = 20;
const SIZES_MB = [5, 50];

type Abstract = RetrievalSet["corpus"][number];

const FORMATS: Record<string, { head: string; entry(abstract: Abstract, at: number): string }> = {
  "book.md": { head: "", entry: ({ title, text }) => `## ${title}\n\n${text}\n\n` },
  "rows.csv": {
    head: "id,day,amount,title\n",
    entry: ({ title }, at) => `${at},2024-03-1${at % 10},${at / 4},"${title.replaceAll('"', "")}"\n`,
  },
};

function fileOf(corpus: readonly Abstract[], name: string, megabytes: number) {
  const parts = [FORMATS[name]?.head ?? ""];
  for (let size = 0; size < megabytes * 1e6; size += parts.at(-1)?.length ?? 0) {
    parts.push(FORMATS[name]?.entry(corpus[parts.length % corpus.length] as Abstract, parts.length) ?? "");
  }
  return { name, bytes: Buffer.from(parts.join("")) };
}

/** Adds one file while a character on the same store is spoken to. A reply's wait includes a late timer's. */
const ingestDuringChat = (file: { name: string; bytes: Uint8Array }) =>
  onDisk(async (store) => {
    const knowledge = createKnowledge({ store });
    let turn = 0;
    const mira = createCharacter({
      persona: { name: "Mira", description: "A dry-witted shopkeeper." },
      model: scriptedModel(() => reply(`That is answer ${turn}.`)),
      store,
      knowledge,
      gate: { limits: false },
      learning: false,
    });
    await mira.hear("Are you there?").outcome;
    const started = performance.now();
    let tookMs = 0;
    const adding = knowledge.addFile(file).finally(() => {
      tookMs = performance.now() - started;
    });
    const waits: number[] = [];
    while (!tookMs) {
      const due = performance.now() + CHAT_EVERY_MS;
      await sleep(CHAT_EVERY_MS);
      const { status } = await mira.hear(`Question ${++turn}?`).outcome;
      if (status !== "replied") throw new Error(`A turn was ${status} during ingestion.`);
      waits.push(performance.now() - due);
    }
    const { passages } = await adding;
    await mira.close();
    return { passages, tookMs, waits };
  });

export async function scaleIngestion({ corpus }: RetrievalSet, rounds: number): Promise<void> {
  const rows: Record<string, unknown> = {};
  for (const name of Object.keys(FORMATS)) {
    // The first read also starts the reading process.
    await ingestDuringChat(fileOf(corpus, name, 1));
    let smallest = 0;
    for (const megabytes of SIZES_MB) {
      const runs = [];
      for (let round = 0; round < rounds; round++)
        runs.push(await ingestDuringChat(fileOf(corpus, name, megabytes)));
      const tookMs = percentile(
        runs.map((run) => run.tookMs),
        0.5,
      );
      const waits = runs.flatMap((run) => run.waits);
      smallest ||= tookMs;
      rows[`${name}, ${megabytes} MB`] = {
        passages: runs[0]?.passages,
        seconds: rounded(tookMs / 1_000),
        "× smallest": rounded(tookMs / smallest),
        "reply ms, median": rounded(percentile(waits, 0.5)),
        p99: rounded(percentile(waits, 0.99)),
        worst: rounded(percentile(waits, 1)),
      };
    }
  }
  console.log("\nretrieval: adding one file to a SQLite store, while a character on it keeps answering");
  console.table(rows);
}
