import {
  type HearOptions,
  type Json,
  type Line,
  type OpenRequest,
  RESERVED_ID_PREFIX,
  type RoomRef,
  type RunReport,
  type Usage,
} from "@greenroom/core";

/** A line on its way into a room's log. */
export interface Arrival extends Pick<HearOptions, "respond" | "context" | "cues" | "spoken" | "limited"> {
  readonly data?: Json;
  /** Absent when the room must exist already. */
  readonly room?: RoomRef;
  readonly line: Omit<Line, "seq">;
  /** The name of the channel that it came from. */
  readonly channel?: string;
  /** No host code awaits its outcome, so a failed turn is retried and reported as an event. `channel` implies it. */
  readonly unattended?: boolean;
  readonly voice?: boolean;
  /** What the files that were saved for it count against a stranger's quota. */
  readonly fileBytes?: number;
  /** On a work report: the run is suspended again, and asks this. */
  readonly request?: OpenRequest;
  /** On a work report: what its worker spent, which counts towards the turn that tells it. */
  readonly usage?: Usage;
  /** Undoes what was saved for it, should it not be stored. */
  readonly discard?: () => Promise<unknown>;
}

export const outputOf = ({
  spoken,
  cues,
}: Pick<Arrival, "cues" | "spoken">): "spoken" | "cues" | undefined =>
  spoken ? "spoken" : cues ? "cues" : undefined;

/** The same however the report reaches the room, so that it is stored once. */
export const workLineId = ({ runId, revision }: RunReport): string =>
  `${RESERVED_ID_PREFIX}${runId}#${revision}`;

export function workLine(report: RunReport, at: number): Omit<Line, "seq"> {
  const { text, requester, messageId, citations, artifacts, displays, images } = report;
  return {
    id: workLineId(report),
    at,
    kind: "work",
    text,
    request: { from: requester, messageId },
    ...(citations.length > 0 && { citations }),
    ...(artifacts.length > 0 && { attachments: artifacts }),
    ...(displays && { displays }),
    ...(images && { images }),
  };
}

/** The line among these that holds a report. */
export function lineOf(report: RunReport, lines: readonly Line[]): Line | undefined {
  const id = workLineId(report);
  return lines.findLast((line) => line.kind === "work" && line.id === id);
}
