import type { StorySummary } from "@greenroom/agent";
import { GreenroomError, idSchema, type Lorebook, messageTextSchema } from "@greenroom/core";
import { readLorebook, readStory, writeChat } from "@greenroom/workers/cards";
import * as z from "zod";
import { charge } from "../access/allowances.ts";
import type { Caller } from "../access/caller.ts";
import { nameFor, refuseIfShared, refuseReservedId, type Seat } from "../access/seat.ts";
import { characterOf, seatOf } from "../http/params.ts";
import { type Call, CHARACTER_PATH, defineRoute, ROOM_PATH } from "../http/route.ts";
import * as schemas from "../http/schemas.ts";
import { readUpload } from "../http/upload.ts";
import { interrupt } from "../rooms/acts.ts";

const PATH = `${ROOM_PATH}/story`;

const name = z.string().max(256);
const player = z.strictObject({ name, description: messageTextSchema }).partial();
const note = z.strictObject({ text: messageTextSchema, depth: z.int().min(0).optional() });

const story = schemas.outline<ReturnType<typeof view>>(
  z.object({
    id: z.string().describe("Its room."),
    name: name.optional(),
    player: player.extend({ id: z.string() }).optional(),
    note: note.optional(),
    lorebooks: z.array(z.object({ name, entries: z.int().describe("How many.") })).optional(),
    createdAt: z.iso.datetime(),
    branchOf: z.string().optional(),
    greeting: z.string().optional(),
    lastMessage: schemas.message.optional(),
  }),
);

function view(caller: Caller, found: StorySummary & { greeting?: string }) {
  const { id, name, player, note, lorebooks, createdAt, branchOf, greeting, lastMessage } = found;
  const ids = { id: nameFor(caller, id), branchOf: branchOf && nameFor(caller, branchOf) };
  return { ...ids, name, player, note, lorebooks, createdAt, greeting, lastMessage };
}

/** The room that the path names, for a change that only the operator may make to a shared one. */
async function ownSeat(call: Call): Promise<Seat> {
  const seat = await seatOf(call);
  refuseIfShared(seat, "change its story");
  return seat;
}

/** The same, for beginning a story there. */
async function newSeat(call: Call): Promise<Seat> {
  const seat = await ownSeat(call);
  const { character, roomId } = seat;
  if (!(await character.rooms.get(roomId))) refuseReservedId(seat);
  if (character.persona.roleplay) return seat;
  const hint = "Set `roleplay` in its persona, as a card does.";
  throw new GreenroomError("conflict", { message: `${character.name} does not play stories.`, hint });
}

const chargeFor = (seat: Seat, stored: unknown) =>
  charge(seat, { characters: JSON.stringify(stored).length });

async function setLorebook(call: Call, { caller, character, roomId }: Seat, lorebook: Lorebook | null) {
  return view(
    caller,
    await character.stories.setLorebook({ id: roomId, name: call.param("name"), lorebook }),
  );
}

export const storyRoutes = [
  defineRoute({
    method: "GET",
    path: `${CHARACTER_PATH}/stories`,
    id: "listStories",
    summary: "List the caller's stories, newest first",
    access: "caller",
    query: z.strictObject({
      limit: schemas.pageSize,
      after: idSchema.optional().describe("The last story of the page before."),
    }),
    response: z.object({ stories: z.array(story) }),
    async handle(call) {
      const { caller, query } = call;
      const after = query.after && (await seatOf(call, query.after)).roomId;
      const player = caller.operator ? undefined : caller.person.id;
      const found = await characterOf(call).stories.list({ ...query, after, player });
      return { stories: found.map((each) => view(caller, each)).filter(({ id }) => id !== undefined) };
    },
  }),
  defineRoute({
    method: "POST",
    path: PATH,
    id: "beginStory",
    summary: "Make this room a story, opened by one of the persona's greetings. One that has begun goes on",
    access: "caller",
    costly: true,
    body: z.strictObject({ greeting: z.int().min(0), name, player, note }).partial(),
    response: story,
    async handle(call) {
      const seat = await newSeat(call);
      const { character, caller, roomId } = seat;
      await chargeFor(seat, call.body);
      const player = { ...caller.person, ...call.body.player };
      return view(caller, await character.beginStory({ ...call.body, id: roomId, player }));
    },
  }),
  defineRoute({
    method: "GET",
    path: PATH,
    id: "getStory",
    summary: "Read a story's name, player and author's note",
    access: "caller",
    response: story,
    async handle(call) {
      const { character, caller, roomId, name } = await seatOf(call);
      const found = await character.stories.get(roomId);
      if (found) return view(caller, found);
      const hint = "Take an id from the list of stories.";
      throw new GreenroomError("not_found", { message: `There is no story "${name}".`, hint });
    },
  }),
  defineRoute({
    method: "PATCH",
    path: PATH,
    id: "updateStory",
    summary: "Change a story's name, player or author's note. Null clears one",
    access: "caller",
    costly: true,
    body: z.strictObject({ name: name.nullable(), player, note: note.nullable() }).partial(),
    response: story,
    async handle(call) {
      const seat = await ownSeat(call);
      await chargeFor(seat, call.body);
      return view(seat.caller, await seat.character.stories.update({ ...call.body, id: seat.roomId }));
    },
  }),
  defineRoute({
    method: "DELETE",
    path: PATH,
    id: "deleteStory",
    summary: "Erase a story. Its branches stay",
    access: "caller",
    costly: true,
    async handle(call) {
      const seat = await ownSeat(call);
      await interrupt(call.services, seat);
      await seat.character.stories.delete(seat.roomId);
    },
  }),
  defineRoute({
    method: "PUT",
    path: `${PATH}/lorebooks/{name}`,
    id: "attachLorebook",
    summary: "Attach the lorebook file that is the body, in place of any of this name",
    access: "caller",
    costly: true,
    upload: true,
    response: z.intersection(story, z.object({ warnings: z.array(z.string()) })),
    async handle(call) {
      const seat = await ownSeat(call);
      const { warnings = [], ...lorebook } = readLorebook(await readUpload(call));
      await chargeFor(seat, lorebook);
      return { ...(await setLorebook(call, seat, lorebook)), warnings: [...warnings] };
    },
  }),
  defineRoute({
    method: "DELETE",
    path: `${PATH}/lorebooks/{name}`,
    id: "detachLorebook",
    summary: "Take a lorebook off a story",
    access: "caller",
    costly: true,
    response: story,
    handle: async (call) => setLorebook(call, await ownSeat(call), null),
  }),
  defineRoute({
    method: "GET",
    path: `${PATH}/chat`,
    id: "exportStory",
    summary: "Download a story as a SillyTavern chat",
    access: "caller",
    costly: true,
    streams: "file",
    async handle(call) {
      const { character, roomId } = await seatOf(call);
      const bytes = writeChat(await character.stories.export(roomId)) as Uint8Array<ArrayBuffer>;
      const headers = {
        "content-type": "application/jsonl",
        "content-disposition": 'attachment; filename="story.jsonl"',
      };
      return new Response(bytes, { headers });
    },
  }),
  defineRoute({
    method: "POST",
    path: `${PATH}/chat`,
    id: "importStory",
    summary: "Make this new room a story, from the SillyTavern chat that is the body",
    access: "caller",
    costly: true,
    upload: true,
    query: z.strictObject({ name: name.optional() }),
    response: z.intersection(story, z.object({ warnings: z.array(z.string()) })),
    async handle(call) {
      const seat = await newSeat(call);
      const { character, caller, roomId } = seat;
      const { warnings = [], ...file } = { ...readStory(await readUpload(call)), ...call.query };
      await chargeFor(seat, file);
      const imported = await character.stories.import(file, { id: roomId, player: caller.person.id });
      return { ...view(caller, imported), warnings: [...warnings] };
    },
  }),
];
