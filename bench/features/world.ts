// What every topic runs on: a character with its optional features, on a SQLite file, behind a server.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  chatCommands,
  createCharacter,
  defineFeature,
  type Model,
  type ModelRequest,
  mood,
  schedules,
  stickers,
  type Turn,
} from "greenroom";
import { createChatHandler, createServer } from "greenroom/server";
import { sqliteStore } from "greenroom/sqlite";
import { callTool, manualClock, raw, reply, type Step, scriptedModel } from "greenroom/testing";

export const times = <Item>(count: number, make: (at: number) => Item) =>
  Array.from({ length: count }, (_, at) => make(at));

const THINGS = "lantern ferry ledger orchard anvil kettle harbour compass saddle quarry violin".split(" ");
const DEEDS = "mended sold painted hid borrowed measured found".split(" ");
export const sentence = (at: number) =>
  `On day ${at} we ${DEEDS[at % 7]} the ${THINGS[at % 11]}, and left it by the ${THINGS[(at % 13) % 11]}.`;

export const ann = { id: "ann", name: "Ann" };
export const hall = { id: "hall", kind: "group" } as const;
export const personAt = (at: number) => ({ id: `p${at}`, name: `Guest ${at}` });

/** A plugin as a user would write it, which stores notes and has a lookup for the last ones. */
const notes = defineFeature({
  name: "notes",
  setup(host) {
    const kept = host.records<string>("notes");
    return {
      api: { add: (id: string, text: string) => kept.in({ room: hall.id }).put(id, text) },
      lookups: {
        notes: {
          description: "The room's last notes.",
          run: async (_query, turn) =>
            (await kept.in(turn).list({ limit: 5 })).map(({ id, value }) => ({ label: id, text: value })),
        },
      },
    };
  },
});

/** A task that was refused or dropped would look fast. */
export async function replied(turn: Turn): Promise<void> {
  const outcome = await turn.outcome;
  if (outcome.status !== "replied") throw new Error(`A turn ended as ${JSON.stringify(outcome)}.`);
}

async function bodyOf(request: Request, handle: (request: Request) => Promise<Response>): Promise<string> {
  const response = await handle(request);
  const body = await response.text();
  const isUnanswered = request.method === "POST" && /"status":"(?:failed|dropped)"|"type":"error"/.test(body);
  if (response.ok && !isUnanswered) return body;
  throw new Error(`${request.url} ended with ${response.status}: ${body.slice(0, 500)}`);
}

export function openWorld({ roleplay = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "greenroom-bench-"));
  const store = sqliteStore(join(folder, "bench.db"));
  const clock = manualClock();
  const upcoming: Step[] = [];
  let count = 0;
  const next = () => ++count;
  function answer({ purpose }: ModelRequest): Step {
    if (purpose === "turn") return upcoming.shift() ?? reply(sentence(next()));
    return raw(JSON.stringify({ facts: [], impressions: [], meanings: [], summary: sentence(next()) }));
  }
  // A scripted model keeps every request, so each call gets a new one.
  const model: Model = { stream: (request) => scriptedModel(answer).stream(request) };
  const mira = createCharacter({
    persona: { name: "Mira", roleplay },
    model,
    store,
    clock,
    owners: [ann.id],
    timeZone: "Europe/Lisbon",
    features: [chatCommands(), schedules(), mood(), stickers(), notes],
    gate: { limits: false },
    background: "manual",
  });
  const server = createServer({ store, characters: [mira], operator: ann, clock });
  const handler = createChatHandler({
    authenticate: () => ({ character: mira, person: ann }),
    limits: { requestsPerMinute: 1e6, messagesPerMinute: 1e6 },
  });

  function request(method: string, path: string, body?: object): Request {
    const isFile = body instanceof Uint8Array;
    return new Request(new URL(path, "http://localhost/api/characters/Mira/"), {
      method,
      headers: {
        authorization: `Bearer ${server.token}`,
        "content-type": isFile ? "text/plain" : "application/json",
      },
      body: isFile ? (body as Uint8Array<ArrayBuffer>) : JSON.stringify(body),
    });
  }

  return {
    mira,
    clock,
    folder,
    /** A number that has not been used, for ids and fresh words. */
    next,
    /** Has the model begin its next turn with this lookup. */
    willLookUp: (name: string, query: string) => upcoming.push(callTool(name, { query })),
    willSay: (text: string) => upcoming.push(reply(text)),
    /** Through `server.fetch`, so with routing, checks and JSON. The `server` suite times the socket. */
    http: (...call: Parameters<typeof request>) => bodyOf(request(...call), server.fetch),
    useChat: (...call: Parameters<typeof request>) => bodyOf(request(...call), handler),
    async close() {
      await server.close();
      await mira.close();
      rmSync(folder, { recursive: true });
    },
  };
}

export type World = ReturnType<typeof openWorld>;

export const INTERFACES = ["library", "http", "command"] as const;
export type Call = () => unknown;

/** One thing that a user does, through each interface that has it. */
export interface Task extends Partial<Record<(typeof INTERFACES)[number], Call>> {
  /** It has to read or write all that there is. Any other should cost the same at both sizes. */
  readonly linear?: true;
  /** Runs before each call, and is not timed. */
  readonly prepare?: Call;
}

export interface Topic {
  /** The smaller size, and what it counts. */
  readonly size: number;
  readonly of: string;
  readonly roleplay?: boolean;
  fill(world: World, size: number): Promise<Record<string, Task>>;
}

export const DAY_MS = 86_400_000;
export const each = async (count: number, step: (at: number) => unknown) => {
  for (let at = 0; at < count; at++) await step(at);
};

/** A message to the character in the hall, which it must answer. */
export const ask = ({ mira, http }: World, text: () => string, prepare?: Call): Task => ({
  prepare,
  library: () => replied(mira.hear({ room: hall, from: ann, text: text() })),
  http: () => http("POST", "rooms/hall/messages", { text: text(), room: { kind: "group" } }),
});
