// The topics whose size is that of a conversation.
import { readStory, writeChat } from "greenroom/cards";
import type { StoryFile } from "greenroom/core";
import * as z from "zod";
import {
  ann,
  ask,
  DAY_MS,
  each,
  hall,
  personAt,
  replied,
  sentence,
  type Task,
  type Topic,
  times,
} from "./world.ts";

export const story: Topic = {
  size: 400,
  of: "lines in a story, where a reply has 500 characters",
  roleplay: true,
  async fill({ mira, http, next, clock }, size) {
    const messages = times(size, (at): StoryFile["messages"][number] => {
      if (at % 2 === 0) return { speaker: "player", name: "Ann", text: sentence(at) };
      const text = times(8, (part) => sentence(8 * at + part)).join(" ");
      return { speaker: "character", name: "Mira", text, takes: [text, sentence(at)] };
    });
    const file = writeChat({ characterName: "Mira", player: ann, messages });
    const room = "tale";
    const tale = await mira.stories.import(readStory(file), { id: room, player: ann.id });
    async function learn() {
      clock.skip(3_600_000);
      await mira.runDue();
    }
    await learn();
    const id = (await mira.history.list({ room, after: 11, limit: 1 }))[0]?.id as string;
    const late = (await mira.history.list({ room, limit: 3 }))[0]?.id as string;
    const early = `rooms/tale/messages/${id}`;
    const edit = () => mira.history.edit({ room, id, text: sentence(next()) });
    let take = 0;
    return {
      reply: {
        library: () => replied(tale.hear(sentence(next()))),
        http: () => http("POST", "rooms/tale/messages", { text: sentence(next()) }),
      },
      regenerate: {
        library: () => replied(mira.regenerate({ room })),
        http: () => http("POST", "rooms/tale/regenerate", {}),
      },
      continue: {
        library: () => replied(mira.continue({ room })),
        http: () => http("POST", "rooms/tale/continue", {}),
      },
      "list takes": {
        library: () => mira.history.takes({ room, id }),
        http: () => http("GET", `${early}/takes`),
      },
      "choose an early take": {
        library: () => mira.history.choose({ room, id, take: ++take % 2 }),
        http: () => http("PUT", `${early}/take`, { take: ++take % 2 }),
      },
      "edit an early line": { library: edit, http: () => http("PATCH", early, { text: sentence(next()) }) },
      "learn after that edit": { prepare: edit, library: learn },
      "set the author's note": {
        library: () => mira.stories.update({ id: room, note: { text: sentence(next()) } }),
        http: () => http("PATCH", "rooms/tale/story", { note: { text: sentence(next()) } }),
      },
      export: {
        linear: true,
        library: async () => writeChat(await mira.stories.export(room)),
        http: () => http("GET", "rooms/tale/story/chat"),
      },
      "branch early": {
        library: () => mira.history.branch({ room, at: id, to: `fork${next()}` }),
        http: () => http("POST", "rooms/tale/branches", { at: id }),
      },
      "branch at the end": {
        linear: true,
        library: () => mira.history.branch({ room, at: late, to: `fork${next()}` }),
        http: () => http("POST", "rooms/tale/branches", { at: late }),
      },
      import: {
        linear: true,
        library: () => mira.stories.import(readStory(file)),
        http: () => http("POST", `rooms/copy${next()}/story/chat`, file),
      },
    };
  },
};

export const group: Topic = {
  size: 500,
  of: "messages in a group, 200 a day",
  async fill(world, size) {
    const { mira, http, next, clock } = world;
    await mira.rooms.update({ room: hall, talkativeness: 0 });
    await each(size, async (at) => {
      clock.skip(DAY_MS / 200);
      const text = at % 10 ? sentence(at) : `Mira, what happened on day ${at}?`;
      await mira.hear({ id: `m${at}`, room: hall, from: personAt(at % 30), text }).outcome;
    });
    const room = hall.id;
    const verdicts = (first: number) =>
      mira.turns.verdicts({ room, ids: times(50, (at) => `m${first + at}`) });
    const schema = z.object({ summary: z.string() });
    return {
      whatIf: {
        library: () => mira.rooms.whatIf({ room, talkativeness: 3 }),
        http: () => http("POST", "rooms/hall/settings/what-if", { talkativeness: 3 }),
      },
      "verdicts of the last 50": {
        library: () => verdicts(size - 50),
        http: () => http("GET", "rooms/hall/verdicts"),
      },
      "verdicts of the first 50": {
        library: () => verdicts(0),
        http: () => http("GET", "rooms/hall/verdicts?after=0"),
      },
      generate: { library: () => mira.generate({ prompt: "Sum up.", schema }) },
      "generate, shown the room": { library: () => mira.generate({ prompt: "Sum up.", schema, room }) },
      say: {
        library: () => mira.say({ room, text: sentence(next()) }),
        http: () => http("POST", "rooms/hall/say", { text: sentence(next()) }),
      },
      ...Object.fromEntries(
        ["/help", "/me", "/unmute"].map((text) => [
          text,
          ask(
            world,
            () => text,
            () => clock.skip(61_000),
          ),
        ]),
      ),
      "a reply with a feeling": ask(
        world,
        () => `Mira, ${sentence(next())}`,
        () => world.willSay(`${sentence(next())} <feel emotion="happy"/>`),
      ),
    };
  },
};

export const clients: Topic = {
  size: 200,
  of: "messages in a chat, which the client sends whole",
  async fill({ mira, http, useChat, next }, size) {
    const role = (at: number) => (at % 2 ? "assistant" : "user");
    const uiMessage = (at: number) => ({
      id: `m${at}`,
      role: role(at),
      parts: [{ type: "text", text: sentence(at) }],
    });
    const shown = times(size, uiMessage);
    const post = (body?: object) => useChat("POST", "/api/chat", { id: "desk", messages: shown, ...body });
    const send = () => shown.push(uiMessage(2 * (size + next()))) && post();
    await useChat("POST", "/api/chat", { id: "desk", messages: shown.slice(0, 1) });
    const [{ id } = hall] = await mira.rooms.list();
    await each(size, (at) =>
      mira.record({
        room: { id, kind: "direct" },
        from: at % 2 ? { id: mira.id, name: "Mira" } : ann,
        text: sentence(at),
      }),
    );

    const sent = times(size, (at) => ({ role: role(at), content: sentence(at) }));
    async function complete() {
      const body = await http("POST", "/v1/chat/completions", { model: "Mira", messages: sent });
      sent.push(JSON.parse(body).choices[0].message);
    }
    return {
      "useChat: reply": { linear: true, http: send },
      "useChat: regenerate": { linear: true, http: () => post({ trigger: "regenerate-message" }) },
      "useChat: edit the last": { linear: true, http: () => post({ messageId: shown.at(-1)?.id }) },
      "useChat: history": { http: () => useChat("GET", "/api/chat/desk/messages") },
      "OpenAI: reply": {
        linear: true,
        prepare: () => sent.push({ role: "user", content: sentence(next()) }),
        http: complete,
      },
      "OpenAI: regenerate": { linear: true, prepare: () => sent.pop(), http: complete },
    };
  },
};

/** A remark with a number in it, and a search for it in other forms of its words. English is there to compare with. */
const LANGUAGES = {
  en: ["We painted the old lanterns by the harbour on day #, did anyone see them?", "painting lantern"],
  de: ["Wir haben am Tag # die alten Laternen am Hafen gestrichen, hat sie jemand gesehen?", "alte Laterne"],
  es: ["El día # pintamos los faroles viejos del puerto, ¿alguien los ha visto?", "farol viejo"],
  fr: ["Le jour # nous avons peint les vieilles lanternes du port, qui les a vues ?", "vieille lanterne"],
  pt: ["No dia # pintámos as lanternas velhas do porto, alguém as viu?", "lanterna velha"],
  ru: ["В день # мы покрасили старые фонари в гавани, кто-нибудь их видел?", "старый фонарь"],
  ja: ["#日目に港の古い提灯を塗りましたが、誰か見ましたか？", "提灯を塗る"],
  ko: ["#일에 항구의 낡은 등불을 칠했는데 누가 봤나요?", "등불이"],
} as const;

export const languages: Topic = {
  size: 30,
  of: "lines in each language, or sentences in its long message",
  async fill({ mira, http, next }, size) {
    const tasks: Record<string, Task> = {};
    for (const [id, [remark, query]] of Object.entries(LANGUAGES)) {
      const room = { id, kind: "group" } as const;
      const said = (at: number) => remark.replace("#", String(at));
      await Promise.all(times(size, (at) => mira.record({ room, from: personAt(at % 9), text: said(at) })));
      if ((await mira.history.search({ room, query })).length === 0)
        throw new Error(`"${query}" finds nothing.`);
      tasks[`${id}: search`] = {
        linear: true,
        library: () => mira.history.search({ room, query }),
        http: () => http("GET", `rooms/${id}/search?${new URLSearchParams({ query })}`),
      };
      tasks[`${id}: the gate`] = {
        library: () => mira.explain({ room, from: ann, text: said(next()) }),
        http: () => http("POST", `rooms/${id}/explain`, { text: said(next()) }),
      };
      const long = () => ({
        room: { ...room, id: `long-${id}` },
        from: ann,
        text: `Mira, ${times(size, () => said(next())).join(" ")}`,
      });
      tasks[`${id}: answer a long message`] = { linear: true, library: () => replied(mira.hear(long())) };
    }
    return tasks;
  },
};
