import { estimateTokens, type Lorebook, type LoreEntry, type Random } from "@greenroom/core";
import { createKeyCompiler, type Finder, type Haystack, hasPatterns, haystack } from "./lore-keys.ts";

const SCAN_DEPTH = 4;
const TRIGGERED_TOKENS = 4_000;
/** The end of a longer text is searched, and the rest is not. */
const SCAN_LENGTH = 32_000;
const MOST_RECURSIONS = 5;

const isLive = ({ disabled, content }: LoreEntry) => !disabled && content.trim() !== "";

/** The same on every turn, so it can stand in the cached part of the prompt. */
const isFixed = ({ constant, excludeKeys, afterReplies, everyReplies, chance = 1 }: LoreEntry) =>
  constant && !excludeKeys?.length && !afterReplies && !everyReplies && chance >= 1;

/** Drops the lowest priorities until the rest fit, and puts those in order. */
function fit(entries: readonly LoreEntry[], tokens: number): { kept: LoreEntry[]; left: number } {
  const rank = ({ priority, order = 0 }: LoreEntry) => priority ?? order;
  const chosen = new Set<LoreEntry>();
  let left = tokens;
  for (const entry of entries.toSorted((a, b) => rank(b) - rank(a))) {
    const cost = estimateTokens(entry.content);
    if (cost > left) continue;
    left -= cost;
    chosen.add(entry);
  }
  const kept = entries.filter((entry) => chosen.has(entry)).sort((a, b) => (a.order ?? 0) - (b.order ?? 0));
  return { kept, left };
}

export const fixedLore = ({ entries, tokenBudget = Number.POSITIVE_INFINITY }: Lorebook) =>
  fit(
    entries.filter((entry) => isLive(entry) && isFixed(entry)),
    tokenBudget,
  );

export const triggeredEntries = ({ entries }: Lorebook): LoreEntry[] =>
  entries.filter((entry) => isLive(entry) && !isFixed(entry));

/** What one turn's lore depends on. */
interface LoreScene {
  /** Oldest first. */
  readonly messages: readonly string[];
  /** How often the character has spoken. */
  readonly replies: number;
  readonly random: Random;
  /** An entry's content as it is searched for further keys. */
  scannable(content: string): string;
}

interface Trigger {
  readonly entry: LoreEntry;
  readonly keys?: Finder;
  readonly secondary?: Finder;
  readonly excluded?: Finder;
}

const isDue = ({ afterReplies = 0, everyReplies, chance = 1 }: LoreEntry, { replies, random }: LoreScene) =>
  replies >= afterReplies &&
  (!everyReplies || replies % everyReplies === 0) &&
  (chance >= 1 || random() < chance);

function fires({ entry, keys, secondary, excluded }: Trigger, texts: readonly Haystack[]): boolean {
  const matches = entry.constant || (keys && texts.some(keys) && (!secondary || texts.some(secondary)));
  return Boolean(matches) && !(excluded && texts.some(excluded));
}

/** Compiles a book's keys once, and returns what picks each turn's entries. */
export async function createLoreScanner(book: Lorebook, onError: (error: unknown) => void) {
  const entries = triggeredEntries(book);
  const compiler = createKeyCompiler(entries.some(hasPatterns) ? (await import("re2js")).RE2JS : undefined);
  const triggers = entries.map(
    (entry): Trigger => ({
      entry,
      keys: compiler.compile(entry.keys, entry),
      secondary: compiler.compile(entry.secondaryKeys, entry),
      excluded: compiler.compile(entry.excludeKeys, entry),
    }),
  );
  const refusal = compiler.refusal();
  if (refusal) onError(refusal);
  const fixed = fixedLore(book);
  const tokens = book.tokenBudget === undefined ? TRIGGERED_TOKENS : fixed.left;

  return (scene: LoreScene): LoreEntry[] => {
    const { left } = haystack("");
    const gather = (texts: readonly string[]) => haystack(texts.join("\n").slice(-SCAN_LENGTH), left);
    const byDepth = new Map<number, Haystack>();
    const talkFor = ({ scanDepth: depth = book.scanDepth ?? SCAN_DEPTH }: LoreEntry) => {
      const talk = byDepth.get(depth) ?? gather(depth < 1 ? [] : scene.messages.slice(-depth));
      byDepth.set(depth, talk);
      return talk;
    };
    const due = triggers.filter(({ entry }) => isDue(entry, scene));
    const active = new Set<LoreEntry>();
    for (let pass = 0; pass <= MOST_RECURSIONS; pass++) {
      const shown = book.recursive ? [...fixed.kept, ...active] : [];
      const lore = shown.length > 0 ? [gather(shown.map(({ content }) => scene.scannable(content)))] : [];
      const fired = due.filter(
        (each) => !active.has(each.entry) && fires(each, [talkFor(each.entry), ...lore]),
      );
      for (const { entry } of fired) active.add(entry);
      if (fired.length === 0 || !book.recursive) break;
    }
    return fit([...active], tokens).kept;
  };
}
