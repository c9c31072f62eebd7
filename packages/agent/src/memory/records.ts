import type {
  Audience,
  ErrorInfo,
  FactKind,
  FactSlot,
  Line,
  MemoryType,
  Source,
  Subject,
} from "@greenroom/core";
import type { Hold } from "../heuristics/decay.ts";

/** Who may read a record, and what it goes with. */
export interface Provenance {
  readonly audience: Audience;
  /** The messages that it came from. */
  readonly sources: readonly Source[];
  /** Those whom it is about, or whose words are in it. */
  readonly people: readonly string[];
  /** The memories whose words are in it. */
  readonly basedOn?: readonly string[];
}

export type Origin = Omit<Provenance, "audience">;

interface Entry extends Provenance {
  readonly id: string;
  readonly characterId: string;
  readonly roomId?: string;
  readonly at: number;
}

/** That a fact has stopped being true is itself known only where that was heard. */
export interface Ending {
  readonly by: string;
  readonly at: number;
  readonly audience: Audience;
}

export interface MemoryRecord extends Entry, Hold {
  readonly type: MemoryType;
  readonly text: string;
  /** Finds its duplicates, and its refusal. */
  readonly gist: string;
  readonly about?: Subject;
  readonly from?: Subject;
  readonly corrected?: true;
  readonly slot?: FactSlot;
  /** Those of its sources that state it, by id. */
  readonly statedIn?: readonly string[];
  readonly endings?: readonly Ending[];
  /** The facts that it has ended. */
  readonly replaces?: readonly string[];
  /** On an episode: it tells of the lines past the first place, up to and with the second. */
  readonly covers?: readonly [after: number, upTo: number];
  /** On an episode: further words to find it by. */
  readonly cues?: readonly string[];
  /** The embedder that has made its vector. */
  readonly embeddedBy?: string;
}

export const ATMOSPHERES = ["lively", "playful", "serious", "flat", "low", "stalled"] as const;

/** What the last digest of a room leaves for the turns after it. */
export interface SceneRecord extends Entry {
  readonly type: "scene";
  /** The last line that it covers. */
  readonly seq: number;
  readonly scene?: { readonly topic: string; readonly atmosphere: (typeof ATMOSPHERES)[number] };
  /** The gist of the talk, and the ids of the memories that a search for it found. */
  readonly impression?: string;
  readonly recalled?: readonly string[];
  /** The ids of the expressions that suit it. */
  readonly expressions: readonly string[];
}

export interface ProfileRecord extends Entry {
  readonly type: "profile";
  readonly about: Subject;
  /** Empty if the model had nothing to say. */
  readonly text: string;
  readonly evidence: readonly string[];
  readonly fingerprint: string;
}

export interface ExpressionRecord extends Entry {
  readonly type: "expression";
  readonly gist: string;
  readonly situation: string;
  readonly style: string;
  readonly approved?: true;
  readonly timesLearned: number;
  readonly usedAt?: number;
}

/** A line in which a term was used. */
export interface Sighting extends Source {
  readonly seq: number;
  readonly personId: string;
}

export interface TermRecord extends Entry {
  readonly type: "term";
  readonly gist: string;
  readonly term: string;
  /** Once confirmed. `at` is when. */
  readonly meaning?: { readonly text: string; readonly at: number };
  readonly sightings: number;
  /** The latest sightings. Its `sources` are these, and the lines that its meaning was inferred from. */
  readonly evidence: readonly Sighting[];
  /** How many sightings it had at its last inference. */
  readonly inferredAt: number;
  /** The host gave its meaning. */
  readonly defined?: true;
}

/** Keeps what was deleted from being learned again. It holds hashes, and none of the words. */
export interface RefusalRecord extends Entry {
  readonly type: "refusal";
  readonly gist: string;
  /** Of a fact or knowledge: enough to know it in other words. */
  readonly claim?: { readonly marks: readonly string[]; readonly kind?: FactKind; readonly denies: boolean };
}

interface FailureRecord extends Entry {
  readonly type: "failure";
  readonly task: string;
  readonly messageIds?: readonly string[];
  readonly error: ErrorInfo;
}

/** Everything that memory and learning keep. Being one kind of record, it is all read and erased by the same code. */
export type StoredRecord =
  MemoryRecord | SceneRecord | ProfileRecord | ExpressionRecord | TermRecord | RefusalRecord | FailureRecord;

export type RecordOf<Type extends StoredRecord["type"]> = Type extends MemoryType
  ? MemoryRecord
  : Extract<StoredRecord, { type: Type }>;

export const isMemory = (record: StoredRecord): record is MemoryRecord => "strength" in record;

/** One person said it of another. What the host adds in nobody's name is taken as true. */
export const isHearsay = ({ about, from }: { about?: Subject; from?: Subject }): boolean =>
  about !== undefined && from !== undefined && from.id !== about.id;

export const lineOrigin = (roomId: string, { id, from }: Line): Origin => ({
  sources: [{ roomId, messageId: id }],
  people: from ? [from.id] : [],
});

/** Adds up what a record is erased with. Its audience is another matter: that narrows. */
export function joinOrigins(origins: readonly Origin[]): Required<Origin> {
  const sources = new Map<string, Source>();
  for (const { roomId, messageId } of origins.flatMap((origin) => origin.sources))
    sources.set(`${roomId}\0${messageId}`, { roomId, messageId });
  return {
    sources: [...sources.values()],
    people: [...new Set(origins.flatMap(({ people }) => people))],
    basedOn: [...new Set(origins.flatMap(({ basedOn = [] }) => basedOn))],
  };
}
