import { type CharacterOptions, createCharacter, type ModelRequest, memoryStore } from "greenroom";
import { manualClock, reply, scriptedModel } from "greenroom/testing";

const TURNS = 200;
const PEOPLE = ["Ann", "Bob", "Chen"].map((name) => ({ id: name.toLowerCase(), name }));
const WORDS =
  "the shop opens late on market days so come by after lunch and we can look for that teapot together".split(
    " ",
  );

/** Chat-sized text: between `least` and three times as many words, different every time. */
const sentence = (seed: number, least: number) =>
  Array.from(
    { length: least + ((seed * 7) % (2 * least + 1)) },
    (_, i) => WORDS[(seed * 5 + i * 3) % WORDS.length],
  ).join(" ");

const serialise = ({ tools, messages }: ModelRequest) =>
  Buffer.from(
    JSON.stringify(tools ?? []) + messages.map(({ role, content }) => `\n${role}: ${content}`).join(""),
  );

function sharedPrefix(a: Buffer, b: Buffer): number {
  const differs = a.findIndex((byte, position) => byte !== b[position]);
  return differs < 0 ? a.length : differs;
}

async function chat(kind: "direct" | "group", protocol: CharacterOptions["protocol"]) {
  const clock = manualClock();
  let turn = 0;
  const model = scriptedModel(() => reply(`${sentence(turn, 10)}.`));
  const persona = { name: "Mira", description: "A dry-witted shopkeeper." };
  const mira = createCharacter({
    persona,
    model,
    protocol,
    clock,
    store: memoryStore(),
    gate: { limits: false },
    learning: false,
  });
  const room = { id: "room", kind };
  for (; turn < TURNS; turn++) {
    clock.skip(40_000);
    const [from, other] = kind === "group" ? [PEOPLE[turn % 3], PEOPLE[(turn + 1) % 3]] : [PEOPLE[0]];
    if (other && turn % 2 === 0) await mira.record({ room, from: other, text: sentence(turn + 1, 5) });
    if (from) await mira.hear({ room, from, text: `Mira, ${sentence(turn + 2, 5)}?` }).outcome;
  }
  await mira.close();

  // The planner and the replyer have a prefix each.
  const previous = new Map<string | undefined, Buffer>();
  let sent = 0;
  let repeated = 0;
  for (const request of model.requests) {
    const bytes = serialise(request);
    sent += bytes.length;
    repeated += sharedPrefix(bytes, previous.get(request.turn?.stage) ?? Buffer.alloc(0));
    previous.set(request.turn?.stage, bytes);
  }
  return {
    "repeated share": `${((100 * repeated) / sent).toFixed(1)}%`,
    "bytes a turn": Math.round(sent / TURNS),
    "uncached bytes a turn": Math.round((sent - repeated) / TURNS),
  };
}

/** How much of each request repeats the one before it, byte for byte: what a provider's cache can serve. */
export async function run(): Promise<void> {
  const rows: Record<string, unknown> = {};
  for (const protocol of ["tags", "tools", "plain"] as const) {
    for (const kind of ["direct", "group"] as const)
      rows[`${protocol}, ${kind}`] = await chat(kind, protocol);
  }
  console.log(`\ncache: a chat of ${TURNS} turns, trims included`);
  console.table(rows);
}
