import {
  type Bubble,
  type Citation,
  type Decision,
  type DeliveryContent,
  type Line,
  type Outcome,
  SourceNumbers,
  senderOf,
  uniqueById,
} from "@greenroom/core";
import type { TurnResult, TurnState } from "../../turn/turn-state.ts";
import { sendersOf } from "../../turn/turn-state.ts";
import { lineOf, workLine } from "../arriving/arrival.ts";
import { enqueue } from "../sending/outbox.ts";
import type { RoomDraft } from "../stored/room-draft.ts";
import type { Self } from "../stored/room-state.ts";
import { asNextTake, retireInDraft, withLastTake } from "../stored/takes.ts";
import { replied } from "../stored/turn-records.ts";
import { evidenceOf } from "./evidence.ts";
import type { Postponed } from "./unanswered.ts";

const STICKER_DELAY_MS = 1_500;

export interface WrittenOutcome {
  readonly outcome: Outcome;
  /** The character's own line, if it left one. */
  readonly line?: Line;
  /** The lines that this outcome is for. Others of the batch stay pending. */
  readonly seqs: readonly number[];
  /** Set after a failure, if those others are to be tried again. */
  readonly postponed?: Postponed;
}

interface Writing {
  readonly draft: RoomDraft;
  readonly turn: TurnState;
  readonly self: Self;
  readonly roleplay?: boolean;
  readonly now: number;
  /** A line that the turn could see has since been erased, so its private thoughts are not kept. */
  readonly sawErased: boolean;
  readonly wasPaused: boolean;
  /** By a pause or by another process, which the turn may have learnt of only now. */
  readonly wasStopped: boolean;
  /** The reply that this turn writes another take of. */
  readonly replaced?: Line;
}

/** Appends the turn's lines, and queues their deliveries. Reports go first, so that history shows what was done. */
export function writeLines(writing: Writing, result: TurnResult, work: TurnState["work"]): WrittenOutcome {
  const { draft, turn, now } = writing;
  const { watermark } = turn.input;
  const reports = work.map(({ report, decision }) =>
    draft.append({
      ...workLine(report, now),
      turn: { watermark, answered: [], decision: writing.sawErased ? undefined : decision },
    }),
  );
  const seqs = turn.selectable;
  if (result.type === "waiting") return writeRequests(writing, result, reports);
  if (result.type === "decided") return { seqs, ...writeDecision(writing, result.decision, reports) };
  if (result.type === "withheld") return { seqs, outcome: { status: "silent", reasons: [result.reason] } };

  // A channel that does not stream has shown none of the words.
  const text = writing.wasStopped && turn.input.buffered ? "" : turn.spoken.trimEnd();
  if (writing.wasPaused && !text) return { seqs, outcome: { status: "dropped", reasons: ["paused"] } };
  const citations = uniqueById(turn.citedIn(text));
  const fragment = { text, interrupted: true, ...(citations.length > 0 && { citations }) } as const;
  const { replaced } = writing;
  let line: Line | undefined;
  // A fragment is kept as a take, but does not displace a whole reply.
  if (text && replaced && !turn.input.continuing)
    draft.rewrite(withLastTake(replaced, { ...fragment, ...turn.persona?.kept() }));
  else if (text) line = appendOwn(writing, undefined, { kind: "message", ...fragment });
  const outcome: Outcome =
    result.type === "failed"
      ? { status: "failed", error: result.error }
      : { status: "interrupted", text: turn.spoken };
  return { seqs, line, outcome };
}

const targetsOf = ({ turn }: Writing, { targets }: Decision): Line[] =>
  turn.input.batch.map(({ line }) => line).filter(({ seq }) => targets?.includes(seq));

function appendOwn(
  writing: Writing,
  decision: Decision | undefined,
  content: Pick<Line, "kind" | "text"> & Partial<Line>,
): Line {
  const { draft, turn, self, now } = writing;
  const batch = turn.input.batch.map(({ line }) => line);
  const addressees = decision ? targetsOf(writing, decision) : batch;
  // A notice that came of someone's message is spoken of for them, and is erased with them, though it is no target.
  const notices = batch.filter(({ kind }) => kind === "notice");
  const replaced = content.kind === "message" ? writing.replaced : undefined;
  const senders = sendersOf([...addressees, ...notices]);
  const answered = [...new Set([...(replaced?.turn?.answered ?? []), ...senders])];
  const taken = replaced && asNextTake(replaced, content, turn.input.continuing);
  const origin = {
    watermark: turn.input.watermark,
    answered,
    decision: writing.sawErased ? undefined : decision,
    cue: turn.cue,
    sticker: turn.sticker,
    addedAt: taken?.text ? taken.text.length - content.text.length : undefined,
  };
  const line = draft.append({
    id: turn.replyId,
    at: now,
    from: { id: self.id, name: self.name },
    turn: origin,
    ...(content.kind === "message" && turn.persona?.kept()),
    ...content,
    ...taken,
  });
  if (replaced) retireInDraft(draft, replaced, line, now);
  return line;
}

/** The message to quote: the one asked for, or the target if the room has moved on since. */
function quoteOf(writing: Writing, decision: Decision): string | undefined {
  const { room, capabilities, batch } = writing.turn.input;
  if (!capabilities.quote) return undefined;
  const target = targetsOf(writing, decision).at(-1);
  const movedOn =
    room.kind === "group" &&
    target &&
    writing.draft.lines.some((line) => line.seq > target.seq && line.from && !line.turn);
  const quoted =
    batch.find(({ line }) => line.seq === decision.quote)?.line ?? (movedOn ? target : undefined);
  return quoted?.kind === "message" ? quoted.id : quoted?.request?.messageId;
}

function writeReply(
  writing: Writing,
  decision: Decision,
  reports: readonly Line[],
): Omit<WrittenOutcome, "seqs"> {
  const { draft, turn, now } = writing;
  const evidence = evidenceOf(turn, reports);
  const { stickerFile } = turn;
  const line = appendOwn(writing, decision, {
    kind: "message",
    text: turn.spoken,
    ...(turn.truncated && { truncated: true }),
    ...evidence,
    ...(stickerFile && {
      id: stickerFile.messageId,
      attachments: [stickerFile.file, ...(evidence.attachments ?? [])],
    }),
  });
  // Of a continued reply, only what was added is told and sent.
  const outcome = replied(turn.input.continuing ? { ...line, text: turn.spoken } : line, writing.roleplay);
  if (!draft.state.channel) return { outcome, line };

  const quote = quoteOf(writing, decision);
  const bubbles = withSources(outcome.bubbles, outcome.citations);
  const sends: { content: DeliveryContent; delayMs?: number }[] = bubbles.map(
    ({ text, delayMs }, position) => ({
      content: { type: "text", text, ...(quote && position === 0 && { quote }) },
      delayMs,
    }),
  );
  if (outcome.sticker)
    sends.push({
      content: {
        type: "sticker",
        sticker: outcome.sticker,
        ...(stickerFile && { fileId: stickerFile.file.id }),
      },
      delayMs: sends.length && STICKER_DELAY_MS,
    });
  for (const { id, sticker } of outcome.artifacts)
    if (!sticker) sends.push({ content: { type: "file", fileId: id } });
  enqueue(draft, line, sends, now);
  return { outcome, line };
}

function writeGesture(
  writing: Writing,
  decision: Decision,
  target: Line,
  personId: string,
): Omit<WrittenOutcome, "seqs"> {
  const { reaction } = decision;
  // A reaction to a reaction goes on the message that they are both about.
  const messageId = (target.kind === "reaction" && target.replyTo?.id) || target.id;
  const line = reaction
    ? appendOwn(writing, decision, {
        kind: "reaction",
        text: reaction,
        replyTo: { id: target.id, seq: target.seq, personId },
      })
    : appendOwn(writing, decision, { kind: "poke", text: "", mentions: [personId] });
  const content: DeliveryContent = reaction
    ? { type: "reaction", messageId, reaction }
    : { type: "poke", personId };
  enqueue(writing.draft, line, [{ content }], writing.now);
  return {
    line,
    outcome: {
      status: "acted",
      action: reaction ? "react" : "poke",
      messageId,
      ...(reaction && { reaction }),
    },
  };
}

function writeDecision(
  writing: Writing,
  decision: Decision,
  reports: readonly Line[],
): Omit<WrittenOutcome, "seqs"> {
  const { draft, turn } = writing;
  const { action, reasons = [] } = decision;
  if (action === "reply" || action === "speak") return writeReply(writing, decision, reports);
  if (action === "wait") return { outcome: { status: "deferred", reasons } };
  const [target] = targetsOf(writing, decision);
  if (target?.from) return writeGesture(writing, decision, target, target.from.id);
  if (action === "silent") draft.state.silentAt = turn.input.watermark;
  return { outcome: { status: "silent", reasons } };
}

/** Runs have asked people something. That is the outcome of their requesters' lines, and other people's stay pending. */
function writeRequests(
  writing: Writing,
  { request }: Extract<TurnResult, { type: "waiting" }>,
  reports: readonly Line[],
): WrittenOutcome {
  const { draft, turn, now } = writing;
  // Words that were streamed before the call have been heard, so history keeps them.
  const isUnsent = writing.wasPaused && draft.state.channel !== undefined;
  const { line } =
    turn.spoken && !isUnsent ? writeReply(writing, { action: "reply", targets: turn.selectable }, []) : {};
  for (const opened of turn.requests) {
    const asking = turn.work.find((work) => work.report.request === opened)?.report;
    const told = asking && lineOf(asking, reports);
    if (told) enqueue(draft, told, [{ content: { type: "request", request: opened } }], now);
  }
  const lines = turn.input.batch.map((entry) => entry.line);
  const asking = turn.work
    .filter(({ report }) => report.request)
    .map(({ report }) => lines.findLast((each) => (each.request?.messageId ?? each.id) === report.messageId));
  const covered = lines.filter((each) =>
    asking.some((asked) => !asked || (senderOf(each)?.id === senderOf(asked)?.id && each.seq <= asked.seq)),
  );
  return {
    outcome: { status: "waiting", request, requests: turn.requests },
    seqs: covered.map(({ seq }) => seq),
    line,
  };
}

/** A reply's bubbles for a chat, where nothing can look up an id: marks become numbers, and a last bubble lists them. */
function withSources(bubbles: readonly Bubble[], citations: readonly Citation[]): readonly Bubble[] {
  const numbers = new SourceNumbers();
  const shown = bubbles.map(({ text, delayMs }) => ({ text: numbers.replace({ text, citations }), delayMs }));
  return numbers.footnotes ? [...shown, { text: numbers.footnotes, delayMs: 0 }] : shown;
}
