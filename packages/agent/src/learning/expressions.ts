import { newShortId, roomAudience, tokenize, type Versioned } from "@greenroom/core";
import { drawPool, readExpression } from "../heuristics/language.ts";
import { DAY_MS } from "../heuristics/period.ts";
import type { ExpressionRecord } from "../memory/records.ts";
import { findRecords, languageKey, listed } from "../memory/storage.ts";
import type { Batch } from "./batch.ts";
import type { Changes } from "./changes.ts";
import type { DigestAnswer } from "./digest-answer.ts";
import type { LearningDeps } from "./options.ts";
import { drawnFrom, isLine, provenanceOf } from "./origins.ts";

/** @limit Expressions in a room before unused ones are dropped */
const MOST_KEPT = 2_000;
const UNUSED_MS = 30 * DAY_MS;

/** How the prompt names the situation at this index of the pool. */
export const situationId = (index: number): string => `s${index + 1}`;

/** Newest first, and a little past the most that are kept, so that the surplus is seen. */
export const readExpressions = async (
  deps: LearningDeps,
  { reader }: Batch,
): Promise<Versioned<ExpressionRecord>[]> =>
  deps.expressions
    ? findRecords<"expression">(deps, listed.typed(reader, "expression"), MOST_KEPT + 100)
    : [];

export function poolOf(deps: LearningDeps, all: readonly Versioned<ExpressionRecord>[]): ExpressionRecord[] {
  const usable = all
    .map(({ value }) => value)
    .filter(({ approved }) => approved || deps.expressions === true);
  return drawPool(usable, deps.clock.now(), deps.random);
}

export async function learnExpressions(
  deps: LearningDeps,
  batch: Batch,
  answer: DigestAnswer,
  changes: Changes,
): Promise<void> {
  const characterId = deps.self.id;
  const counted = new Set<string>();
  for (const proposed of answer.expressions) {
    const line = batch.heard.find(({ seq }) => String(seq) === proposed.line);
    const situation = readExpression(proposed.situation, batch.names);
    const style = readExpression(proposed.style, batch.names);
    if (!line || !situation || !style) continue;
    const said = tokenize(line.text);
    const isPeoples = drawnFrom(batch, style, [line]).every(
      (shown) => isLine(shown) && batch.heard.includes(shown),
    );
    if (!isPeoples || !(line.text.includes(style) || tokenize(style).some((term) => said.includes(term))))
      continue;

    // Models word a situation anew each time, so the style alone says whether it is known.
    const gist = languageKey(characterId, roomAudience(characterId, batch.room), "expression", style);
    const alike = await changes.alike<"expression">(gist);
    if (alike === "refused" || counted.has(gist)) continue;
    counted.add(gist);
    const [known] = alike;
    const text = `${situation}\n${style}`;
    changes.put(
      known
        ? { ...known, timesLearned: known.timesLearned + 1 }
        : {
            ...provenanceOf(characterId, batch, { text, from: drawnFrom(batch, text, [line]) }),
            id: newShortId(),
            type: "expression",
            characterId,
            roomId: batch.room.id,
            at: deps.clock.now(),
            gist,
            situation,
            style,
            timesLearned: 1,
          },
    );
  }
}

/** Marks the expressions whose situations the model chose as used, and gives their ids. */
export async function selectExpressions(
  deps: LearningDeps,
  pool: readonly ExpressionRecord[],
  answer: DigestAnswer,
  changes: Changes,
): Promise<string[]> {
  const chosen = pool.filter((_, index) => answer.situations.includes(situationId(index)));
  for (const expression of chosen) {
    const current = await changes.fresh(expression);
    if (current) changes.put({ ...current, usedAt: deps.clock.now() });
  }
  return chosen.map(({ id }) => id);
}

/** Only those that nobody approved and that were never used are ever dropped. */
export function evictExpressions(
  deps: LearningDeps,
  all: readonly Versioned<ExpressionRecord>[],
  changes: Changes,
): void {
  const spare = all.filter(({ value }) => !value.approved && value.usedAt === undefined);
  const kept = spare.length - Math.max(0, all.length - MOST_KEPT);
  for (const [index, found] of spare.entries())
    if (index >= kept || deps.clock.now() - found.value.at > UNUSED_MS) changes.drop(found);
}
