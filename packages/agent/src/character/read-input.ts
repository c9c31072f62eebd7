import {
  type Attachment,
  check,
  GreenroomError,
  type HearOptions,
  type Json,
  LIMITS,
  type Line,
  type LineAttachment,
  type Message,
  messageTextSchema,
  newId,
  type Poke,
  RESERVED_ID_PREFIX,
  type Reaction,
  type RoomFiles,
  type RoomInput,
  roomInputSchema,
} from "@greenroom/core";
import * as z from "zod";
import { roomIdSchema } from "../queries.ts";
import type { Arrival } from "../rooms/arriving/arrival.ts";
import { fileCost } from "../spending/allowance.ts";

/** The inputs that become lines of the log. */
export type Utterance = Message | Poke | Reaction;

export function readInput(input: unknown): RoomInput {
  const parsed = check(roomInputSchema, input, {
    what: "message",
    hint: `Pass { room: { id, kind }, from: { id, name }, text }, with ids as strings and at most ${LIMITS.messageLength} characters of text.`,
  });
  if (parsed.id?.startsWith(RESERVED_ID_PREFIX)) {
    throw new GreenroomError("invalid_input", {
      message: `Message ids that begin with "${RESERVED_ID_PREFIX}" are the runtime's own.`,
      hint: "Use another id.",
    });
  }
  return parsed;
}

export function readUtterance(given: unknown): Utterance {
  const input = readInput(given);
  if (input.type !== "typing" && input.type !== "activity" && input.type !== "retraction") return input;
  throw new GreenroomError("invalid_input", {
    message: `A ${input.type} is not a line of history.`,
    hint: "Pass it to `hear`.",
  });
}

/** A line for `record`. `takes` are all of a message's versions, and `text` is the one at `take`, or else the first like it. */
export type Recorded = Utterance & { readonly takes?: readonly string[]; readonly take?: number };

const heardSchema = z.object({ room: roomIdSchema, messageId: z.string(), heard: z.string() });

export const readHeard = (reply: unknown) =>
  check(heardSchema, reply, { what: "reply", hint: "Pass { room, messageId, heard }." });

const hearOptionsSchema = z.strictObject({
  respond: z.enum(["always", "never"]).optional(),
  context: messageTextSchema.optional(),
  data: z.unknown().optional(),
  cues: z.boolean().optional(),
  spoken: z.boolean().optional(),
  limited: z.boolean().optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

/** A copy, since it is stored and the caller may go on changing theirs. */
function readData(data: unknown): Json | undefined {
  if (data === undefined) return undefined;
  const hint = `Pass plain JSON of at most ${LIMITS.dataLength} characters, such as ids that your tools can look up.`;
  let json: string | undefined;
  try {
    json = JSON.stringify(data);
  } catch (cause) {
    throw new GreenroomError("invalid_input", { message: "The `data` option is not JSON.", hint, cause });
  }
  if (json && json.length > LIMITS.dataLength)
    throw new GreenroomError("too_large", { message: "The `data` option is too large.", hint });
  return json && JSON.parse(json);
}

export function readHearOptions(
  options: HearOptions | undefined,
): Pick<Arrival, "respond" | "context" | "data" | "cues" | "spoken" | "limited"> {
  if (options === undefined) return {};
  const hint = "The options are respond, context, data, cues, spoken, limited and signal.";
  const { data, signal: _, ...read } = check(hearOptionsSchema, options, { what: "options", hint });
  return { ...read, data: readData(data) };
}

export function toLine(input: Utterance, selfId: string, now: number): Omit<Line, "seq"> {
  const said = { id: input.id ?? newId(), at: input.at?.getTime() ?? now, from: input.from };
  if (input.type === "poke") return { ...said, kind: "poke", text: "", mentions: [input.target ?? selfId] };
  if (input.type === "reaction")
    return { ...said, kind: "reaction", text: input.reaction, replyTo: { id: input.messageId } };
  const { text, mentions, replyTo, paid } = input;
  return {
    ...said,
    kind: "message",
    text,
    ...(paid && { paid }),
    ...(input.sticker && { sticker: true }),
    ...(mentions?.length && { mentions }),
    ...(replyTo && { replyTo: typeof replyTo === "string" ? { id: replyTo } : replyTo }),
  };
}

/** Saves new bytes as the room's files. `discard` removes those again. */
export async function saveAttachments(
  attachments: readonly Attachment[],
  files: RoomFiles,
  messageId: string,
) {
  const saved: LineAttachment[] = [];
  const created: string[] = [];
  let fileBytes = 0;
  const discard = () => Promise.all(created.map((id) => files.remove(id)));
  try {
    for (const attachment of attachments) {
      if ("url" in attachment) saved.push(attachment);
      else if ("id" in attachment) saved.push(await files.get(attachment.id, { sentIn: messageId }));
      else {
        const file = await files.save({ ...attachment, messageId });
        saved.push(file);
        created.push(file.id);
        fileBytes += fileCost(file.size);
      }
    }
  } catch (error) {
    await discard();
    throw error;
  }
  return { saved, discard, fileBytes };
}
