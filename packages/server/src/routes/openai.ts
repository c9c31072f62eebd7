import type { Character } from "@greenroom/agent";
import * as z from "zod";
import { charge } from "../access/allowances.ts";
import { mayReach } from "../access/caller.ts";
import { completionChunks, type Reply, replyOf, wholeCompletion } from "../chat-clients/openai-reply.ts";
import {
  type Completion,
  completionSchema,
  readMessages,
  refuseUnlessSpeech,
  taskOf,
} from "../chat-clients/openai-request.ts";
import { startTurn } from "../chat-clients/openai-turn.ts";
import { eventStream } from "../http/event-stream.ts";
import { characterOf } from "../http/params.ts";
import { type Call, defineRoute } from "../http/route.ts";
import type { Services } from "../http/services.ts";
import { outcomeOf } from "../streams/turn-response.ts";

/** Answers with the character's model alone. No room is opened, so nothing is stored or learned. */
async function doTask({ caller, request }: Call, character: Character, prompt: string): Promise<Reply> {
  await charge({ character, caller }, { answers: 1 });
  const { signal } = request;
  const text = await character.generate({ prompt, person: caller.person.id, purpose: "client-task", signal });
  return { content: [text], finish: async () => ({ reason: "stop" }) };
}

async function startReply(call: Call<unknown, Completion>): Promise<Reply> {
  const { body } = call;
  const character = characterOf(call, body.model);
  const task = taskOf(body);
  if (task) return doTask(call, character, task);
  refuseUnlessSpeech(body);
  const started = await startTurn(call, character, readMessages(body));
  // Without a stream, a failure can still have its own status.
  if (!body.stream) await outcomeOf(started.turn);
  return replyOf(started);
}

const model = z.object({ id: z.string(), object: z.string(), created: z.int(), owned_by: z.string() });
const asModel = ({ id }: Character, { startedAt }: Services) => ({
  id,
  object: "model",
  created: Math.floor(startedAt / 1_000),
  owned_by: "greenroom",
});

const completion = z.looseObject({ id: z.string(), choices: z.array(z.looseObject({ index: z.int() })) });

export const openaiRoutes = [
  defineRoute({
    method: "GET",
    path: "/v1/models",
    id: "listModels",
    summary: "The characters, as OpenAI models",
    access: "caller",
    response: z.object({ object: z.string(), data: z.array(model) }),
    handle: ({ services, caller }) => ({
      object: "list",
      data: services.characters
        .list()
        .flatMap((each) => (mayReach(caller, each.id) ? asModel(each, services) : [])),
    }),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/models/{character}",
    id: "getModel",
    summary: "A character, as an OpenAI model",
    access: "caller",
    response: model,
    handle: (call) => asModel(characterOf(call), call.services),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/chat/completions",
    id: "createChatCompletion",
    summary: "OpenAI's chat completions, where the model is a character",
    access: "caller",
    upload: true,
    costly: true,
    body: completionSchema,
    response: completion,
    streams: completion,
    async handle(call) {
      const reply = await startReply(call);
      const { model, stream, stream_options: options } = call.body;
      const created = Math.floor(call.services.settings.clock.now() / 1_000);
      const head = { id: `chatcmpl-${crypto.randomUUID()}`, created, model };
      if (!stream) return wholeCompletion(head, reply);
      return eventStream(completionChunks(head, reply, options?.include_usage === true));
    },
  }),
];
