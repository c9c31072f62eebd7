import type { Citation, Line, LineAttachment, Person, ToolDisplay } from "@greenroom/core";

/** A line of a room as users see it, without the character's private thoughts. */
export interface HistoryMessage {
  readonly id: string;
  /** Its place in the room. */
  readonly seq: number;
  readonly at: Date;
  readonly kind: "message" | "poke" | "reaction" | "notice";
  /** Absent on a notice. On the character's own lines, its id is the character's. */
  readonly from?: Person;
  /** `from` is a staff member, who spoke through `say`. */
  readonly staff?: true;
  readonly text: string;
  readonly mentions?: readonly string[];
  readonly replyTo?: string;
  readonly attachments?: readonly LineAttachment[];
  readonly citations?: readonly Citation[];
  /** What the reply's tools gave for the page. */
  readonly displays?: readonly ToolDisplay[];
  /** The character was cut off, and `text` is the part that got out. */
  readonly interrupted?: true;
  /** A token or size limit cut the reply short. */
  readonly truncated?: true;
  /** On a message with several takes: how many, and the position of this one. */
  readonly takes?: number;
  readonly take?: number;
}

export const isPublic = (line: Line): line is Line & Pick<HistoryMessage, "kind"> =>
  !line.erased && line.kind !== "work";

/** Turns a room's stored lines into the messages that users may see, leaving out what is private. */
export function toHistory(lines: readonly Line[]): HistoryMessage[] {
  return lines
    .filter(isPublic)
    .map(
      ({
        turn: _turn,
        heard: _heard,
        command: _command,
        request: _request,
        sentAs: _sentAs,
        unlearnable: _unlearnable,
        firstSeq: _first,
        cardState: _cardState,
        repeats: _repeats,
        otherTakes,
        replyTo,
        at,
        ...line
      }) => ({
        ...line,
        at: new Date(at),
        ...(otherTakes && { takes: otherTakes.length + 1 }),
        ...(replyTo && { replyTo: replyTo.id }),
      }),
    );
}
