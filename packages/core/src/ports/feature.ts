// What a feature adds to a character. What it is given in return is in feature-host.ts.

import type { Room } from "../base/message.ts";
import type { Line } from "../conversation/line.ts";
import type { GateFacts } from "../gate/facts.ts";
import type { PersonExport } from "../memory/memory.ts";
import type { Audience } from "../storage/audience.ts";
import type { Erasable } from "../storage/erasure.ts";
import type { Bytes, Write } from "../storage/store.ts";
import type { Emotion } from "../text/cues.ts";
import type { Citation } from "../work/citation.ts";
import type { JobDefinition } from "../work/job.ts";
import type { WorkerSpec } from "../work/worker.ts";
import type { CommandCall, FeatureHost } from "./feature-host.ts";

/** What a feature may know about the turn that it serves. */
export interface TurnView {
  readonly characterId: string;
  readonly room: Room;
  /** The reader's keys. Every read on behalf of this turn is filtered by them. */
  readonly audience: Audience;
  /** The lines being answered. */
  readonly batch: readonly Line[];
  /** The lines in the prompt, batch included, oldest first. */
  readonly history: readonly Line[];
  /** The id of the reply that this turn writes again. What was derived from it should stay out of the prompt. */
  readonly replacing?: string;
  readonly watermark: number;
  readonly now: number;
  readonly signal: AbortSignal;
}

/**
 * A named part of the prompt. A fixed `text` goes in the system message; what `render` returns goes after
 * the history, so that providers' caches keep hitting. `render` is on the reply path and calls no model.
 */
export type PromptBlock =
  | { readonly name: string; readonly text: string }
  | {
      readonly name: string;
      /** For a text that seldom changes. It is then cached with the history, and each change costs that cache. */
      readonly beforeHistory?: boolean;
      render(turn: TurnView): BlockText | undefined | Promise<BlockText | undefined>;
    };

/**
 * What a block renders: a text, or texts that each go before the history, or `depth` lines before its end.
 * Providers cache nothing past a text with a depth, so keep depths small.
 */
export type BlockText =
  | string
  | readonly ({ readonly text: string } & ({ readonly depth: number } | { readonly beforeHistory: true }))[];

/** One result of a lookup. */
export interface Finding {
  /** Plain text. The turn fences and clips it. */
  readonly text: string;
  /** Who said it and when, or where it stands. */
  readonly label?: string;
  /** Reported with the reply if the character cites this finding. */
  readonly citation?: Citation;
}

/**
 * Something that the model can look up before it answers. It must change nothing. In the plain protocol it runs on
 * every turn, with the messages as its query.
 */
export interface Lookup {
  /** Tells the model when to use it, and what to put in the query. */
  readonly description: string;
  /** Returns its findings, best first. */
  run(query: string, turn: TurnView): readonly Finding[] | Promise<readonly Finding[]>;
  /** Asked once the blocks are rendered. While it has nothing to search, false saves its tokens in the prompt. */
  isUseful?(turn: TurnView): boolean | Promise<boolean>;
}

/**
 * Answers a message that begins with a slash and the command's name, with no model call. `/roll@name` and
 * `@name /roll` count only if the message mentions the character. One feature's commands run in order in each room,
 * and each use counts as one answer towards a stranger's limits.
 */
export interface Command {
  /** For lists of commands. The model is not shown it. */
  readonly description: string;
  /** Who may use it. Defaults to `"owner"`. */
  readonly access?: "owner" | "admin" | "anyone" | ((call: CommandCall) => boolean | Promise<boolean>);
  /** Returns the answer, or nothing to stay silent. It runs at most once for a message. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a silent command has no return statement
  run(call: CommandCall): string | undefined | void | Promise<string | undefined | void>;
}

/**
 * A tag that the model may write beside its speech, such as `<mood favor="1"/>`. Nobody is shown it. Its data goes
 * in attributes, since text between an opener and a closer is speech.
 */
export interface ReplyTag {
  /** Teaches the model the tag. It becomes a fixed prompt block of the tag's name. */
  readonly instructions?: string;
  /** A tag that fails this is discarded, and the turn's action event says so. */
  accepts?(attributes: WrittenTag["attributes"]): boolean;
}

/** A reply tag as the model wrote it. */
export interface WrittenTag {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
}

/** What a turn's model has said. */
export interface Reply {
  readonly room: Room;
  /** The character's own line. */
  readonly line: Line;
  /** The lines that its turn answered. */
  readonly batch: readonly Line[];
  /** This feature's reply tags, in the order written. */
  readonly tags: readonly WrittenTag[];
}

/** The pictures that a character can send as stickers. */
export interface StickerSource {
  /** What they show. The model is taught these, so a change costs the prompt's cache. With none, it is taught nothing. */
  emotions(): Promise<readonly Emotion[]>;
  /** The picture for a reply that asked for this emotion. */
  choose(
    emotion: Emotion,
    room: Room,
  ): Promise<{ readonly name: string; readonly mediaType: string; readonly bytes: Bytes } | undefined>;
}

/** A person whose data is being exported, with the rooms that they spoke in and what they said there. */
export interface ExportedPerson extends Pick<PersonExport, "messages"> {
  readonly id: string;
  readonly rooms: readonly Room[];
}

/** What a feature adds to a character. The erasure and export hooks are only for data outside `host.records`. */
export interface FeatureParts extends Erasable {
  readonly blocks?: readonly PromptBlock[];
  /** By the name that the model calls. Those of one name in several features merge. */
  readonly lookups?: Readonly<Record<string, Lookup>>;
  /** By name, without the slash. */
  readonly commands?: Readonly<Record<string, Command>>;
  /** By tag name, in lower case. */
  readonly tags?: Readonly<Record<string, ReplyTag>>;
  /** The jobs that it starts with `host.jobs`. */
  readonly jobs?: readonly JobDefinition[];
  readonly workers?: readonly WorkerSpec[];
  /** Only one feature may have these. */
  readonly stickers?: StickerSource;
  /** Methods for your own code, which gets them from `character.feature(name)`. */
  readonly api?: object;

  /** A message is about to be stored in this room, and waits for the promise if there is one. */
  readonly beforeMessage?: (roomId: string) => Promise<unknown> | undefined;
  /** What the gate should know as it judges a line. Its `talkativeness` is multiplied with the room's. */
  readonly gateFacts?: (
    line: Line,
    recent: readonly Line[],
    room: Room,
  ) => Pick<GateFacts, "sleep" | "talkativeness">;
  /** The model's context has pushed lines out of the prompt. `turn.history` is what stays. */
  readonly onCrowded?: (turn: TurnView) => void;
  /** Unconditional writes to commit together with a reply. It may be asked more than once. */
  readonly replyWrites?: (reply: Reply) => Promise<readonly Write[]>;
  /** Runs once a reply is stored and its caller has it, and before the room's next turn. */
  readonly onReply?: (reply: Reply) => unknown;
  /** Its part of `memory.export`. */
  readonly exportPerson?: (
    person: ExportedPerson,
  ) => Promise<Partial<Omit<PersonExport, "person" | "messages">>>;
}

/** A plugin for a character. Pass it to `createCharacter` among its `features`. */
export interface Feature {
  /**
   * Unique in a character. Its records are stored under this name, and its errors carry it. Greenroom's own
   * features have taken `memory`, `learning`, `affinity`, `initiative`, `promises` and `admission`, among others.
   */
  readonly name: string;
  /** Called once for each character, as that is created. Slow preparation belongs in a job, or before `defineFeature`. */
  setup(host: FeatureHost): FeatureParts;
}

/**
 * Declares a feature: prompt blocks, lookups, chat commands, reply tags, jobs and workers, with data of its own.
 *
 * @example
 * ```ts
 * import { defineFeature } from "greenroom";
 *
 * const coin = defineFeature({
 *   name: "coin",
 *   setup: (host) => ({
 *     commands: {
 *       flip: { description: "Flips a coin.", access: "anyone", run: () => (host.random() < 0.5 ? "Heads" : "Tails") },
 *     },
 *   }),
 * });
 * ```
 */
export const defineFeature = (feature: Feature): Feature => feature;
