import {
  fence,
  type Line,
  type ModelMessage,
  type Room,
  type RoomKind,
  renderAttributes,
  renderHeader,
  repairOwnText,
} from "@greenroom/core";
import { personHandle } from "./fingerprint.ts";
import type { LocalTime } from "./local-time.ts";
import type { Form } from "./system.ts";

export interface TranscriptStyle {
  readonly selfId: string;
  readonly roomKind: RoomKind;
  readonly form: Form;
  readonly localTime: LocalTime;
}

/** A line shows its time only after a pause this long, which spares most lines the tokens. */
const PAUSE_MS = 5 * 60_000;

/** Many chat templates refuse a conversation that the assistant opens. */
const OPENING: ModelMessage = {
  role: "user",
  content: fence("event", "The chat as you see it starts here."),
};

const user = (content: string): ModelMessage => ({ role: "user", content });
const assistant = (content: string): ModelMessage => ({ role: "assistant", content });

export const renderReport = (text: string): string => fence("report", text);

function renderHeard(line: Line, { selfId, roomKind }: TranscriptStyle, time: string | undefined): string {
  const { seq: id, from, mentions, replyTo } = line;
  if (line.kind === "work")
    return fence("report", line.text, { id: line.turn ? undefined : id, for: line.request?.from.name, time });
  if (!from) return fence("event", line.text, { id, time });

  const own = from.id === selfId;
  const handle = (personId: string) => (personId === selfId ? "you" : personHandle(personId));
  const who = own || roomKind === "group" ? handle(from.id) : undefined;
  const speaker = { id, from: from.name, who, bot: from.bot && !own ? "yes" : undefined, time };
  const target =
    replyTo && (replyTo.seq ?? (replyTo.personId ? handle(replyTo.personId) : "an older message"));
  if (line.kind === "poke") return fence("event", "", { ...speaker, pokes: mentions?.map(handle).join(",") });
  if (line.kind === "reaction") return fence("event", line.text, { ...speaker, reacts_to: target });
  return fence("message", line.text, {
    ...speaker,
    mentions: mentions?.length ? mentions.map(handle).join(",") : undefined,
    reply_to: target,
    paid: line.paid,
    attached: line.attachments?.map(({ name, mediaType }) => `${name} (${mediaType})`).join(", "),
  });
}

/** Imported and erased lines have no decision, but a reply shown without a header would teach the model to omit it. */
const presumedHeader = (previous: Line | undefined): string =>
  previous
    ? `<decision action="reply" targets="${previous.seq}" reasons="topic_continuation" length="brief"/>`
    : '<decision action="speak" reasons="long_silence"/>';

function renderOwn(line: Line, previous: Line | undefined, form: Form): ModelMessage[] {
  const { decision, cue, sticker } = line.turn ?? {};
  if (line.kind !== "message") return form === "tags" && decision ? [assistant(renderHeader(decision))] : [];

  // Imported history may hold another model's reasoning.
  const text = repairOwnText(line.text.toWellFormed()).replaceAll("</say", "&lt;/say");
  const speech = `<say${renderAttributes({ ...cue })}>${text}</say>`;
  const header = form === "tags" ? (decision ? renderHeader(decision) : presumedHeader(previous)) : "";
  const said = assistant(
    header + speech + (sticker ? `<emoji${renderAttributes({ emotion: sticker })}/>` : ""),
  );
  return line.interrupted ? [said, user(fence("event", "You were cut off."))] : [said];
}

function renderLine(line: Line, previous: Line | undefined, style: TranscriptStyle): ModelMessage[] {
  const { form } = style;
  if (line.from?.id === style.selfId && form !== "tools") return renderOwn(line, previous, form);

  const paused = !previous || Math.abs(line.at - previous.at) >= PAUSE_MS;
  const heard = user(renderHeard(line, style, paused ? style.localTime(line.at) : undefined));
  const handoff = form === "tags" ? line.turn?.decision : undefined;
  return handoff ? [assistant(renderHeader(handoff)), heard] : [heard];
}

interface Rendered {
  readonly lines: Line[];
  readonly messages: ModelMessage[];
  /** For each line, how many messages come before its own. */
  readonly starts: number[];
}

/**
 * A room's history mostly grows at its end, so only what follows the unchanged lines is rendered again.
 * Each message is fit to send as it is, which spares every turn a pass over all of them.
 */
export function createTranscripts() {
  const byRoom = new WeakMap<Room, Partial<Record<Form, Rendered>>>();

  return (room: Room, wanted: readonly Line[], style: TranscriptStyle): readonly ModelMessage[] => {
    const byForm = byRoom.get(room) ?? {};
    const rendered = byForm[style.form] ?? { lines: [], messages: [], starts: [] };
    byForm[style.form] = rendered;
    byRoom.set(room, byForm);

    const { lines, messages, starts } = rendered;
    let same = 0;
    while (same < wanted.length && wanted[same] === lines[same]) same++;
    messages.length = starts[same] ?? messages.length;
    lines.length = starts.length = same;
    for (const line of wanted.slice(same)) {
      starts.push(messages.length);
      messages.push(...renderLine(line, lines.at(-1), style));
      lines.push(line);
    }
    return messages[0]?.role === "user" ? [...messages] : [OPENING, ...messages];
  };
}
