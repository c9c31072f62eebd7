import type { Decision } from "../actions/decision.ts";
import type { Person } from "../base/message.ts";
import type { GateVerdict } from "../conversation/verdict.ts";
import type { CardState } from "../persona/persona.ts";
import type { RoomFile } from "../storage/room-files.ts";
import type { Cue } from "../text/cues.ts";
import type { Citation } from "../work/citation.ts";
import type { ToolDisplay } from "../work/report.ts";
import type { DropReason } from "./turn.ts";

/** A stored file, or a link. */
export type LineAttachment =
  RoomFile | { readonly name: string; readonly mediaType: string; readonly url: string };

/** One entry of a room's log, whether heard or said by the character. */
export interface Line {
  readonly seq: number;
  readonly id: string;
  /** Milliseconds since the epoch. Order comes from `seq`, never from this. */
  readonly at: number;
  /** A `notice` is a world event, and `work` is the report of a handoff. Neither has a speaker. */
  readonly kind: "message" | "poke" | "reaction" | "notice" | "work";
  readonly from?: Person;
  /** `from` is a staff member, whom the host spoke for through `say`. No message can claim this. */
  readonly staff?: true;
  /** A chat command, or the answer to one. No model took part, so it is no conversation with the character. */
  readonly command?: true;
  /** Learning was off in its room when it was said. */
  readonly unlearnable?: true;
  /** For a reaction, the emoji. Empty for a poke. */
  readonly text: string;
  /** Person ids. A poke lists its target here. */
  readonly mentions?: readonly string[];
  /** The message quoted or reacted to, with its place and author where known. */
  readonly replyTo?: { readonly id: string; readonly seq?: number; readonly personId?: string };
  readonly attachments?: readonly LineAttachment[];
  /** Someone sent a sticker, whose image is the first attachment. */
  readonly sticker?: true;
  /** What its sender paid for it. */
  readonly paid?: number;
  /** On a reply or a work report: the passages that it rests on. Files that it hands over are its attachments. */
  readonly citations?: readonly Citation[];
  /** On a line that was heard: what was decided as it arrived. */
  readonly heard?: LineArrival;
  /** On a reply or a work report: what its tools gave for the page. */
  readonly displays?: readonly ToolDisplay[];
  /** On a work report: the pictures that its tools gave for the model to see. */
  readonly images?: readonly RoomFile[];
  /** On a line that a turn produced: how it came about. Imported history has none. */
  readonly turn?: LineOrigin;
  /** On a work report: who asked, and in which message. */
  readonly request?: { readonly from: Person; readonly messageId: string };
  /** The speech was cut short, and `text` is the part that got out. */
  readonly interrupted?: true;
  /** A token or size limit ended this reply before the model did. */
  readonly truncated?: true;
  /** The ids that the platform gave this reply's bubbles. */
  readonly sentAs?: readonly string[];
  /** On a reply or a greeting: the card's variables and timers once it was written. */
  readonly cardState?: CardState;
  /** The takes that were not chosen, oldest first. They are never shown to a model, searched or learned from. */
  readonly otherTakes?: readonly Take[];
  /** With `otherTakes`: the position of this line's own words among all of its takes. */
  readonly take?: number;
  /** On a regenerated reply: the place of the line that held its first take. */
  readonly firstSeq?: number;
  /** On a reply or a work report: the edited messages whose former words it repeats. It is erased with them. */
  readonly repeats?: readonly string[];
  /** Erased lines keep their place and id, and none of their words. */
  readonly erased?: true;
  /** On a reply that was regenerated, and so counts as erased: the place of the line that took over its takes. */
  readonly movedTo?: number;
}

/** What was decided of a line as it arrived, kept because the gate would judge it differently later. */
export interface LineArrival {
  readonly verdict?: GateVerdict;
  /** Why it got no turn. */
  readonly dropped?: readonly DropReason[];
  /** How many turn records its room had when it last became pending. Its own come after those. */
  readonly turnsBefore?: number;
}

/** One of the versions of a message, such as a reply before it was regenerated. */
export interface Take
  extends Pick<
      Line,
      "text" | "citations" | "attachments" | "displays" | "interrupted" | "truncated" | "cardState"
    >,
    Pick<LineOrigin, "cue" | "sticker"> {}

/** How one of the character's own lines came about: what its turn had seen, and whom it answered. */
export interface LineOrigin {
  /** The last line that the turn could see. Prompts show this line right after it. */
  readonly watermark: number;
  /** The people answered. Empty when the character raised a topic of its own. */
  readonly answered: readonly string[];
  /** Private: replayed to the model, and never shown, indexed or learned from. */
  readonly decision?: Decision;
  /** The face that the reply began with. */
  readonly cue?: Cue;
  readonly sticker?: string;
  /** On a continued reply: where in its text the added words begin. */
  readonly addedAt?: number;
}

/** Whether a line has words that people said or saw. */
export const isSearchable = (line: Line): boolean =>
  !line.erased && (line.kind === "message" || line.kind === "notice");

/** An erased line keeps its place and id. */
export const blanked = ({ seq, id, at, kind }: Line): Line => ({ seq, id, at, kind, text: "", erased: true });

/** Ids of lines that the runtime writes. No message may claim one, or it could get a report dropped as a repeat. */
export const RESERVED_ID_PREFIX = "greenroom:";

/** Whoever sent a line, or asked for the work that it reports. */
export const senderOf = ({ from, request }: Line): Person | undefined => from ?? request?.from;

/** The stored files of a line or a take, without its links. */
export const attachedFiles = ({ attachments = [] }: Pick<Line, "attachments">): RoomFile[] =>
  attachments.filter((attachment) => "id" in attachment);

/** Those who speak in these lines, each under their latest name. */
export function speakersOf(lines: readonly Line[]): Person[] {
  const people = new Map<string, Person>();
  for (const { from } of lines) if (from) people.set(from.id, from);
  return [...people.values()];
}
