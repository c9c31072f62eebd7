import type { HistoryMessage } from "@greenroom/agent";
import { GreenroomError, idSchema, type Turn } from "@greenroom/core";
import * as z from "zod";
import { refuseIfShared, type Seat, seatOf } from "../access/seat.ts";
import { viewError } from "../access/views.ts";
import { fromDataUrl } from "../chat-clients/files.ts";
import { prepare } from "../chat-clients/prepare.ts";
import { sentenceOf, type UIMessageOptions, uiMessageResponse } from "../chat-clients/ui-stream.ts";
import { type Call, CHARACTER_PATH, defineRoute } from "../http/route.ts";
import * as schemas from "../http/schemas.ts";
import { answer, interrupt, messageIdOf, openRequest, regenerate, rewind } from "../rooms/acts.ts";
import { begun } from "../rooms/turn-response.ts";
import type { Services } from "../services.ts";

const messageSchema = z.object({
  id: idSchema,
  role: z.string(),
  parts: z.array(
    z.object({
      type: z.string(),
      text: z.string().optional(),
      url: z.string().optional(),
      filename: z.string().optional(),
      state: z.string().optional(),
      approval: z.object({ id: idSchema, approved: z.boolean().optional() }).optional(),
    }),
  ),
});

const chatSchema = z.object({
  id: idSchema.describe("Names the room."),
  messages: z.array(messageSchema).min(1),
  trigger: z.enum(["submit-message", "regenerate-message"]).default("submit-message"),
  messageId: idSchema.optional(),
});

type UIMessage = z.output<typeof messageSchema>;
type Chat = z.output<typeof chatSchema>;

const PAGE = 200;
/** An erased id is never used again, so an edit is stored under the client's id, this mark and a new ending. */
const EDIT_MARK = "~";

/** The stored message that a client's id stands for, with its neighbours. */
async function locate({ character, roomId: room }: Seat, id: string) {
  const isIt = (message: HistoryMessage) => message.id === id || message.id.startsWith(id + EDIT_MARK);
  let isLast = true;
  for (let before: string | undefined; ; ) {
    const page = await character.history.list({ room, before, limit: PAGE });
    const message = page.findLast(isIt);
    isLast &&= page.every(({ seq, from }) => seq <= (message?.seq ?? 0) || from?.id === character.id);
    if (message) return { message, isLast };
    if (page.length < PAGE) return undefined;
    before = page[0]?.id;
  }
}

/** Erases a message and all that followed it. */
async function eraseFrom(seat: Seat, { id }: HistoryMessage): Promise<void> {
  const { character, roomId: room } = seat;
  const [previous] = await character.history.list({ room, before: id, limit: 1 });
  // After a person's line may stand the report of work that it asked for, which has to stay.
  const isClean = !previous || previous.from?.id === character.id;
  await rewind(seat, isClean ? previous?.id : id);
  if (!isClean) await character.history.remove({ room, id });
}

async function send(
  services: Services,
  seat: Seat,
  { id, parts }: UIMessage,
  isEdit: boolean,
): Promise<Turn> {
  const text = parts.flatMap((part) => (part.type === "text" && part.text) || []).join("\n");
  const attachments = parts.flatMap(({ type, url = "", filename }) =>
    type === "file" ? fromDataUrl(url, filename) : [],
  );
  const storedId = isEdit ? id + EDIT_MARK + crypto.randomUUID() : id;
  const start = await prepare(services, seat, { id: storedId, text, attachments });
  if (!isEdit) return start();
  refuseIfShared(seat, "edit a message");
  await interrupt(services, seat);
  const old = await locate(seat, id);
  if (old) await eraseFrom(seat, old.message);
  return start();
}

async function answerAgain(services: Services, seat: Seat, last: UIMessage): Promise<Turn> {
  const found = await locate(seat, messageIdOf(seat, last.id));
  // It never arrived, and the client is retrying.
  if (!found) return send(services, seat, last, false);
  if (!found.isLast) await rewind(seat, found.message.id);
  return regenerate(services, seat);
}

/** Of the history that a client sends, only its last message or its answer to an approval is read. */
async function continueChat(services: Services, seat: Seat, { messages, trigger, messageId }: Chat) {
  const last = messages.at(-1) as UIMessage;
  const named = messages.find(({ id }) => id === messageId) ?? last;
  const { approval } = named.parts.findLast(({ state }) => state === "approval-responded") ?? {};
  if (trigger === "submit-message" && approval) {
    const request = await openRequest(seat, approval.id);
    const approved = approval.approved === true;
    return { turn: answer(services, seat, request, { approve: approved }), answered: { request, approved } };
  }
  if (trigger === "regenerate-message") {
    const asked = messages.findLast(({ role }) => role === "user");
    if (asked) return { turn: await answerAgain(services, seat, asked) };
  }
  if (last.role === "user") return { turn: await send(services, seat, last, messageId === last.id) };
  throw new GreenroomError("invalid_input", {
    message: "The last message is neither the user's nor an answer to an approval.",
    hint: "Send a message.",
  });
}

function streamOptions({ caller, context }: Call, { character, name }: Seat): UIMessageOptions {
  const [root] = context.req.path.split("/api/characters/");
  const room = [character.id, "rooms", name].map(encodeURIComponent).join("/");
  return {
    describeError: (error) => sentenceOf(viewError(error, caller)),
    fileUrl: ({ id }) => `${root}/api/characters/${room}/attachments/${id}`,
  };
}

export const useChatRoutes = [
  defineRoute({
    method: "POST",
    path: `${CHARACTER_PATH}/chat`,
    id: "useChat",
    summary: "The AI SDK's useChat: messages, edits, regeneration and approvals",
    access: "caller",
    upload: true,
    costly: true,
    body: chatSchema,
    streams: schemas.event,
    async handle(call) {
      const seat = await seatOf(call, call.body.id);
      const { turn, answered } = await continueChat(call.services, seat, call.body);
      return uiMessageResponse(await begun(turn), { ...streamOptions(call, seat), answered });
    },
  }),
  defineRoute({
    method: "GET",
    path: `${CHARACTER_PATH}/chat/{room}/stream`,
    id: "resumeChat",
    summary: "The reply under way, from its start, or 204",
    access: "caller",
    streams: schemas.event,
    async handle(call) {
      const seat = await seatOf(call);
      const turn = call.services.traffic.turnsOf(seat).at(-1);
      return turn && uiMessageResponse(turn, streamOptions(call, seat));
    },
  }),
];
