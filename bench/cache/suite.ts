import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createCharacter, type Model, type ModelRequest, memoryStore } from "greenroom";
import { type AiSdkLanguageModel, aiSdkModel } from "greenroom/ai-sdk";
import { openaiModel } from "greenroom/openai";
import { manualClock, reply, scriptedModel } from "greenroom/testing";
import { installPeer } from "../install-peer.ts";
import { ANTHROPIC, AUTOMATIC, OPENAI_BREAKPOINTS, type Rules } from "./billing.ts";
import { BARE, CARD, chat, type RoomKind, TURNS } from "./chat.ts";
import { reportRepeats } from "./repeats.ts";
import { createService, type Service } from "./service.ts";

type Connection = { baseURL: string; apiKey: string; fetch: Service["fetch"] };
type Provider = (connection: Connection) => (model: string) => AiSdkLanguageModel;

interface Packages extends Record<"createAnthropic" | "createOpenAI" | "createOpenRouter", Provider> {
  streamText(options: object): { text: PromiseLike<string> };
}

interface Target {
  readonly rules: Rules;
  readonly model: string;
  readonly provider: Exclude<keyof Packages, "streamText">;
  /** Greenroom uses `openaiModel` with this API, or else the provider's package. */
  readonly api?: "chat" | "responses";
}

const CLAUDE_THERE = {
  rules: ANTHROPIC,
  model: "anthropic/claude-sonnet-5.5",
  provider: "createOpenRouter",
} as const;
const GPT = { rules: OPENAI_BREAKPOINTS, model: "gpt-5.6-terra", provider: "createOpenAI" } as const;

const TARGETS: Record<string, Target> = {
  "Anthropic, aiSdkModel": { rules: ANTHROPIC, model: "claude-sonnet-5-5", provider: "createAnthropic" },
  "OpenRouter, aiSdkModel": CLAUDE_THERE,
  "OpenRouter, openaiModel": { ...CLAUDE_THERE, api: "chat" },
  "GPT-5.6, aiSdkModel": GPT,
  "GPT-5.6, openaiModel": { ...GPT, api: "responses" },
  "automatic, openaiModel": {
    rules: AUTOMATIC,
    model: "gpt-5.4",
    provider: "createOpenAI",
    api: "responses",
  },
};

interface Scene {
  readonly kind: RoomKind;
  readonly persona: typeof BARE;
}

function connect({ rules }: Target) {
  const clock = manualClock();
  const service = createService(rules, () => clock.now());
  return {
    clock,
    service,
    connection: { baseURL: "http://127.0.0.1:9/v1", apiKey: "none", fetch: service.fetch },
  };
}

/** A digest with an episode, and a fact from each of two messages, so that later turns have memories to show. */
function digestOf(prompt: string): object {
  const lines = [...prompt.matchAll(/<message id="(\d+)"[^>]* who="([^"]+)"[^>]*>(?:Mira, )?([^<?]+)/g)];
  const facts = lines
    .slice(0, 2)
    .map(([, id, who, text]) => ({ who, text, kind: "preference", lines: [id] }));
  const summary = lines
    .slice(-3)
    .map(([, , , text]) => text)
    .join(". ");
  return { facts, episode: { summary, cues: [] }, impression: "shop hours and a teapot" };
}

/** What a model would write. On a turn that is `words`, in the form that the request asks for. */
async function answerTo(request: ModelRequest, words: string): Promise<string> {
  const prompt = request.messages.at(-1)?.content ?? "";
  if (request.purpose === "digest") return JSON.stringify(digestOf(prompt));
  if (request.purpose === "profile") {
    const people = new Set([...prompt.matchAll(/ who="([^"]+)"/g)].map(([, who]) => who));
    return JSON.stringify({
      impressions: [...people].map((who) => ({ who, text: "Likes a plain answer." })),
    });
  }
  let text = "";
  for await (const part of scriptedModel([reply(words)]).stream(request))
    if (part.type === "text") text += part.text;
  return text;
}

async function withGreenroom(
  target: Target,
  { kind, persona }: Scene,
  packages: Packages,
  learning: boolean,
) {
  const { clock, service, connection } = connect(target);
  const { model: name, api, provider } = target;
  const adapter = api
    ? openaiModel({ ...connection, model: name, api })
    : aiSdkModel(packages[provider](connection)(name));
  let words = "";
  let calls = 0;
  const model: Model = {
    async *stream(request) {
      service.says = await answerTo(request, words);
      calls++;
      yield* adapter.stream(request);
    },
  };
  const mira = createCharacter({
    persona,
    model,
    clock,
    store: memoryStore(),
    learning,
    gate: { limits: false },
    background: "manual",
  });
  const room = { id: "room", kind };
  for (const { afterMs, aside, asked, answer } of chat(kind)) {
    clock.skip(afterMs);
    await mira.runDue();
    words = answer;
    if (aside) await mira.record({ room, ...aside });
    const outcome = await mira.hear({ room, ...asked }).outcome;
    if (outcome.status !== "replied") throw new Error(`A turn ended as ${JSON.stringify(outcome)}.`);
  }
  const memories = await mira.memory.search({ room, query: "teapot" });
  await mira.close();
  if (learning && memories.length === 0)
    throw new Error("Nothing was learned, so the chat ran without memory.");
  if (calls !== service.bills.length) throw new Error("A request was refused or sent twice.");
  return service.bills;
}

/** How the AI SDK's providers for Claude are told to cache a request up to this message. The others ignore it. */
const CACHED = { providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } } };

/** `streamText` with the persona and the whole chat so far, marked for the cache. It learns nothing. */
async function withAiSdk(target: Target, { kind, persona }: Scene, packages: Packages) {
  const { clock, service, connection } = connect(target);
  const model = packages[target.provider](connection)(target.model);
  const instructions = {
    role: "system",
    content: `You are ${persona.name}. ${persona.description}`,
    ...CACHED,
  };
  const messages: object[] = [];
  for (const { afterMs, aside, asked, answer } of chat(kind)) {
    clock.skip(afterMs);
    for (const { from, text } of aside ? [aside, asked] : [asked]) {
      messages.push({ role: "user", content: kind === "group" ? `${from.name}: ${text}` : text });
    }
    service.says = answer;
    const marked = messages.with(-1, { ...messages.at(-1), ...CACHED });
    const content = await packages.streamText({ model, instructions, messages: marked }).text;
    if (content !== answer) throw new Error(`The AI SDK answered "${content}".`);
    messages.push({ role: "assistant", content });
  }
  return service.bills;
}

const total = (bills: Service["bills"], field: "input" | "read" | "cost") =>
  bills.reduce((sum, bill) => sum + bill[field], 0);

const row = (bills: Service["bills"]) => ({
  calls: bills.length,
  input: Math.round(total(bills, "input") / TURNS),
  "from cache": `${((100 * total(bills, "read")) / total(bills, "input")).toFixed(1)}%`,
  cost: Math.round(total(bills, "cost") / TURNS),
});

const SCENES: Record<string, Scene> = {
  "direct, a persona of 1,000 tokens": { kind: "direct", persona: CARD },
  "direct, a persona of one line": { kind: "direct", persona: BARE },
  "group, a persona of one line": { kind: "group", persona: BARE },
};

/** What a long chat costs at stand-ins that bill by each provider's cache rules, through the real packages. */
export async function run(): Promise<void> {
  await reportRepeats();
  const packages: Packages = await import(
    pathToFileURL(join(installPeer("cache/packages"), "index.mjs")).href
  );
  for (const [title, scene] of Object.entries(SCENES)) {
    const rows: Record<string, unknown> = {};
    for (const [name, target] of Object.entries(TARGETS)) {
      rows[name] = row(await withGreenroom(target, scene, packages, true));
      rows[`${name}, not learning`] = row(await withGreenroom(target, scene, packages, false));
      rows[`AI SDK, ${target.model}`] ??= row(await withAiSdk(target, scene, packages));
    }
    console.log(`\ncache: ${TURNS} turns, ${title}`);
    console.log("Input and cost are for a turn, learning included. Cost is in tokens of uncached input.");
    console.table(rows);
  }
}
