import {
  type ActionName,
  type BlockText,
  type Capabilities,
  escapeText,
  type GateReason,
  type GateVerdict,
  type Line,
  type PromptBlock,
  type Random,
  type TurnView,
} from "@greenroom/core";
import type { LocalTime } from "./local-time.ts";
import type { NamedText } from "./system.ts";
import type { Fill } from "./templates.ts";

export interface NowSources {
  readonly fill: Fill;
  readonly localTime: LocalTime;
  readonly random: Random;
  readonly tones: readonly string[];
  /** They are guarded: one that fails renders nothing. */
  readonly featureBlocks: readonly Extract<PromptBlock, { render: unknown }>[];
}

/** Text from the host that is shown to the model and is no part of history. */
export interface Unstored {
  /** The room's own, from its settings. */
  readonly instructions?: string;
  readonly context?: string;
  readonly activity?: string;
  /** The character is to go on with its last reply. */
  readonly continuing?: boolean;
}

type FeatureBlock = NowSources["featureBlocks"][number];

function named({ name, beforeHistory }: FeatureBlock, text: BlockText): NamedText[] {
  if (typeof text !== "string") return text.map((placed) => ({ ...placed, name }));
  return [beforeHistory ? { name, text, beforeHistory } : { name, text }];
}

/** The blocks that change from turn to turn. They go last, after everything that a provider can cache. */
export async function renderNow(
  sources: NowSources,
  view: TurnView,
  { instructions, context, activity, continuing }: Unstored,
  ofPersona: readonly NamedText[] = [],
): Promise<NamedText[]> {
  const { fill, featureBlocks } = sources;
  const blocks: NamedText[] = [{ name: "time", text: fill("time", { time: sources.localTime(view.now) }) }];
  if (instructions) {
    const text = fill("instructions", { instructions: escapeText(instructions) });
    blocks.push({ name: "instructions", text, beforeHistory: true });
  }
  if (view.history.some(({ staff }) => staff)) blocks.push({ name: "staff", text: fill("staff") });
  if (activity) blocks.push({ name: "activity", text: fill("activity", { activity: escapeText(activity) }) });
  // All are begun before any is awaited.
  const begun = featureBlocks.map((block) => ({ block, rendering: block.render(view) }));
  for (const { block, rendering } of begun) {
    const text = rendering instanceof Promise ? await rendering : rendering;
    if (text) blocks.push(...named(block, text));
  }
  blocks.push(...ofPersona);
  if (context) blocks.push({ name: "context", text: fill("context", { context: escapeText(context) }) });
  const tone = pickTone(sources.tones, sources.random);
  if (tone) blocks.push({ name: "tone", text: fill("tone", { tone }) });
  if (continuing) blocks.push({ name: "continue", text: fill("continue") });
  return blocks.filter(({ text }) => text);
}

const HOW_ADDRESSED: Partial<Record<GateReason, string>> = {
  at_mention_must_reply: "addressed to you by @mention",
  direct_mention: "addressed to you by @mention",
  name_mention: "uses your name",
  reply_to_bot: "a reply to you",
  paid_message: "paid for by a viewer",
  direct_poke: "a poke at you",
  direct_emoji_like: "a reaction to you",
};

/** The legal targets, each with how it was aimed at the character. */
export function describeBatch(batch: readonly { line: Line; verdict: GateVerdict }[]): string {
  const items = batch.map(({ line, verdict }) => {
    const how =
      line.kind === "work"
        ? "tell them how it went"
        : verdict.reasons.map((reason) => HOW_ADDRESSED[reason]).find(Boolean);
    return how ? `${line.seq} (${how})` : String(line.seq);
  });
  return `New ids: ${items.join(", ")}.`;
}

/** The open actions, with the values that differ from one platform to another. */
export function describeChoices(actions: readonly ActionName[], capabilities: Capabilities): string {
  return actions
    .map((action) => (action === "react" ? `react (${capabilities.reactions?.join(", ")})` : action))
    .join(", ");
}

/** Now and then one of the tones, each as likely as the next, to colour a single utterance. */
export function pickTone(tones: readonly string[], random: Random, probability = 0.1): string | undefined {
  if (tones.length === 0 || random() >= probability) return undefined;
  return tones[Math.floor(random() * tones.length)];
}
