// The topics whose size is that of something else that is stored or sent.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { readChat } from "greenroom/cards";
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

export const usage: Topic = {
  size: 30,
  of: "days in the ledger, of 100 people each",
  async fill(world, days) {
    const { mira, http, clock } = world;
    const call = { kind: "chat", provider: "api.openai.com", inputTokens: 900, outputTokens: 40 } as const;
    await each(days, async () => {
      clock.skip(DAY_MS);
      for (const { id } of times(100, personAt))
        mira.usage.record({ ...call, model: "gpt-4o-mini", person: id, room: `with-${id}` });
      await mira.usage.report({ person: "nobody" });
    });
    const report = (query: Record<string, string>): Task => ({
      library: () => mira.usage.report(query),
      http: () => http("GET", `usage?${new URLSearchParams(query)}`),
    });
    return {
      "the last week": report({ from: new Date(clock.now() - 6 * DAY_MS).toISOString().slice(0, 10) }),
      "one person's, by day": { ...report({ person: "p7" }), linear: true },
      "all, by person": { ...report({ by: "person" }), linear: true },
      "/usage": ask(world, () => "/usage"),
    };
  },
};

export const rooms: Topic = {
  size: 200,
  of: "rooms",
  async fill({ mira, http, next }, size) {
    const moods = mira.feature("mood");
    await each(size, async (at) => {
      const room = { id: `r${at}`, kind: "direct" } as const;
      await mira.record({ room, from: personAt(at), text: sentence(at) });
      if (at < 20) await mira.rooms.update({ room, needsStaff: true });
      await moods.stir({ room: room.id, emotion: "happy" });
    });
    return {
      "list 100, with details": {
        library: () => mira.rooms.list({ details: true }),
        http: () => http("GET", "rooms?details=true"),
      },
      "list those that need staff": {
        library: () => mira.rooms.list({ needsStaff: true }),
        http: () => http("GET", "rooms?needsStaff=true"),
      },
      "change settings": {
        library: () => mira.rooms.update({ room: "r50", instructions: sentence(next()) }),
        http: () => http("PATCH", "rooms/r50/settings", { instructions: sentence(next()) }),
      },
      "stir a mood": {
        library: () => moods.stir({ room: "r50", emotion: "sad" }),
        http: () => http("POST", "rooms/r50/mood", { emotion: "sad" }),
      },
      "list 100 moods": { http: () => http("GET", "moods") },
    };
  },
};

export const memories: Topic = {
  size: 400,
  of: "facts, all of which match the message",
  async fill(world, size) {
    const { mira, next } = world;
    await mira.rooms.update({ room: hall, paused: false });
    await each(size, (at) =>
      mira.memory.remember({ room: hall, about: personAt(at % 30), text: sentence(at) }),
    );
    return {
      "a reply": ask(world, () => `Mira, ${sentence(next())}`),
      "a reply about someone": ask(world, () => `Mira, ask Guest 7: ${sentence(next())}`),
    };
  },
};

export const schedules: Topic = {
  size: 100,
  of: "schedules",
  async fill(world, size) {
    const { mira, http, clock, next } = world;
    const api = mira.feature("schedules");
    await each(size / 5, (at) => mira.rooms.update({ room: { id: `r${at}`, kind: "group" }, paused: false }));
    await each(size, (at) =>
      api.add({ room: `r${Math.floor(at / 5)}`, text: sentence(at), cron: "0 9 * * *" }),
    );
    const weekly = () => ({ room: "r0", id: "weekly", text: sentence(next()), cron: "30 8 1 6 *" });
    // From here, each day's runs are half an hour late.
    const { at: first } = (await api.list({ limit: 1 }))[0] ?? { at: 0 };
    clock.skip(Number(first) - clock.now() - DAY_MS + 1_800_000);
    return {
      add: { library: () => api.add(weekly()), http: () => http("POST", "schedules", weekly()) },
      "list 100": { library: () => api.list({ limit: 100 }), http: () => http("GET", "schedules?limit=100") },
      "run, with none due": { library: () => mira.runDue() },
      "run, with all due": { linear: true, prepare: () => clock.skip(DAY_MS), library: () => mira.runDue() },
    };
  },
};

export const stickers: Topic = {
  size: 45,
  of: "stickers, where 500 is the most",
  async fill(world, size) {
    const { mira, http, next } = world;
    const api = mira.feature("stickers");
    const picture = () => Buffer.from(`GIF89a${next()}`.padEnd(20_000));
    const add = () => api.add({ bytes: picture(), description: "A waving cat", emotions: ["happy"] });
    await each(size, add);
    return {
      add: { linear: true, library: add, http: () => http("POST", "stickers", picture()) },
      list: { linear: true, library: () => api.list(), http: () => http("GET", "stickers") },
      "a reply with one": ask(
        world,
        () => `Mira, ${sentence(next())}`,
        () => world.willSay(`${sentence(next())}<sticker emotion="happy"/>`),
      ),
    };
  },
};

export const attachments: Topic = {
  size: 1_000,
  of: "sentences in a file sent in chat",
  async fill({ mira, http, next, willLookUp }, size) {
    const bytes = Buffer.from(times(size, sentence).join("\n"));
    let room = "";
    const hear = (text: string, attachments?: { name: string; mediaType: string; bytes: Uint8Array }[]) =>
      replied(mira.hear({ room: { id: room, kind: "direct" }, from: ann, text, attachments }));
    const followUp = {
      library: () => hear(sentence(next())),
      http: () => http("POST", `rooms/${room}/messages`, { text: sentence(next()) }),
    };
    return {
      "send it": {
        linear: true,
        prepare: () => (room = `r${next()}`),
        library: () => hear("Read this.", [{ name: "log.txt", mediaType: "text/plain", bytes }]),
        async http() {
          const { id } = JSON.parse(await http("POST", `rooms/${room}/attachments?name=log.txt`, bytes));
          await http("POST", `rooms/${room}/messages`, { text: "Read this.", attachments: [{ id }] });
        },
      },
      "a reply that searches it": {
        ...followUp,
        linear: true,
        prepare: () => willLookUp("search_attachments", "painted ferry"),
      },
    };
  },
};

export const plugin: Topic = {
  size: 200,
  of: "records of a plugin's",
  async fill(world, size) {
    const { mira, next, willLookUp } = world;
    const { add } = mira.feature<{ add(id: string, text: string): Promise<boolean> }>("notes");
    await mira.rooms.update({ room: hall, paused: false });
    await each(size, (at) => add(`n${at}`, sentence(at)));
    return {
      "store one": { library: () => add(`new${next()}`, sentence(0)) },
      "a reply with its lookup": ask(
        world,
        () => `Mira, ${sentence(next())}`,
        () => willLookUp("notes", "all"),
      ),
    };
  },
};

const CLI = join(import.meta.dirname, "../../dist/cli.js");
const REPORT_CPU = `data:text/javascript,process.on("exit",()=>console.log(JSON.stringify(process.cpuUsage())))`;

async function command(...args: string[]) {
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", REPORT_CPU, CLI, ...args], {
    env: {},
  });
  const { user, system } = JSON.parse(stdout.trim().split("\n").at(-1) as string);
  return { childMs: (user + system) / 1_000 };
}

export const imports: Topic = {
  size: 300,
  of: "messages in a WhatsApp export",
  async fill({ mira, folder, next }, size) {
    const stamp = (at: number) => new Date(Date.UTC(2024, 0, 20) + at * 600_000).toLocaleString("en-GB");
    const text = times(size, (at) => `[${stamp(at)}] ${personAt(at % 9).name}: ${sentence(at)}`).join("\n");
    const path = join(folder, "chat.txt");
    writeFileSync(path, text);
    return {
      readChat: { linear: true, library: () => readChat(text) },
      "read and store": {
        linear: true,
        library: () =>
          Promise.all(readChat(text, { room: { id: `r${next()}`, kind: "group" } }).map(mira.record)),
        command: () => command("import", path, "--room", "hall", "--data", join(folder, `data${next()}`)),
      },
    };
  },
};
