import { type Character, createScene, type Scene, type SceneTurn, type StorySummary } from "@greenroom/agent";
import { GreenroomError, idSchema, messageTextSchema, uniqueById } from "@greenroom/core";
import * as z from "zod";
import { mayReach } from "../access/caller.ts";
import { eventStream, sseEvent, wantsEvents } from "../http/event-stream.ts";
import { characterOf } from "../http/params.ts";
import { type Call, defineRoute } from "../http/route.ts";
import * as schemas from "../http/schemas.ts";
import { outputSchema } from "../rooms/inputs.ts";

// A scene is kept as a story of each of its characters, in rooms of one id, with the cast on each.

const PATH = "/api/scenes/{scene}";

const scene = schemas.outline<ReturnType<typeof view> & { playing?: boolean }>(
  z.object({
    id: z.string().describe("The room that each of its characters has for it."),
    name: z.string().optional(),
    characters: z.array(z.string()),
    player: schemas.person.optional(),
    createdAt: z.iso.datetime(),
    lastMessage: schemas.message.optional(),
    playing: z.boolean().optional().describe("Turns are under way. Told when one scene is read."),
  }),
);

function view({ id, name, cast = [], player, createdAt, lastMessage }: StorySummary) {
  return { id, name, characters: cast, player, createdAt, lastMessage };
}

const reachable = ({ services, caller }: Call) =>
  services.characters.list().filter(({ id }) => mayReach(caller, id));

/** The scene that the path names, with those of its cast that are still served. */
async function sceneOf(call: Call, id = call.param("scene"), served = reachable(call)) {
  const stories = await Promise.all(served.map(({ stories }) => stories.get(id)));
  const story = stories.find((each) => each?.cast);
  if (!story?.cast) {
    const hint = "Take an id from GET /api/scenes.";
    throw new GreenroomError("not_found", { message: `There is no scene "${id}".`, hint });
  }
  const characters = story.cast.flatMap((member) =>
    served.filter(({ id }, at) => id === member && stories[at]),
  );
  return { story, characters };
}

/** The turns that scenes have under way. */
const playing = new WeakMap<
  Call["services"],
  Set<{ sceneId: string; controller: AbortController; ended: Promise<unknown> }>
>();

const underWay = ({ services }: Call, id: string) =>
  [...(playing.get(services) ?? [])].filter(({ sceneId }) => sceneId === id);

/** Stops the scene's turns. Resolves to how many there were, once they have ended. */
async function stop(call: Call, sceneId: string): Promise<number> {
  const turns = underWay(call, sceneId);
  for (const { controller } of turns) controller.abort();
  await Promise.all(turns.map(({ ended }) => ended));
  return turns.length;
}

const PAGE = 1_000;

async function scenesWith({ rooms, stories }: Character, person: string): Promise<StorySummary[]> {
  const scenes: StorySummary[] = [];
  for (let after: string | undefined, hasMore = true; hasMore; ) {
    const page = await rooms.list({ person, after, limit: PAGE });
    for (const { id, kind, isolated } of page) {
      const story = kind === "group" && isolated ? await stories.get(id) : undefined;
      if (story?.cast) scenes.push(story);
    }
    [after, hasMore] = [page.at(-1)?.id, page.length === PAGE];
  }
  return scenes;
}

async function* allScenes({ stories }: Character): AsyncGenerator<StorySummary> {
  for (let after: string | undefined, hasMore = true; hasMore; ) {
    const page = await stories.list({ scenes: true, after, limit: PAGE });
    yield* page;
    [after, hasMore] = [page.at(-1)?.id, page.length === PAGE];
  }
}

/**
 * Has a character forget a person, and follows that into the other copies of its scenes. A scene goes with its
 * player, as a story does. The rest of the cast keep what they know of the person from other rooms.
 */
export async function erasePerson(call: Call, character: Character, person: string): Promise<number> {
  const served = call.services.characters.list();
  const scenes = await Promise.all(
    (await scenesWith(character, person)).map(({ id }) => sceneOf(call, id, served)),
  );
  const played = scenes.filter(({ story }) => story.player?.id === person);
  // The others go first, so that after a crash the same request still finds the scene.
  for (const { story, characters } of played) {
    await stop(call, story.id);
    for (const each of characters) if (each.id !== character.id) await each.stories.delete(story);
  }
  const erased = await character.history.remove({ person });
  for (const { story } of played) await character.stories.delete(story);
  // If a crash cut this request short here, its repeat finds no trace of the person, and must look in every scene.
  const others = scenes.filter((each) => !played.includes(each)).map(({ story }) => story);
  for await (const { id, room } of erased > 0 ? others : allScenes(character))
    await createScene({ room, characters: (await sceneOf(call, id, served)).characters }).prune();
  return erased;
}

async function* eventsOf(turn: SceneTurn): AsyncGenerator<string> {
  for await (const event of turn) yield sseEvent(event);
  yield sseEvent({ type: "end" });
}

/** Answers with the turns' events if the caller accepts them, and otherwise with their outcomes. */
async function play(
  call: Call,
  begin: (scene: Scene, story: StorySummary, signal: AbortSignal) => SceneTurn,
) {
  const { services, request } = call;
  const { story, characters } = await sceneOf(call);
  const controller = new AbortController();
  const turn = begin(createScene({ room: story.room, characters }), story, controller.signal);
  const entry = { sceneId: story.id, controller, ended: turn.outcomes };
  const all = playing.get(services) ?? new Set();
  playing.set(services, all.add(entry));
  // The turns outlive the connection, and a shutdown waits for them.
  const ended = turn.outcomes.finally(() => all.delete(entry));
  services.traffic.admit(() => ended).catch(() => controller.abort());
  return wantsEvents(request) ? eventStream(eventsOf(turn)) : { outcomes: await ended };
}

const PLAYS = {
  method: "POST",
  access: "operator",
  response: schemas.outline<{ outcomes: Awaited<SceneTurn["outcomes"]> }>(
    z.object({ outcomes: z.array(z.intersection(schemas.outcome, z.object({ speaker: schemas.person }))) }),
  ),
  streams: z.looseObject({ type: z.string(), speaker: schemas.person.optional() }),
} as const;

const said = outputSchema.extend({
  id: idSchema.optional(),
  text: messageTextSchema,
  respond: z.enum(["always", "never"]).optional(),
});

export const sceneRoutes = [
  defineRoute({
    method: "GET",
    path: "/api/scenes",
    id: "listScenes",
    summary: "List the scenes, newest first",
    access: "operator",
    query: z.strictObject({ limit: schemas.pageSize }),
    response: z.object({ scenes: z.array(scene) }),
    async handle(call) {
      const { limit = 100 } = call.query;
      const lists = await Promise.all(
        reachable(call).map(({ stories }) => stories.list({ scenes: true, limit })),
      );
      const scenes = uniqueById(lists.flat()).map(view);
      return { scenes: scenes.sort((a, b) => +b.createdAt - +a.createdAt).slice(0, limit) };
    },
  }),
  defineRoute({
    method: "POST",
    path: "/api/scenes",
    id: "beginScene",
    summary: "Put several characters in one isolated room",
    access: "operator",
    body: z.strictObject({
      characters: z.array(idSchema).min(1).max(20),
      name: z.string().max(256).optional(),
      player: z.strictObject({ name: z.string(), description: messageTextSchema }).partial().optional(),
    }),
    response: scene,
    async handle(call) {
      const { name, player, characters } = call.body;
      const { person } = call.caller;
      const cast = [...new Set(characters)];
      const options = { id: `scene:${crypto.randomUUID()}`, player: person.id, cast };
      const file = { name, player: { name: person.name, ...player }, messages: [] };
      const begun = cast
        .map((id) => characterOf(call, id))
        .map((character) => character.stories.import({ ...file, characterName: character.name }, options));
      return view((await Promise.all(begun))[0] as StorySummary);
    },
  }),
  defineRoute({
    method: "GET",
    path: PATH,
    id: "getScene",
    summary: "Read a scene. Its messages are in the room of the same id, with any of its characters",
    access: "operator",
    response: scene,
    async handle(call) {
      const { story } = await sceneOf(call);
      return { ...view(story), playing: underWay(call, story.id).length > 0 };
    },
  }),
  defineRoute({
    method: "DELETE",
    path: PATH,
    id: "deleteScene",
    summary: "Erase a scene, for all of its characters",
    access: "operator",
    async handle(call) {
      const { story, characters } = await sceneOf(call);
      await stop(call, story.id);
      for (const { stories } of characters) await stories.delete(story);
    },
  }),
  defineRoute({
    ...PLAYS,
    path: `${PATH}/messages`,
    id: "speakInScene",
    summary: "Say something in a scene, as its player",
    body: said,
    handle(call) {
      const { id, text, ...options } = call.body;
      return play(call, (scene, { player = call.caller.person }, signal) =>
        scene.hear({ id, text, from: { id: player.id, name: player.name } }, { ...options, signal }),
      );
    },
  }),
  defineRoute({
    ...PLAYS,
    path: `${PATH}/notices`,
    id: "notifyScene",
    summary: "Tell a scene of something that happened",
    body: said,
    handle(call) {
      const { id, text, ...options } = call.body;
      return play(call, (scene, _, signal) => scene.notify({ id, text }, { ...options, signal }));
    },
  }),
  defineRoute({
    ...PLAYS,
    path: `${PATH}/calls`,
    id: "callInScene",
    summary: "Have one character speak next",
    body: outputSchema.extend({ character: idSchema }),
    handle(call) {
      const { character, ...options } = call.body;
      return play(call, (scene, _, signal) => scene.call(character, { ...options, signal }));
    },
  }),
  defineRoute({
    method: "POST",
    path: `${PATH}/interrupt`,
    id: "interruptScene",
    summary: "Stop a scene's speaker, and those who were to follow",
    access: "operator",
    response: z.object({ interrupted: z.int() }),
    handle: async (call) => ({ interrupted: await stop(call, call.param("scene")) }),
  }),
];
