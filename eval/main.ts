import { parseArgs } from "node:util";
import { GreenroomError } from "greenroom/core";

/** Prints its figures for the sets in the `data` folder, and resolves to whether they meet its targets. */
type Evaluation = (data: string) => Promise<boolean>;

const EVALUATIONS: Record<string, () => Promise<{ evaluate: Evaluation }>> = {
  gate: () => import("./gate.ts"),
  memory: () => import("./memory.ts"),
  "memory-embedded": async () => ({ evaluate: (await import("./memory.ts")).evaluateEmbedded }),
  retrieval: () => import("./retrieval.ts"),
  fusion: async () => ({ evaluate: (await import("./retrieval.ts")).evaluateFusion }),
};

const USAGE = `Usage: pnpm eval <${Object.keys(EVALUATIONS).join(" | ")}> --data DIR`;

try {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: { data: { type: "string" } },
  });
  const load = new Map(Object.entries(EVALUATIONS)).get(positionals.join(" "));
  if (!load || !values.data) {
    throw new GreenroomError("invalid_input", { message: "Name one evaluation and its data.", hint: USAGE });
  }
  const { evaluate } = await load();
  process.exitCode = (await evaluate(values.data)) ? 0 : 1;
} catch (error) {
  console.error(error instanceof GreenroomError ? `${error.message}\n${error.hint}` : `${error}\n${USAGE}`);
  process.exitCode = 2;
}
