import {
  type Decision,
  fence,
  type Line,
  type ModelMessage,
  type RoomKind,
  renderAttributes,
  renderHeader,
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
const presumedDecision = (previous: Line | undefined): Decision =>
  previous
    ? { action: "reply", targets: [previous.seq], reasons: ["topic_continuation"], length: "brief" }
    : { action: "speak", reasons: ["long_silence"] };

function renderOwn(line: Line, previous: Line | undefined, form: Form): ModelMessage[] {
  const { decision, cue, sticker } = line.turn ?? {};
  if (line.kind !== "message") return form === "tags" && decision ? [assistant(renderHeader(decision))] : [];

  const speech = `<say${renderAttributes({ ...cue })}>${line.text.replaceAll("</say", "&lt;/say")}</say>`;
  const header = form === "tags" ? renderHeader(decision ?? presumedDecision(previous)) : "";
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

/** Lines never change, so each is rendered once for as long as it follows the same line. */
export function createTranscripts() {
  type Rendered = WeakMap<Line, { follows: number | undefined; messages: ModelMessage[] }>;
  const byForm: Partial<Record<Form, Rendered>> = {};

  return (lines: readonly Line[], style: TranscriptStyle): ModelMessage[] => {
    byForm[style.form] ??= new WeakMap();
    const cache = byForm[style.form];
    const transcript: ModelMessage[] = [];
    let previous: Line | undefined;
    for (const line of lines) {
      let rendered = cache?.get(line);
      if (!rendered || rendered.follows !== previous?.seq) {
        rendered = { follows: previous?.seq, messages: renderLine(line, previous, style) };
        cache?.set(line, rendered);
      }
      transcript.push(...rendered.messages);
      previous = line;
    }
    return transcript[0]?.role === "assistant" ? [OPENING, ...transcript] : transcript;
  };
}
