import { resolve } from "node:path";
import { readRetrievalSet } from "../../eval/retrieval-sets.ts";
import type { SuiteOptions } from "../main.ts";
import { scaleIngestion } from "./ingesting.ts";
import { compareText, compareVectors } from "./searching.ts";

export async function run({ rounds }: SuiteOptions): Promise<void> {
  const data = resolve(import.meta.dirname, "../..", process.env.GREENROOM_DATA ?? "../shared/data");
  const scifact = readRetrievalSet(data, "scifact");
  await scaleIngestion(scifact, rounds);
  await compareText(scifact, rounds);
  await compareVectors(scifact, rounds);
}
