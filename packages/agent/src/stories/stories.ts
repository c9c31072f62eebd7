import {
  type Clock,
  type Conversation,
  defineCollection,
  GreenroomError,
  LIMITS,
  type Line,
  type Lorebook,
  newId,
  type Persona,
  type Personas,
  type Random,
  type RoomRef,
  type Store,
  storeKey,
  type Take,
} from "@greenroom/core";
import type { Purges } from "../erasure/purges.ts";
import type { History } from "../history/history.ts";
import { setVariables } from "../persona/macro-values.ts";
import { SOMEONE } from "../persona/names.ts";
import { localTime } from "../prompt/local-time.ts";
import { createGreeter } from "../prompt/persona-turn.ts";
import { readRoomId } from "../queries.ts";
import { noteSpeaker } from "../rooms/arriving/store-arrival.ts";
import type { Rooms } from "../rooms/rooms.ts";
import { findVariables } from "../rooms/stored/card-variables.ts";
import type { RoomDraft } from "../rooms/stored/room-draft.ts";
import { loadRoomState, roomKeys, roomStates, type Self, speakers } from "../rooms/stored/room-state.ts";
import { amongTakes } from "../rooms/stored/takes.ts";
import { read } from "./arguments.ts";
import { linesOf, toFile } from "./files.ts";
import {
  loadLorebooks,
  loadStory,
  type StoryRecord,
  storyKeys,
  storyLore,
  storyRecords,
  withLorebooks,
} from "./records.ts";
import type { Stories, Story, StoryOptions, StorySummary } from "./story.ts";

export interface StoryDeps {
  readonly self: Self;
  readonly store: Store;
  readonly clock: Clock;
  readonly random: Random;
  readonly timeZone?: string;
  readonly owners: readonly string[];
  readonly rooms: Rooms;
  readonly history: History;
  readonly purges: Purges;
  learn(roomId: string): Promise<unknown>;
  character(): Pick<Conversation, "hear"> & { readonly personas: Personas };
}

const GREETING_ID = "greeting";
const newStoryId = () => `story:${newId()}`;
const defaultPlayer = ({ owners }: StoryDeps) => ({ id: owners[0] ?? "owner", name: SOMEONE });

async function summarize({ history }: StoryDeps, record: StoryRecord): Promise<StorySummary> {
  const { characterId: _, loreId: _lore, variablesId: _variables, createdAt, ...details } = record;
  const { id } = record.room;
  const [lastMessage] = await history.list({ room: id, limit: 1 });
  return { ...structuredClone(details), id, createdAt: new Date(createdAt), lastMessage };
}

async function open(deps: StoryDeps, record: StoryRecord): Promise<Story> {
  const { room } = record;
  const { id, name } = record.player ?? defaultPlayer(deps);
  const [first] = await deps.history.list({ room, after: 0, limit: 1 });
  return {
    ...(await summarize(deps, record)),
    greeting: first?.from?.id === deps.self.id ? first.text : undefined,
    hear: (text, options) => deps.character().hear({ room, from: { id, name }, text }, options),
  };
}

/** Lists the room as theirs, so that forgetting them finds it even if only its greeting names them. */
function seat({ state, writes }: RoomDraft, personId: string): void {
  const { characterId, room } = state;
  if (personId === characterId || (room.kind === "direct" && state.hasSpeaker && room.person !== personId))
    throw new GreenroomError("not_allowed", {
      message: `"${personId}" cannot play in the story "${room.id}".`,
      hint: "Give each player a story of their own, under an id that is not the character's.",
    });
  noteSpeaker(state, personId);
  writes.push(
    speakers.put(storeKey(characterId, personId, room.id), { characterId, personId, roomId: room.id }),
  );
}

/** Changes the story's room, which it creates if need be, once it is sure to be of the right kind. */
const inRoom = <Result>({ rooms }: StoryDeps, room: RoomRef, change: (draft: RoomDraft) => Promise<Result>) =>
  rooms.use(room.id, async (opened) => {
    await opened.storedUnlessInHook();
    await opened.log.refresh();
    const checked = (draft: RoomDraft) => {
      if (draft.state.room.isolated && draft.state.room.kind === room.kind) return change(draft);
      throw new GreenroomError("room_mismatch", {
        message: `The room "${room.id}" exists, and is not an isolated ${room.kind} room.`,
        hint: "Use another id for the story.",
      });
    };
    return opened.log.update(checked, { create: room });
  });

function attach({ writes }: RoomDraft, story: StoryRecord, lorebooks: readonly Lorebook[]): StoryRecord {
  const [changed, write] = withLorebooks(story, lorebooks);
  writes.push(write);
  return changed;
}

/** The opening line, with the persona's other greetings as its takes. */
function greet(
  persona: Persona,
  { greeting = 0, group }: StoryOptions,
  write: (greeting: string) => Pick<Take, "text" | "cardState">,
): Pick<Line, "text" | "cardState" | "otherTakes" | "take"> | undefined {
  const greetings = [...(persona.greetings ?? []), ...((group && persona.groupGreetings) || [])];
  if (greeting > 0 && greeting >= greetings.length) {
    throw new GreenroomError("not_found", {
      message: `${persona.name} has ${greetings.length} greeting(s), so there is no greeting ${greeting}.`,
      hint: "Count from 0, or leave `greeting` out.",
    });
  }
  const takes = greetings.map(write);
  const chosen = takes[greeting];
  if (!chosen?.text) return undefined;
  const kept = takes.filter((take, at) => take === chosen || (take.text && at < LIMITS.takes - 1));
  const position = kept.indexOf(chosen);
  return { ...chosen, ...amongTakes(kept.toSpliced(position, 1), position) };
}

export async function beginStory(deps: StoryDeps, given: StoryOptions = {}): Promise<Story> {
  const { self, store, clock } = deps;
  const { id = newStoryId(), greeting, group, lorebooks, ...details } = read.options(given);
  const { persona } = await deps.character().personas.current();
  if (!persona.roleplay) {
    throw new GreenroomError("invalid_options", {
      message: `${persona.name} writes short chat messages, not stories.`,
      hint: "Set `roleplay: true` in the persona, as `readCard` does.",
    });
  }
  const room = { id, kind: group ? "group" : "direct", isolated: true } as const;
  const record = await inRoom(deps, room, async (draft) => {
    const at = clock.now();
    const known = await loadStory(store, self.id, id);
    let story = known ?? { ...details, characterId: self.id, room, createdAt: at };
    if (!known && lorebooks) story = attach(draft, story, lorebooks);
    const scene = { persona, story, now: at, random: deps.random, localTime: localTime(deps.timeZone) };
    const opening = greet(persona, { greeting, group }, await createGreeter(scene));
    if (!known) draft.writes.push(storyRecords.put(storyKeys.id(self.id, id), story));
    if (!known && story.player) seat(draft, story.player.id);
    // A story that was rewound to nothing has used up the usual id.
    const lineId = draft.state.head === 0 ? GREETING_ID : newId();
    if (opening && draft.lines.length === 0)
      draft.append({
        id: lineId,
        at,
        kind: "message",
        from: { id: self.id, name: persona.name },
        ...opening,
      });
    return story;
  });
  return open(deps, record);
}

/** Marks the characters whose stories from 0.1.0, which were only rooms, have been given records. */
const adopted = defineCollection<true>("stories-adopted");

async function adoptOldStories({ store, self }: StoryDeps): Promise<void> {
  if (await adopted.get(store, self.id)) return;
  for await (const { value } of roomStates.scan(store, { keys: [roomKeys.all(self.id)] })) {
    const { id, kind, isolated, person } = value.room;
    if (!isolated || (await loadStory(store, self.id, id))) continue;
    const entries = await store.logs.range(roomKeys.lines(self.id, id), { limit: 10 });
    const lines = entries.map((entry) => entry.value as Line).filter(({ erased }) => !erased);
    if (lines[0]?.id !== GREETING_ID && !(id.startsWith("story:") && lines.length > 0)) continue;
    const player = lines.find(({ from }) => from && from.id === person)?.from;
    const story = { characterId: self.id, room: { id, kind, isolated }, createdAt: value.createdAt, player };
    await store.commit([storyRecords.put(storyKeys.id(self.id, id), story, 0)]);
  }
  await store.commit([adopted.put(self.id, true)]);
}

const noSuchStory = (id: string) =>
  new GreenroomError("not_found", {
    message: `There is no story "${id}".`,
    hint: "Use an id from stories.list.",
  });

export function createStories(deps: StoryDeps): Stories {
  const { self, store, clock, history } = deps;
  async function find(id: string): Promise<StoryRecord | undefined> {
    const found = await loadStory(store, self.id, id);
    if (found || !(await loadRoomState(store, self.id, id))?.room.isolated) return found;
    await adoptOldStories(deps);
    return loadStory(store, self.id, id);
  }
  async function need(given: unknown): Promise<StoryRecord> {
    const id = readRoomId(given);
    return (await find(id)) ?? Promise.reject(noSuchStory(id));
  }

  async function save(id: string, change: (story: StoryRecord, draft: RoomDraft) => Promise<StoryRecord>) {
    const record = await inRoom(deps, (await need(id)).room, async (draft) => {
      const next = await change(await need(id), draft);
      draft.writes.push(storyRecords.put(storyKeys.id(self.id, id), next));
      return next;
    });
    await deps.purges.soon();
    return open(deps, record);
  }

  return {
    async list(query = {}) {
      const { player, scenes, limit, after: lastId } = read.query(query);
      await adoptOldStories(deps);
      const after =
        lastId === undefined
          ? undefined
          : { order: (await need(lastId)).createdAt, id: storyKeys.id(self.id, lastId) };
      const keys = [storyKeys.listed(self.id, scenes, player)];
      const found = await storyRecords.find(store, { keys, descending: true, limit, after });
      return Promise.all(found.map(({ value }) => summarize(deps, value)));
    },
    async get(id) {
      const record = await find(readRoomId(id));
      return record && open(deps, record);
    },
    async update(given) {
      const { id, player, lorebooks, ...change } = read.change(given);
      return save(id, async (story, draft) => {
        const next = { ...story, ...(change.variables !== undefined && { variablesId: newId() }) };
        for (const [key, value] of Object.entries(change))
          if (value !== undefined) Object.assign(next, { [key]: value ?? undefined });
        if (player) {
          const usual = defaultPlayer(deps);
          const known = story.player ?? { ...usual, id: draft.state.room.person ?? usual.id };
          const { name = known.name, description = story.player?.description } = player;
          next.player = { id: known.id, name, description };
          seat(draft, known.id);
        }
        return lorebooks === undefined ? next : attach(draft, next, lorebooks ?? []);
      });
    },
    async setLorebook(given) {
      const { id, name, lorebook } = read.attaching(given);
      return save(id, async (story, draft) => {
        const others = (await loadLorebooks(store, self.id, id)).filter((book) => book.name !== name);
        return attach(draft, story, lorebook ? read.lorebooks([...others, { ...lorebook, name }]) : others);
      });
    },
    async variables(id) {
      const story = await need(id);
      const reply = await findVariables(store, self.id, story.room.id);
      return { ...story.variables, ...setVariables(reply, story) };
    },
    async delete(id) {
      const { room } = await need(id);
      await history.rewind({ room });
      const key = storyKeys.id(self.id, room.id);
      await inRoom(deps, room, async ({ writes }) =>
        writes.push(storyRecords.delete(key), storyLore.delete(key)),
      );
      await deps.purges.soon();
      await deps.purges.ifOwed();
    },
    async export(id) {
      const story = await need(id);
      return deps.rooms.use(story.room.id, (room) => toFile(room, story));
    },
    async import(given, options = {}) {
      const { name, note, player: described, messages } = read.file(given);
      const { id = newStoryId(), player: playerId = defaultPlayer(deps).id, cast } = read.importing(options);
      const isGroup = cast || messages.some(({ speaker }) => speaker === "other");
      const room = { id, kind: isGroup ? "group" : "direct", isolated: true } as const;
      const player = { ...described, id: playerId };
      const story = { characterId: self.id, room, createdAt: clock.now(), name, note, player, cast };
      const lines = linesOf(messages, story, self);
      await inRoom(deps, room, async (draft) => {
        if (draft.state.head > 0 || (await loadStory(store, self.id, id))) {
          const hint = "Use an id that has not been used.";
          throw new GreenroomError("conflict", { message: `The room "${id}" exists already.`, hint });
        }
        for (const personId of new Set([playerId, ...lines.map(({ from }) => from?.id ?? self.id)]))
          if (personId === playerId || personId !== self.id) seat(draft, personId);
        draft.appendCopies(lines);
        draft.writes.push(storyRecords.put(storyKeys.id(self.id, id), story));
      });
      if (lines.length > 0) await deps.learn(id);
      return open(deps, story);
    },
  };
}
