import {
  type AuthorsNote,
  escapeText,
  expandMacros,
  isSearchable,
  type Line,
  type Lorebook,
  type LoreEntry,
  type MacroValues,
  type Persona,
  type Random,
  type Room,
  type TurnView,
} from "@greenroom/core";
import { scanLore } from "../persona/lore.ts";
import { type CompiledBook, compileBook, keysHaveMacros, triggeredEntries } from "../persona/lorebook.ts";
import {
  lastWithState,
  type MacroScene,
  macroValues,
  type StoryValues,
  stateToKeep,
} from "../persona/macro-values.ts";
import { charName, lastSpeaker, userName } from "../persona/names.ts";
import { Steps } from "../persona/patterns.ts";
import { compileScripts } from "../persona/scripts.ts";
import type { LocalTime } from "./local-time.ts";
import type { NamedText } from "./system.ts";
import type { Fill } from "./templates.ts";

const NOTE_DEPTH = 4;
/** What is compiled for each person apart is kept for this many. */
const MOST_PEOPLE = 16;

/** What a persona and its story add to one turn: lore, notes, macros and regex scripts. */
export interface PersonaTurn {
  readonly blocks: readonly NamedText[];
  /** As the scripts have it shown to the model. */
  readonly history: readonly Line[];
  /** Set if scripts change replies. */
  readonly rewriteReply?: (text: string) => string;
  /** What the reply's line carries to the next turn. */
  kept(): Pick<Line, "cardState">;
}

/** What a turn reads of its story. */
interface StoryView extends StoryValues {
  readonly player?: { readonly name: string; readonly description?: string };
  readonly note?: AuthorsNote;
  /** Set if it has lorebooks, and changed with them. */
  readonly loreId?: string;
}

export interface StoryReader {
  details(roomId: string): Promise<StoryView | undefined>;
  lorebooks(roomId: string): Promise<readonly Lorebook[]>;
  /** The reply that holds the card's variables, for a turn whose history has none. */
  variables(turn: TurnView): Promise<Line | undefined>;
}

interface Sources {
  readonly selfId: string;
  readonly persona: Persona;
  /** What `splitPersona` kept out of the system message. */
  readonly movedTexts: readonly string[];
  readonly movesLore: boolean;
  readonly stories: StoryReader;
  readonly random: Random;
  readonly fill: Fill;
  readonly localTime: LocalTime;
  onError(error: unknown): void;
}

/** Makes something once, or if it depends on their name, once for each person. */
function perPerson<Value>(depends: boolean, make: (user: string) => Value): (user: string) => Value {
  const made = new Map<string, Value>();
  return (user) => {
    const key = depends ? user : "";
    if (!made.has(key) && made.size >= MOST_PEOPLE) made.clear();
    if (!made.has(key)) made.set(key, make(user));
    return made.get(key) as Value;
  };
}

function scan(books: readonly CompiledBook[], { history, selfId, random }: MacroScene, values: MacroValues) {
  const said = history.filter(isSearchable);
  const last = lastWithState(said, selfId);
  const passed = last ? said.length - said.indexOf(last) : 0;
  const timers = Object.entries(last?.cardState?.timers ?? {}).map(([timer, age]) => [timer, age + passed]);
  // Searching an entry must set no variable.
  const scanning = { ...values, scanning: true, variables: new Map(values.variables), filled: { length: 0 } };
  return scanLore(books, {
    messages: said.map(({ from, text }) => ({ name: from?.name, text })),
    // Lines that have left the prompt count too.
    count: (history[0]?.seq ?? 1) - 1 + said.length,
    replies: said.filter(({ from }) => from?.id === selfId).length,
    timers: Object.fromEntries(timers),
    random,
    scannable: (content) => expandMacros(content, scanning),
  });
}

/** Returns what opens each turn. A plain persona outside a story adds nothing, and reads nothing. */
export function createPersonaTurns(sources: Sources): (view: TurnView) => Promise<PersonaTurn> | undefined {
  const { selfId, persona, movedTexts, movesLore, stories, fill, onError } = sources;
  const { lore, reminder, note, scripts = [] } = persona;
  const char = charName(persona);
  const compiler = (book: Lorebook) =>
    perPerson(keysHaveMacros(book), (user) => compileBook(book, { char, user }, onError));
  const ownBook = lore && compiler(lore);
  const scriptsFor = perPerson(
    scripts.some(({ macrosInFind }) => macrosInFind),
    (user) => compileScripts(scripts, { char, user }, onError),
  );
  const attached = new WeakMap<Room, { loreId?: string; books: ReturnType<typeof compiler>[] }>();

  async function storyBooks(room: Room, story: StoryView | undefined, user: string) {
    if (!story?.loreId) attached.delete(room);
    else if (attached.get(room)?.loreId !== story.loreId)
      attached.set(room, { loreId: story.loreId, books: (await stories.lorebooks(room.id)).map(compiler) });
    return Promise.all(attached.get(room)?.books.map((book) => book(user)) ?? []);
  }

  async function open(view: TurnView): Promise<PersonaTurn> {
    const { room, history, now } = view;
    const story = room.isolated ? await stories.details(room.id) : undefined;
    const player = story?.player && userName(story.player.name);
    const user = player && room.kind !== "group" ? player : lastSpeaker(history, selfId);
    const [own, ofStory, run] = await Promise.all([
      ownBook?.(user),
      storyBooks(room, story, user),
      scriptsFor(user),
    ]);
    const isWhole = history[0]?.seq === 1;
    const lastReply = lastWithState(history, selfId) ?? (isWhole ? undefined : await stories.variables(view));
    const scene = { ...sources, user, story, history, lastReply, now };
    const values = macroValues(scene);
    const steps = new Steps();
    const { entries, timers } = scan([own ?? [], ofStory].flat(), scene, values);

    // One bound for the whole turn, or each of a book's entries could fill in as much again.
    const bounded = { ...values, filled: { length: 0 } };
    // The author's tags stand as written, since a card may ask for them in its replies. A player's do not.
    const byAuthor = (text = "") => expandMacros(text, { ...bounded, quote: escapeText }).trim();
    const byPlayer = (text = "") =>
      escapeText(expandMacros(text, { ...bounded, user: player ?? user }).trim());
    function loreBlock(shown: typeof entries, place: Partial<NamedText>): NamedText {
      const texts = shown.map(({ entry, from }) => {
        const text = (from === own ? byAuthor : byPlayer)(entry.content);
        return movesLore ? run.lore(text, { ...values, quote: escapeText }, steps) : text;
      });
      const text = texts.filter(Boolean).join("\n");
      return { name: "lore", text: text && fill("lore", { lore: text }), ...place };
    }
    const fixed = [(movesLore && own) || [], ofStory]
      .flat()
      .flatMap((from) => from.fixed.map((entry) => ({ entry, from })));
    const placeOf = ({ depth, position }: LoreEntry) =>
      depth ?? (position?.endsWith("note") ? position : "last");
    const placed = Map.groupBy(entries, ({ entry }) => placeOf(entry));
    const leadersFirst = (placed.get("last") ?? []).toSorted(
      (a, b) => Number(b.entry.leads ?? 0) - Number(a.entry.leads ?? 0),
    );
    const depth = story?.note?.depth ?? NOTE_DEPTH;
    const { description } = story?.player ?? {};

    // In the order of reading, which is the order in which macros set variables.
    const blocks: NamedText[] = [
      { name: "persona", text: movedTexts.map(byAuthor).join("\n").trim(), beforeHistory: true },
      loreBlock(fixed, { beforeHistory: true }),
      {
        name: "story-player",
        text: description ? `About ${player}: ${byPlayer(description)}` : "",
        beforeHistory: true,
      },
      loreBlock(placed.get("before-note") ?? [], { depth }),
      { name: "character-note", text: byAuthor(note?.text), depth: note?.depth ?? NOTE_DEPTH },
      {
        name: "authors-note",
        text: story?.note?.text ? `Author's note: ${byPlayer(story.note.text)}` : "",
        depth,
      },
      loreBlock(placed.get("after-note") ?? [], { depth }),
      loreBlock(leadersFirst, {}),
      ...[...placed].flatMap(([at, shown]) =>
        typeof at === "number" ? loreBlock(shown, { depth: at }) : [],
      ),
      { name: "reminder", text: byAuthor(reminder) },
    ];
    return {
      blocks,
      // A line is shown on many turns, so its scripts get a copy of the variables.
      history: run.history(history, selfId, { ...values, variables: new Map(values.variables) }, steps),
      ...(run.changesReplies && { rewriteReply: (text) => text && run.reply(text, values) }),
      kept: () => stateToKeep(values.variables, story, timers),
    };
  }

  const hasLore = lore && triggeredEntries(lore).length > 0;
  const addsToTurns = hasLore || reminder || note || scripts.length > 0 || movedTexts.length > 0;
  return (view) => (addsToTurns || view.room.isolated ? open(view) : undefined);
}

/** Returns what makes a take of a greeting, with the variables that it sets. */
export async function createGreeter(
  sources: Pick<MacroScene, "persona" | "now" | "random" | "localTime"> & {
    readonly story: StoryView & { readonly characterId: string };
  },
) {
  const { persona, story } = sources;
  const user = userName(story.player?.name);
  // The first turn reports the scripts that cannot run.
  const run = await compileScripts(persona.scripts ?? [], { char: charName(persona), user }, () => {});
  return (greeting: string): Pick<Line, "text" | "cardState"> => {
    const values = macroValues({ ...sources, selfId: story.characterId, user, history: [] });
    const text = run.reply(expandMacros(greeting, values), values).trim();
    return { text, ...stateToKeep(values.variables, story) };
  };
}
