import type { LoreEntry, Random } from "@greenroom/core";
import type { Key } from "./lore-keys.ts";
import { byOrder, byPriority, type CompiledBook, type Trigger } from "./lorebook.ts";
import { Steps } from "./patterns.ts";

/** The end of a longer text is searched, and the rest is not. */
const SCAN_LENGTH = 32_000;
/** @limit Passes of recursive lore */
const MOST_PASSES = 20;
const GROUP_WEIGHT = 100;

/** What one turn's lore depends on. */
export interface LoreScene {
  /** Oldest first. */
  readonly messages: readonly { readonly name?: string; readonly text: string }[];
  /** How many messages the room has had, and how many of those in view are the character's. */
  readonly count: number;
  readonly replies: number;
  /** How many messages ago each timer began. */
  readonly timers: Readonly<Record<string, number>>;
  readonly random: Random;
  /** An entry's content as it is searched for further keys. */
  scannable(content: string): string;
}

/** One book's part in one turn. */
class BookScan {
  readonly compiled: CompiledBook;
  tokens: number;
  /** The entries that are constant or have had a key found, and are still to be judged on it. */
  readonly candidates: Set<Trigger>;
  readonly #steps: Steps;
  readonly #messageCount: number;
  readonly #inMessages = new Map<number, Set<Key>>();
  /** The entries of which a primary key was found. */
  readonly #named = new Set<LoreEntry>();
  readonly #inLore = new Set<Key>();

  constructor(compiled: CompiledBook, { messages }: LoreScene, steps: Steps) {
    this.compiled = compiled;
    this.tokens = compiled.tokens;
    this.candidates = new Set(compiled.constants);
    this.#steps = steps;
    this.#messageCount = messages.length;
    // Cards' patterns tell one message from the next by the character U+0001.
    const texts = messages.map(({ name, text }) =>
      compiled.book.scanNames && name ? `\x01${name}: ${text}` : text,
    );
    for (const depth of compiled.scanDepths) {
      const count = Math.min(depth, texts.length);
      if (count === 0 || this.#inMessages.has(count)) continue;
      this.#inMessages.set(count, this.#search(texts.slice(-count)));
    }
  }

  #search(texts: readonly string[]): Set<Key> {
    const found = this.compiled.search(texts.join("\n").slice(-SCAN_LENGTH), this.#steps);
    for (const { entry, isPrimary } of found) {
      if (isPrimary) this.#named.add(entry);
      if (this.#named.has(entry)) this.candidates.add(this.compiled.triggers.get(entry) as Trigger);
    }
    return found;
  }

  readLore(texts: readonly string[]): void {
    const { book, cheapest } = this.compiled;
    if (book.recursive && this.tokens >= cheapest)
      for (const key of this.#search(texts)) this.#inLore.add(key);
  }

  /** How many of its keys match. Undefined if they do not trigger it. */
  score({ entry, primary, secondary, excluded, scanDepth }: Trigger): number | undefined {
    const inMessages = this.#inMessages.get(Math.min(scanDepth, this.#messageCount));
    const occurs = (key: Key) =>
      inMessages?.has(key) || (entry.triggeredBy !== "messages" && this.#inLore.has(key));
    if (excluded.some(occurs)) return undefined;
    const [first, second] = [primary.filter(occurs).length, secondary.filter(occurs).length];
    if (entry.constant) return first;
    if (first === 0) return undefined;
    if (secondary.length === 0) return first;
    if (entry.secondaryLogic === "not-all") return second < secondary.length ? first : undefined;
    return second >= (entry.secondaryLogic === "all" ? secondary.length : 1) ? first + second : undefined;
  }
}

interface Match {
  readonly scan: BookScan;
  readonly trigger: Trigger;
  readonly entry: LoreEntry;
  readonly score: number;
}

const isDue = ({ afterReplies = 0, everyReplies, delay = 0 }: LoreEntry, { replies, count }: LoreScene) =>
  count >= delay && replies >= afterReplies && (!everyReplies || replies % everyReplies === 0);

function winnerOf(members: readonly Match[], random: Random): Match | undefined {
  const best = members.reduce((most, { score }) => Math.max(most, score), 0);
  const left = members.filter(({ entry, score }) => !entry.groupScoring || score === best);
  const preferred = left.filter(({ entry }) => entry.winsGroup).sort((a, b) => byOrder(b.entry, a.entry));
  if (preferred[0] || left.length === 1) return preferred[0] ?? left[0];
  const weightOf = ({ entry }: Match) => entry.groupWeight ?? GROUP_WEIGHT;
  let lot = random() * left.reduce((sum, match) => sum + weightOf(match), 0);
  for (const match of left) {
    lot -= weightOf(match);
    if (lot < 0) return match;
  }
  return left[0];
}

/** Leaves one entry of each group, and none of a group that is `taken`. */
function settleGroups(matches: readonly Match[], taken: ReadonlySet<string>, random: Random): Match[] {
  const left = new Set(matches.filter(({ entry }) => !entry.groups?.some((group) => taken.has(group))));
  const seats = [...left].flatMap((match) => match.entry.groups?.map((group) => ({ group, match })) ?? []);
  for (const seated of Map.groupBy(seats, ({ group }) => group).values()) {
    const members = seated.map(({ match }) => match).filter((match) => left.has(match));
    const winner = members.length > 1 ? winnerOf(members, random) : members[0];
    for (const member of members) if (member !== winner) left.delete(member);
  }
  return [...left];
}

/**
 * Picks a turn's entries from all of the books together, and gives the timers that run on. Sticky entries come
 * first, then those that the messages trigger, then those that other entries do, each while its book's budget lasts.
 */
export function scanLore(books: readonly CompiledBook[], scene: LoreScene) {
  const steps = new Steps();
  const scans = books.map((book) => new BookScan(book, scene, steps));
  const shown: Match[] = [];
  const timers: Record<string, number> = {};
  const takenGroups = new Set<string>();
  /** An entry has one try in a turn. */
  const tried = new Set<Trigger>();
  let unread = books.flatMap(({ fixed }) => fixed);

  function show(match: Match): void {
    const { scan, trigger, entry } = match;
    if (trigger.cost > scan.tokens) return;
    scan.tokens -= trigger.cost;
    shown.push(match);
    unread.push(entry);
    for (const group of entry.groups ?? []) takenGroups.add(group);
    if (trigger.timer) timers[trigger.timer] ??= 0;
  }

  /** Tries the entries that now match, but for those that wait for a deeper level. Returns the next such level. */
  function pass(level: number): number | undefined {
    const matches: Match[] = [];
    let next: number | undefined;
    for (const scan of scans)
      for (const trigger of [...scan.candidates].sort((a, b) => a.place - b.place)) {
        const { entry } = trigger;
        const score = tried.has(trigger) || !isDue(entry, scene) ? undefined : scan.score(trigger);
        const waitsFor = entry.triggeredBy === "lore" ? entry.recursionLevel || 1 : 0;
        if (score !== undefined && waitsFor > level) {
          next = Math.min(next ?? waitsFor, waitsFor);
          continue;
        }
        scan.candidates.delete(trigger);
        if (score !== undefined) matches.push({ scan, trigger, entry, score });
      }
    for (const { trigger } of matches) tried.add(trigger);
    const winners = settleGroups(matches, takenGroups, scene.random).sort((a, b) =>
      byPriority(a.entry, b.entry),
    );
    for (const match of winners) {
      const { chance = 1 } = match.entry;
      if (chance >= 1 || scene.random() < chance) show(match);
    }
    return next;
  }

  for (const scan of scans)
    for (const [timer, age] of Object.entries(scene.timers)) {
      const trigger = scan.compiled.timed.get(timer);
      const { sticky = 0, cooldown = 0 } = trigger?.entry ?? {};
      if (!trigger || age > sticky + cooldown) continue;
      timers[timer] = age;
      tried.add(trigger);
      if (age <= sticky) show({ scan, trigger, entry: trigger.entry, score: 0 });
    }

  pass(0);
  const recurses = books.some(({ book }) => book.recursive) && unread.some((entry) => !entry.endsRecursion);
  let level: number | undefined = 1;
  for (let left = MOST_PASSES; recurses && left > 0 && level !== undefined; left--) {
    const texts = unread.flatMap(({ content, endsRecursion }) =>
      endsRecursion ? [] : scene.scannable(content),
    );
    unread = [];
    for (const scan of scans) scan.readLore(texts);
    const next = pass(level);
    if (unread.length === 0) level = next;
  }
  shown.sort((a, b) => byOrder(a.entry, b.entry) || a.trigger.place - b.trigger.place);
  return { entries: shown.map(({ entry, scan }) => ({ entry, from: scan.compiled })), timers };
}
