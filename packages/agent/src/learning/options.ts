import type { Model } from "@greenroom/core";
import type { MemoryDeps } from "../memory/deps.ts";

/** What a character learns from conversations in the background, when, and with which model. */
export interface LearningOptions {
  /** The model that learns, often a cheaper one. With a list, a retry takes the next. Defaults to the character's. */
  readonly model?: Model | readonly Model[];
  /** A room is read once it has this many new lines. Defaults to 30. */
  readonly batchLines?: number;
  /** A room is also read after a silence of between half of this and all of it. Defaults to ten minutes. */
  readonly idleMs?: number;
  /** A slow group in which the character takes no part is read at most this often. Defaults to six times `idleMs`. */
  readonly overheardMs?: number;
  /**
   * Whether it picks up turns of phrase. With `"approved"`, it uses only those passed to
   * `memory.expressions.approve`. Defaults to `true`.
   */
  readonly expressions?: boolean | "approved";
  /** Whether it learns a room's own terms. Defaults to `true`. */
  readonly jargon?: boolean;
  /** Whether a model writes impressions of people. Defaults to `true`. */
  readonly profiles?: boolean;
}

export interface LearningDeps extends MemoryDeps, Required<Omit<LearningOptions, "model">> {
  readonly models: readonly Model[];
}

export function learningDeps(
  deps: MemoryDeps,
  { model, ...options }: LearningOptions,
  models: readonly Model[],
): LearningDeps {
  const {
    batchLines = 30,
    idleMs = 10 * 60_000,
    overheardMs = 6 * idleMs,
    expressions = true,
    jargon = true,
    profiles = true,
  } = options;
  const chosen = { batchLines, idleMs, overheardMs, expressions, jargon, profiles };
  return { ...deps, ...chosen, models: model ? [model].flat() : models };
}
