import type { Random } from "../base/clock.ts";

export type RelationshipLabel = "newly met" | "familiar" | "trusted" | "important" | "deep";

/** How a prompt names an affinity from 0 to 100. Prompts never show the number, which a model would recite. */
export function relationshipLabel(affinity: number): RelationshipLabel {
  if (affinity >= 88) return "deep";
  if (affinity >= 70) return "important";
  if (affinity >= 45) return "trusted";
  return affinity >= 20 ? "familiar" : "newly met";
}

/** Now and then one of the tones, each as likely as the next, to colour a single utterance. */
export function pickTone(tones: readonly string[], random: Random, probability = 0.1): string | undefined {
  if (tones.length === 0 || random() >= probability) return undefined;
  return tones[Math.floor(random() * tones.length)];
}
