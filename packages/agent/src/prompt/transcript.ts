import {
  clip,
  type Decision,
  fence,
  type Line,
  type ModelMessage,
  type ModelRequest,
  type Room,
  renderAttributes,
  renderHeader,
  repairOwnText,
} from "@greenroom/core";
import { personHandle } from "../fingerprint.ts";
import type { PromptStyle } from "./form.ts";
import type { LocalTime } from "./local-time.ts";

export interface TranscriptStyle extends Pick<PromptStyle, "roomKind" | "header" | "calls" | "say"> {
  readonly selfId: string;
  readonly localTime: LocalTime;
}

const CALL_LENGTH = 200;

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

/** What a report is the result of, where the call itself is not shown before it. */
export const describeCall = ({ tool, input, worker, task }: Decision): string =>
  clip(
    tool ? `${tool} ${JSON.stringify(input ?? {}).replaceAll('"', "'")}` : `${worker}: ${task}`,
    CALL_LENGTH,
  );

function renderHeard(
  line: Line,
  { selfId, roomKind, calls }: TranscriptStyle,
  time: string | undefined,
): string {
  const { seq: id, from, mentions, replyTo } = line;
  if (line.kind === "work") {
    const { turn, request } = line;
    const call = calls !== "tags" && turn?.decision ? describeCall(turn.decision) : undefined;
    return fence("report", line.text, { id: turn ? undefined : id, for: request?.from.name, call, time });
  }
  if (!from) return fence("event", line.text, { id, time });

  const own = from.id === selfId;
  const handle = (personId: string) => (personId === selfId ? "you" : personHandle(personId));
  const who = own || roomKind === "group" ? handle(from.id) : undefined;
  const bot = from.bot && !own ? "yes" : undefined;
  const target =
    replyTo && (replyTo.seq ?? (replyTo.personId ? handle(replyTo.personId) : "an older message"));
  if (line.kind === "poke" || line.kind === "reaction") {
    const speaker = { id, from: from.name, who, bot, time };
    return line.kind === "poke"
      ? fence("event", "", { ...speaker, pokes: mentions?.map(handle).join(",") })
      : fence("event", line.text, { ...speaker, reacts_to: target });
  }
  return fence("message", line.text, {
    id,
    from: from.name,
    who,
    bot,
    time,
    role: line.staff && "staff",
    mentions: mentions?.length ? mentions.map(handle).join(",") : undefined,
    reply_to: target,
    paid: line.paid,
    attached: line.attachments?.map(({ name, mediaType }) => `${name} (${mediaType})`).join(", "),
  });
}

/** Imported and erased lines have no decision, but a reply shown without a header would teach the model to omit it. */
const presumedDecision = ({ turn }: Line, previous: Line | undefined): Decision =>
  previous && (!turn || turn.answered.includes(previous.from?.id ?? ""))
    ? { action: "reply", targets: [previous.seq], reasons: ["topic_continuation"], length: "brief" }
    : { action: "speak", reasons: ["long_silence"] };

function renderOwn(line: Line, previous: Line | undefined, style: TranscriptStyle): ModelMessage[] {
  const { decision, cue, sticker } = line.turn ?? {};
  const headerOf = (made: Decision) =>
    style.header === "short" || style.header === "full" ? renderHeader(made, style.header) : "";
  if (line.kind !== "message") return decision && headerOf(decision) ? [assistant(headerOf(decision))] : [];

  // Imported history may hold another model's reasoning.
  const text = repairOwnText(line.text.toWellFormed());
  const speech = style.say
    ? `<say${renderAttributes({ ...cue })}>${text.replaceAll("</say", "&lt;/say")}</say>`
    : text;
  const emoji = sticker ? `<emoji${renderAttributes({ emotion: sticker })}/>` : "";
  const whole = headerOf(decision ?? presumedDecision(line, previous)) + speech + emoji;
  const content = whole === text ? text : repairOwnText(whole);
  const said = content.trim() ? [assistant(content)] : [];
  return line.interrupted || line.truncated ? [...said, user(fence("event", "You were cut off."))] : said;
}

function renderLine(line: Line, previous: Line | undefined, style: TranscriptStyle): ModelMessage[] {
  if (line.from?.id === style.selfId && style.header !== "call") return renderOwn(line, previous, style);

  const paused = !previous || Math.abs(line.at - previous.at) >= PAUSE_MS;
  const heard = user(renderHeard(line, style, paused ? style.localTime(line.at) : undefined));
  const handoff = style.calls === "tags" && line.kind === "work" ? line.turn?.decision : undefined;
  return handoff ? [assistant(renderHeader(handoff)), heard] : [heard];
}

/** Some lines as messages. It holds until the room's next transcript is made. */
export interface Transcript {
  readonly messages: readonly ModelMessage[];
  /** How many of the messages come before the last `depth` lines. */
  countBefore(depth: number): number;
}

interface Rendered extends Pick<TranscriptStyle, "header" | "calls" | "say"> {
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
  const byRoom = new WeakMap<Room, Rendered[]>();

  return (room: Room, wanted: readonly Line[], style: TranscriptStyle): Transcript => {
    const { header, calls, say } = style;
    const forms = byRoom.get(room) ?? [];
    if (forms.length === 0) byRoom.set(room, forms);
    let rendered = forms.find((each) => each.header === header && each.calls === calls && each.say === say);
    if (!rendered) {
      rendered = { header, calls, say, lines: [], messages: [], starts: [] };
      forms.push(rendered);
    }

    const { lines, messages, starts } = rendered;
    let same = 0;
    while (same < wanted.length && wanted[same] === lines[same]) same++;
    if (same < lines.length) {
      messages.length = starts[same] as number;
      lines.length = starts.length = same;
    }
    for (const line of wanted.slice(same)) {
      starts.push(messages.length);
      messages.push(...renderLine(line, lines.at(-1), style));
      lines.push(line);
    }
    const opened = messages[0]?.role === "user" ? messages : [OPENING, ...messages];
    return {
      messages: opened,
      countBefore: (depth) =>
        depth < lines.length ? opened.length - messages.length + (starts.at(-depth) as number) : 0,
    };
  };
}

function joined(first: ModelMessage, second: ModelMessage): ModelMessage {
  const content = `${first.content}\n${second.content}`;
  if (first.role !== "user" || second.role !== "user") return { ...second, content: repairOwnText(content) };
  const parts = [...(first.parts ?? [first.content]), second.content];
  const images = [...(first.images ?? []), ...(second.images ?? [])];
  return images.length > 0 ? { role: "user", content, parts, images } : { role: "user", content, parts };
}

/**
 * Joins neighbours of one role, since many chat templates insist that roles alternate, and says where the
 * first `stableCount` of them have come to end. A joined user message keeps its `parts` for that purpose.
 */
export function joinRoles(
  given: readonly ModelMessage[],
  stableCount: number,
): Pick<ModelRequest, "messages" | "stable"> {
  const messages: ModelMessage[] = [];
  let stable: ModelRequest["stable"];
  let count = 0;
  for (const message of given) {
    const last = messages.at(-1);
    if (last?.role !== message.role || message.role === "tool") messages.push(message);
    else messages[messages.length - 1] = joined(last, message);
    if (++count !== stableCount) continue;
    const end = messages.at(-1);
    stable = { message: messages.length - 1, ...(end?.role === "user" && { parts: end.parts?.length ?? 1 }) };
  }
  return { messages, stable };
}
