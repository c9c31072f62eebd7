import * as z from "zod";
import { idSchema } from "../base/message.ts";
import type { AuthorsNote } from "./story-file.ts";

/** Who the character is. Plain data, so that it can be stored, versioned and read from a card. Its texts may hold macros. */
export interface Persona {
  readonly name: string;
  /** What `{{char}}` stands for, in place of the name. It answers to this too. */
  readonly nickname?: string;
  /** Other names that it answers to. */
  readonly aliases?: readonly string[];
  readonly description?: string;
  readonly personality?: string;
  /** The situation that it is in. */
  readonly scenario?: string;
  /** How it talks. */
  readonly style?: string;
  /** Moods of speech. One reply in ten takes one of them. */
  readonly tones?: readonly string[];
  /** Sample conversations, which show its voice. */
  readonly examples?: readonly string[];
  /** Replaces the built-in advice on how to write, for which `{{original}}` stands. */
  readonly instructions?: string;
  /** Shown after the history on every turn, where it weighs most. */
  readonly reminder?: string;
  /** Shown among the last lines of the history, in every room. */
  readonly note?: AuthorsNote;
  /** The ways that a story can open. */
  readonly greetings?: readonly string[];
  /** Further openings, for a story with several players. */
  readonly groupGreetings?: readonly string[];
  readonly lore?: Lorebook;
  /** Applied in order. */
  readonly scripts?: readonly RegexScript[];
  /**
   * It writes prose in one piece, never waits, and sees more history. While this is unset, neither true nor
   * false, `description` and `style` are taken literally, with no macros.
   */
  readonly roleplay?: boolean;
}

/**
 * Background that enters the prompt when the talk turns to it. Over its budget, sticky entries come first, then those
 * that messages trigger, by `priority`, and then those that other entries trigger.
 */
export interface Lorebook {
  readonly name?: string;
  readonly entries: readonly LoreEntry[];
  /** How many of the latest messages are searched for keys. Defaults to 4. */
  readonly scanDepth?: number;
  /** Without one, constant entries all fit, and triggered ones get 4,000 tokens. */
  readonly tokenBudget?: number;
  /**
   * Whether an entry's content can trigger others. In a book that SillyTavern wrote, this and `scanNames` default to
   * true.
   */
  readonly recursive?: boolean;
  /** Each message is searched as `Name: text`, so a speaker's name is a key too. */
  readonly scanNames?: boolean;
}

/** One piece of background in a {@link Lorebook}, and the keywords that bring it into the prompt. */
export interface LoreEntry {
  readonly content: string;
  /**
   * Any one triggers it. A key matches at the start of a word, or anywhere in Chinese and Japanese. `/ship/i` is a
   * pattern; one that RE2 cannot run never matches, and is reported once as `background.failed`.
   */
  readonly keys?: readonly string[];
  /** A further condition, as `secondaryLogic` says. */
  readonly secondaryKeys?: readonly string[];
  /** How many of the secondary keys must occur. Defaults to `"any"`. For none of them, use `excludeKeys`. */
  readonly secondaryLogic?: "any" | "all" | "not-all";
  /** None of these may occur. */
  readonly excludeKeys?: readonly string[];
  /** It needs no key. */
  readonly constant?: boolean;
  readonly disabled?: boolean;
  readonly caseSensitive?: boolean;
  /** A key must also end where a word does. */
  readonly wholeWords?: boolean;
  /** Keys without slashes are tried as patterns too. */
  readonly regex?: boolean;
  readonly scanDepth?: number;
  /** Only once the character has spoken this many times. */
  readonly afterReplies?: number;
  /** Only when the number of its replies is a multiple of this. */
  readonly everyReplies?: number;
  /** From 0 to 1. It is drawn once a turn. */
  readonly chance?: number;
  /** Lower comes first. */
  readonly order?: number;
  /** Over budget, the lowest goes first. Defaults to `order`. */
  readonly priority?: number;
  /** Constant lore goes before the description rather than after it. */
  readonly leads?: boolean;
  /** It goes this many lines before the end of the history. Providers cache nothing after it. */
  readonly depth?: number;
  /** It goes beside the author's note, or if it is constant, after the sample conversations. */
  readonly position?: "before-note" | "after-note" | "after-examples";
  /** It is shown even over the book's budget. */
  readonly ignoresBudget?: boolean;
  /** What may trigger it, if not both: the messages, or other entries. */
  readonly triggeredBy?: "messages" | "lore";
  /** Where only lore triggers it: it waits until no entry of a lower level is left to trigger. */
  readonly recursionLevel?: number;
  /** Its content triggers no other entry. */
  readonly endsRecursion?: boolean;
  /** Of the triggered entries that share a group, one is shown. */
  readonly groups?: readonly string[];
  /** Its odds in its groups. Defaults to 100. */
  readonly groupWeight?: number;
  /** It wins its groups with no draw. Among several such, the highest `order` does. */
  readonly winsGroup?: boolean;
  /** It yields to an entry of its group with more matching keys. */
  readonly groupScoring?: boolean;
  /** Once triggered, it stays for this many messages. */
  readonly sticky?: number;
  /** After that, it cannot be triggered for this many messages. */
  readonly cooldown?: number;
  /** Only once the room has this many messages. */
  readonly delay?: number;
}

/**
 * A card's find-and-replace rule. It runs on RE2.
 *
 * A reply that scripts leave nothing of is a silence, with the reason `blocked_by_hook`. A script that passes a limit
 * changes nothing. Scripts may set variables, do not run on edits, and cannot match the protocol's tags.
 */
export interface RegexScript {
  readonly name?: string;
  /** `/pattern/flags`, or a bare pattern, which is replaced once. */
  readonly find: string;
  /** May hold `$1`, `$<name>`, `{{match}}` and other macros. */
  readonly replace: string;
  /** Taken out of what was matched, before that is filled in. */
  readonly trim?: readonly string[];
  /** People's messages and lore change only in the prompt. A reply changes before anyone sees it. */
  readonly on: readonly ("input" | "reply" | "lore")[];
  /** Replies too change only in later prompts. */
  readonly promptOnly?: boolean;
  /** Which messages of a prompt it changes, where 0 is the newest. */
  readonly minDepth?: number;
  readonly maxDepth?: number;
  /** `{{char}}` and `{{user}}` in `find` stand for the names. */
  readonly macrosInFind?: boolean;
}

/**
 * What a card carries from one reply to the next. It is kept on the reply, so it follows takes and branches.
 *
 * A variable keeps `{{user}}`, `{{persona}}` and `{{lastMessage}}` as macros, never as a copy of a person's words.
 * Erasing a reply undoes the values of four or more characters that it set, since a script may have copied words into
 * them.
 */
export interface CardState {
  /** Those that macros have set. */
  readonly variables?: Readonly<Record<string, string>>;
  /** Marks the story's own variables that these were set over. When the host replaces those, these lapse. */
  readonly over?: string;
  /** For each sticky or cooling entry, by its fingerprint: how many messages ago it was triggered. */
  readonly timers?: Readonly<Record<string, number>>;
}

const label = z.string().trim().pipe(idSchema);
const text = z.string().optional();
const texts = z.array(z.string()).optional();
const flag = z.boolean().optional();
const count = z.number().min(0).optional();

export const loreEntrySchema = z.looseObject({
  content: z.string(),
  keys: texts,
  secondaryKeys: texts,
  secondaryLogic: z.enum(["any", "all", "not-all"]).optional(),
  excludeKeys: texts,
  constant: flag,
  disabled: flag,
  caseSensitive: flag,
  wholeWords: flag,
  regex: flag,
  scanDepth: count,
  afterReplies: count,
  everyReplies: count,
  chance: count,
  order: z.number().optional(),
  priority: z.number().optional(),
  leads: flag,
  depth: z.int().min(0).optional(),
  position: z.enum(["before-note", "after-note", "after-examples"]).optional(),
  ignoresBudget: flag,
  triggeredBy: z.enum(["messages", "lore"]).optional(),
  recursionLevel: count,
  endsRecursion: flag,
  groups: texts,
  groupWeight: count,
  winsGroup: flag,
  groupScoring: flag,
  sticky: count,
  cooldown: count,
  delay: count,
});

export const lorebookSchema = z.object({
  name: text,
  entries: z.array(loreEntrySchema),
  scanDepth: count,
  tokenBudget: count,
  recursive: flag,
  scanNames: flag,
});

const scriptSchema = z.object({
  name: text,
  find: z.string(),
  replace: z.string(),
  trim: texts,
  on: z.array(z.enum(["input", "reply", "lore"])),
  promptOnly: flag,
  minDepth: count,
  maxDepth: count,
  macrosInFind: flag,
});

/** Validates a {@link Persona}, such as one read from a file. Unknown fields are kept. */
export const personaSchema = z.looseObject({
  name: label,
  nickname: label.optional(),
  aliases: z.array(label).optional(),
  description: text,
  personality: text,
  scenario: text,
  style: text,
  tones: texts,
  examples: texts,
  instructions: text,
  reminder: text,
  note: z.object({ text: z.string(), depth: z.int().min(0).optional() }).optional(),
  greetings: texts,
  groupGreetings: texts,
  lore: lorebookSchema.optional(),
  scripts: z.array(scriptSchema).optional(),
  roleplay: flag,
});
