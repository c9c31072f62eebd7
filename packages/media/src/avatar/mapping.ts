import {
  defineCollection,
  type Emotion,
  findCue,
  type Gesture,
  type Repertoire,
  type Store,
} from "@greenroom/core";
import { invalidInput, notFound } from "../system/errors.ts";
import type { AvatarModel } from "./models.ts";

/** A model's own name for each face and gesture that it can be asked for. One that is left out shows nothing. */
export interface CueMapping {
  /** To one of its expressions. */
  readonly emotions: Partial<Record<Emotion, string>>;
  /** To one of its motions. */
  readonly gestures: Partial<Record<Gesture, string>>;
}

/** `null` leaves a cue unmapped, even where a name would suggest a match. */
export interface MappingChange {
  readonly emotions?: Partial<Record<Emotion, string | null>>;
  readonly gestures?: Partial<Record<Gesture, string | null>>;
}

const changes = defineCollection<MappingChange>("avatar-mappings");

/** A cue's name is written into prompts. */
const CUE_NAME = /^\p{L}[\p{L}\p{M}_]{0,31}$/u;
/** @limit An avatar's own cues of each kind */
const MOST_OWN_NAMES = 40;
/** What editors put in names, and what a pointer or a clock sets off. */
const FILLER =
  /^(?:[a-z]|exp|expression|face|mtn|motion|anim|animation|scene|hotkey|special|idle|tap|flick|表情|动作|待机)$/;

const wordsOf = (name: string): string[] =>
  name
    .replace(/(?<=\p{Ll})\p{Lu}/gu, " $&")
    .toLowerCase()
    .match(/[\p{L}\p{M}]+/gu) ?? [];

/** `Wave_02` gives `wave`. A name such as `exp_07` or `TapBody` says nothing of what is shown, and gives none. */
function ownName(name: string): string | undefined {
  const words = wordsOf(name);
  const own = words.filter((word) => !FILLER.test(word)).join("_");
  return CUE_NAME.test(own) && !["tap", "flick", "idle"].includes(words[0] ?? "") ? own : undefined;
}

/**
 * Reads names such as `HeartEyes`, `exp_smile_02` and `脸红` as built-in cues, the whole name before its words.
 * The rest become cues of their own. `labelOf` gives the text to read for a name.
 */
function guess(names: readonly string[], kind: "emotion" | "gesture", labelOf = (name: string) => name) {
  const cueOf = (name: string) => findCue(wordsOf(labelOf(name)).join(" "));
  const whole = names.map((name) => [cueOf(name)?.[kind], name] as const);
  const partial = names
    .filter((name) => !cueOf(name))
    .flatMap((name) => wordsOf(labelOf(name)).map((word) => [findCue(word)?.[kind], name] as const));
  const firstOfEach = (pairs: (readonly [string | undefined, string])[]) =>
    pairs.filter(([cue], at) => cue && pairs.findIndex(([other]) => other === cue) === at);
  const known = firstOfEach([...whole, ...partial]);
  const own = names
    .filter((name) => !known.some(([, taken]) => taken === name))
    // A hotkey that is named after a face is no gesture.
    .filter((name) => !cueOf(name) || cueOf(name)?.[kind])
    .map((name) => [ownName(labelOf(name)), name] as const);
  return Object.fromEntries(firstOfEach([...known, ...own]).slice(0, known.length + MOST_OWN_NAMES));
}

/** A Live2D motion goes by its group, or else by its file, less the model's name that editors put before it. */
function motionLabel({ name: modelName, motionFiles }: AvatarModel, motion: string): string {
  const file = motionFiles?.[motion];
  if (!file || /^idle:/i.test(motion) || ownName(motion)) return motion;
  const prefix = wordsOf(modelName);
  return wordsOf(file.replace(/^.*\/|\..*$/g, ""))
    .filter((word) => !prefix.includes(word))
    .join(" ");
}

/** What to teach a model whose avatar has this mapping. Undefined if it can show nothing but its resting face. */
export function repertoireOf({ emotions, gestures }: CueMapping): Repertoire | undefined {
  const repertoire = {
    emotions: [...new Set(["normal", ...Object.keys(emotions)])],
    gestures: Object.keys(gestures),
  };
  return repertoire.emotions.length + repertoire.gestures.length > 1 ? repertoire : undefined;
}

function overlay(guessed: Record<string, string>, chosen: object | undefined, known: readonly string[]) {
  return Object.fromEntries(
    Object.entries({ ...guessed, ...chosen }).filter(([, name]) => known.includes(name)),
  );
}

/** What was chosen, laid over what the model's names suggest. */
export async function mappingOf(store: Store, model: AvatarModel): Promise<CueMapping> {
  const { id, expressions, motions } = model;
  const chosen = (await changes.get(store, id))?.value;
  return {
    emotions: overlay(guess(expressions, "emotion"), chosen?.emotions, expressions),
    gestures: overlay(
      guess(motions, "gesture", (motion) => motionLabel(model, motion)),
      chosen?.gestures,
      motions,
    ),
  };
}

export async function changeMapping(
  store: Store,
  model: AvatarModel,
  change: MappingChange,
): Promise<CueMapping> {
  const checks = [
    ["expression", change.emotions, model.expressions],
    ["motion", change.gestures, model.motions],
  ] as const;
  for (const [what, chosen = {}, known] of checks) {
    const misnamed = Object.keys(chosen).find((cue) => !CUE_NAME.test(cue));
    if (misnamed !== undefined)
      throw invalidInput(
        `"${misnamed}" cannot name a cue.`,
        "Use up to 32 letters and underscores, as in shake_head.",
      );
    const unknown = Object.values(chosen).find((name) => typeof name === "string" && !known.includes(name));
    if (typeof unknown === "string") throw notFound(what, unknown, known);
  }
  await changes.update(store, model.id, (old) => ({
    emotions: { ...old?.emotions, ...change.emotions },
    gestures: { ...old?.gestures, ...change.gestures },
  }));
  return mappingOf(store, model);
}
