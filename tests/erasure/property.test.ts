import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { createServer } from "greenroom/server";
import { sqliteStore } from "greenroom/sqlite";
import { decide, reply } from "greenroom/testing";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/filled-store.ts";
import { DAY, learner, promptOf, tagsOf } from "../support/memory-rig.ts";

const NAMES = ["Alex", "Alex", "Will", "The", "Bill", "小明"];
const GROUPS = [
  { id: "lobby", kind: "group" },
  { id: "hall", kind: "group", space: "club" },
  { id: "porch", kind: "group", space: "club" },
];
/** All who speak in a room say their secrets in the same words. The last is for their own chats. */
const VERBS = ["keep", "collect", "paint", "fear"];
/** Everyday words, some of them names, that the host, the people and the character all use. */
const NOTICE = "Refunds will be paid on the bill.";
const NOTES = [NOTICE, "The shop will keep what Alex and Will collect.", "小明 and Bill paint the door."];
const PEOPLE = 4;

const secretsIn = (text) => [...new Set(text.match(/secret\d+z/g))].sort();

/** A shop on a real SQLite file behind a real server, with the test's own record of whose each secret is. */
async function openWorld(names) {
  const folder = scratchFolder();
  const store = sqliteStore(join(folder, "mira.db"));
  function digest(request) {
    const lines = tagsOf(request, "message").filter(({ id }) => id);
    const cite = ({ id, who, text }) => ({
      who,
      text: text.replace(/^I /, ""),
      lines: [id],
      kind: "identity",
    });
    return {
      facts: lines.filter(({ text }) => text.startsWith("I ")).map(cite),
      knowledge: lines.filter(({ text }) => text === NOTICE).map(cite),
      episode: { summary: `Talk of ${secretsIn(lines.map(({ text }) => text).join()).join(" ")}` },
    };
  }
  const rig = learner({ digest }, { store, window: { messages: 8 } });
  const server = createServer({ store, characters: [rig.mira] });
  const { url } = await server.listen({ port: 0 });
  const people = [];
  for (const name of names) {
    const { id, token } = await server.clients.create({ name, rooms: GROUPS.map((room) => room.id) });
    const chat = { id: `web:${encodeURIComponent(id)}/main`, kind: "direct" };
    people.push({ id, from: { id, name }, token, rooms: [...GROUPS, chat], chat });
    await rig.say(chat, { id, name }, "hello");
  }
  for (const room of GROUPS) await rig.say(room, { id: "host", name: "Host" }, NOTICE);
  for (const text of NOTES) await rig.mira.memory.remember({ text });

  const rooms = [...GROUPS, ...people.map(({ chat }) => chat)];
  return {
    ...rig,
    people,
    rooms,
    server,
    /** By word: the people whom it goes with, the message that it came in, and how the character would tell it. */
    secrets: new Map(),
    /** For each reply, the id of the person whom it answers. */
    answered: new Map(),
    async http({ token }, method, path, body) {
      const headers = { authorization: `Bearer ${token}` };
      const response = await fetch(`${url}/api/characters/Mira${path}`, { method, headers, body });
      expect(response.ok, await response.text()).toBe(true);
    },
    onDisk() {
      const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((file) =>
        file.isFile(),
      );
      return secretsIn(files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1")).join());
    },
    async contents() {
      const inRooms = async (read) =>
        (
          await Promise.all(rooms.map(async (room) => (await read(room)).map((item) => ({ ...item, room }))))
        ).flat();
      const memories = await rig.mira.memory.list({ limit: 1_000 });
      return {
        lines: await inRooms((room) => rig.mira.history.list({ room, limit: 1_000 })),
        files: await inRooms((room) => rig.mira.files(room).list()),
        memories: memories.map(({ retention: _, ...memory }) => memory),
      };
    },
  };
}

/** Ids outlive an erasure, so this one does not hold the word. */
const idOf = (word) => `m${word.slice(6)}`;
const pathOf = (room) => `/rooms/${room.kind === "group" ? room.id : "main"}`;

/** Things that happen before the erasure. `word` is a secret that nothing else has. */
const EVENTS = {
  async tell({ say, secrets }, { person, room, word, verb }) {
    await say(room, person.from, `I ${verb} a ${word}`, { id: idOf(word) });
    secrets.set(word, { owners: [person], room, person, told: `${person.from.name} ${verb}s a ${word}.` });
  },
  async gossip({ mira, say, secrets }, { person, other, pick, word }) {
    const [room, text] = [GROUPS[pick % GROUPS.length], `hid${word.slice(6)} a ${word}`];
    await say(room, person.from, `${other.from.name} ${text}`, { id: idOf(word) });
    await mira.memory.remember({ room, messageId: idOf(word), from: person.from, about: other.from, text });
    secrets.set(word, { owners: [person, other], room, person, told: `${other.from.name} ${text}.` });
  },
  async hostFact({ mira, secrets }, { person, room, pick, word }) {
    const text = `won${word.slice(6)} a ${word}`;
    await mira.memory.remember({
      about: person.from,
      text,
      ...[{ room }, {}, { scope: "character" }][pick % 3],
    });
    secrets.set(word, { owners: [person], told: `${person.from.name} ${text}.` });
  },
  async upload({ http, secrets }, { person, room, word }) {
    await http(person, "POST", `${pathOf(room)}/attachments?name=${word}`, word);
    secrets.set(word, { owners: [person] });
  },
  /** The character looks things up, and then tells one of the secrets that its prompt holds, or none. */
  async ask({ mira, answers, secrets, answered }, { person, room, pick }) {
    const steps = [decide({ action: "recall", query: VERBS.join(" ") })];
    answers.turn = (request) => {
      const known = secretsIn(promptOf(request)).map((word) => secrets.get(word).told);
      // A name such as The is no name at the start of a sentence.
      const told = known.length > 0 && pick % 5 > 0 ? `So, ${known[pick % known.length]}` : NOTICE;
      return steps.shift() ?? reply(told);
    };
    const message = { room, from: person.from, text: "any news?" };
    const { messageId } = await mira.hear(message, { respond: "always" }).outcome;
    answered.set(messageId, person.id);
  },
  notice: ({ say }, { person, room }) => say(room, person.from, NOTICE),
  chatter: ({ mira }, { room, person }) => {
    const from = room.kind === "group" ? { id: "host", name: "Host" } : person.from;
    return Promise.all(Array.from({ length: 230 }, () => mira.record({ room, from, text: "haha" })));
  },
  learn: ({ quiet }) => quiet(DAY),
};

const personPath = ({ id }) => `/people/${encodeURIComponent(id)}`;
const FORGETTINGS = {
  forget: ({ mira }, { id }) => mira.memory.forget({ person: id }),
  "forget later": ({ mira, quiet }, { id }) =>
    mira.memory.forget({ person: id, delayMs: 1 }).then(() => quiet(1)),
  "remove a person": ({ mira }, { id }) => mira.history.remove({ person: id }),
  "DELETE oneself": ({ http }, person) => http(person, "DELETE", personPath(person)),
  "DELETE as the operator": ({ http, server }, person) => http(server, "DELETE", personPath(person)),
};
const REMOVALS = {
  "remove a message": ({ mira }, { room }, id) => mira.history.remove({ room, id }),
  retract: ({ mira }, { room, person }, messageId) =>
    mira.hear({ type: "retraction", room, from: person.from, messageId }).outcome,
  "DELETE a message": ({ http }, { room, person }, id) =>
    http(person, "DELETE", `${pathOf(room)}/messages/${id}`),
};
const REWINDS = {
  rewind: ({ mira }, room, to) => mira.history.rewind({ room, to }),
  "DELETE a history": ({ http, server }, room, to) =>
    http(server, "DELETE", `/rooms/${room.id}/messages${to ? `?to=${to}` : ""}`),
};
const PARTLY = ", back to a message";
const WAYS = [
  ...Object.keys({ ...FORGETTINGS, ...REMOVALS, ...REWINDS }),
  ...Object.keys(REWINDS).map((way) => way + PARTLY),
];

/** Erases a person, a message or a room's history, and gives the rule for what may go, written without the product's own. */
async function erase(world, way, pick) {
  const all = [...world.secrets];
  if (way in REMOVALS) {
    const said = all.filter(([, { room }]) => room);
    const [word, secret] = said[pick % said.length];
    await REMOVALS[way](world, secret, idOf(word));
    return { words: [word], isTheirs: () => false };
  }
  const rewind = REWINDS[way.replace(PARTLY, "")];
  if (rewind) {
    // Of a space, so that another room may have repeated it.
    const room = GROUPS[1];
    const lines = await world.mira.history.list({ room, limit: 1_000 });
    const stops = lines.filter(({ text }) => text !== "haha");
    const to = way.endsWith(PARTLY) ? stops[pick % Math.ceil(stops.length / 2)] : undefined;
    const gone = new Set(lines.filter(({ seq }) => seq > (to?.seq ?? 0)).map(({ id }) => id));
    await rewind(world, room, to?.id);
    return {
      words: all.flatMap(([word]) => (gone.has(idOf(word)) ? word : [])),
      isTheirs: ({ id, seq, sources }) =>
        seq ? gone.has(id) : sources?.some(({ messageId }) => gone.has(messageId)),
    };
  }
  const person = all[pick % all.length][1].owners.at(-1);
  await FORGETTINGS[way](world, person);
  return {
    words: all.flatMap(([word, { owners }]) => (owners.includes(person) ? word : [])),
    isTheirs: ({ id, from, room, roomId = room?.id }) =>
      from?.id === person.id || roomId === person.chat.id || world.answered.get(id) === person.id,
  };
}

const event = fc.record({
  kind: fc.constantFrom(...Object.keys(EVENTS), "tell", "tell", "ask", "ask", "ask", "ask"),
  who: fc.nat(PEOPLE - 1),
  where: fc.constantFrom(0, 0, 1, 1, 2, 3),
  pick: fc.nat(59),
});
const story = fc.record({
  names: fc.shuffledSubarray(NAMES, { minLength: PEOPLE, maxLength: PEOPLE }),
  events: fc.array(event, { minLength: 40, maxLength: 40 }),
  pick: fc.nat(999),
});

test.each(WAYS.map((way, index) => [way, index + 1]))(
  "%s: the data is in no prompt and no byte, and all the rest is unchanged",
  async (way, seed) => {
    const reached = { repeatsGone: 0, repliesKept: 0 };
    const property = fc.asyncProperty(story, async ({ names, events, pick }) => {
      const world = await openWorld(names);
      const { people, mira, model } = world;
      for (const [index, { kind, who, where, pick }] of [
        { kind: "tell", who: 0, where: 0 },
        ...events,
      ].entries()) {
        const [person, other] = [people[who], people[(who + 1) % PEOPLE]];
        const word = `secret${index}z`;
        await EVENTS[kind](world, {
          person,
          other,
          room: person.rooms[where],
          verb: VERBS[where],
          pick,
          word,
        });
      }
      const before = await world.contents();
      expect(world.onDisk()).toEqual([...world.secrets.keys()].sort());

      const { words, isTheirs } = await erase(world, way, pick);
      const tells = (item) => secretsIn(item.text ?? item.name).some((word) => words.includes(word));
      const stays = (item) => !tells(item) && !isTheirs(item);
      const after = await world.contents();
      expect(after.lines).toEqual(before.lines.filter(stays));
      expect(after.files).toEqual(before.files.filter(stays));
      // An episode sums up many lines, so it goes with any of them.
      const gone = before.lines.filter((line) => !stays(line));
      const restsOnGone = ({ sources }) =>
        sources.some(({ messageId }) => gone.some(({ id }) => id === messageId));
      const memories = before.memories.filter(
        (each) => stays(each) && !(each.type === "episode" && restsOnGone(each)),
      );
      expect(after.memories).toEqual(expect.arrayContaining(memories));
      expect(after.memories.filter((each) => !stays(each))).toEqual([]);

      // The bytes of a retraction or a rewind go with the next purge, and every other erasure's before it resolves.
      model.requests.length = 0;
      if (!(way in FORGETTINGS) && way !== "remove a message") await world.quiet();
      expect(world.onDisk()).toEqual(
        [...world.secrets.keys()].filter((word) => !words.includes(word)).sort(),
      );
      for (const person of people)
        for (const room of person === people[0] ? person.rooms : [person.chat])
          await EVENTS.ask(world, { person, room, pick });
      await world.quiet(DAY);
      expect(secretsIn(model.requests.map(promptOf).join()).filter((word) => words.includes(word))).toEqual(
        [],
      );

      const replies = before.lines.filter((line) => line.from.id === mira.id && !isTheirs(line));
      reached.repeatsGone += replies.filter(tells).length;
      reached.repliesKept += replies.filter(stays).length;
      await world.server.close();
      await mira.close();
    });
    await fc.assert(property, { seed, numRuns: 3, endOnFailure: true });
    expect(Math.min(...Object.values(reached))).toBeGreaterThan(0);
  },
  120_000,
);
