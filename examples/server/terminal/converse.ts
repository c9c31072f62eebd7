import type { Character, OpenRequest, Outcome, Person, Turn } from "greenroom";
import { askAbout } from "./requests.ts";
import { openScreen, type Screen } from "./screen.ts";

const ROOM = { id: "terminal", kind: "desktop" } as const;
const STILL_OPEN = "A request is open. /requests asks it again.";

async function show(screen: Screen, name: string, turn: Turn): Promise<Outcome> {
  let speaking = false;
  for await (const event of turn) {
    if (event.type === "tool.started") screen.note(`(${event.tool})`);
    if (event.type === "action" && event.event.decision?.query)
      screen.note(`(${event.event.decision.action}: ${event.event.decision.query})`);
    if (event.type !== "text") continue;
    if (!speaking) screen.write(`${name}: `, ["bold", "green"]);
    speaking = true;
    screen.write(event.text);
  }
  screen.endLine();
  const outcome = await turn.outcome;
  if (outcome.status === "failed") {
    const { code, message, hint } = outcome.error;
    screen.note(`error (${code}): ${message}\n${hint}`, "red");
  } else if (outcome.status === "replied") {
    for (const { id, title } of outcome.citations) screen.note(`[${id}] ${title}`);
    for (const { name, size } of outcome.artifacts) screen.note(`(${name}, ${size} bytes)`);
  } else if (outcome.status !== "waiting") screen.note(`(${outcome.status})`);
  return outcome;
}

/** Talks until the input ends. Resolves to false if piped input met a failure, or was cut short. */
export async function converse(character: Character, from: Person): Promise<boolean> {
  let turn: Turn | undefined;
  let leaving = false;
  let failed = false;
  const screen = openScreen(() => {
    // Ctrl-C stops the reply. With no reply to stop, or no person to go on, it also leaves.
    leaving = !turn || !screen.interactive;
    turn?.interrupt().catch(() => {});
    turn = undefined;
    if (leaving) screen.close();
  });
  character.on("reply.committed", ({ room, unprompted, text }) => {
    if (unprompted && room.id === ROOM.id) screen.interject(() => screen.write(`${character.name}: ${text}`));
  });

  async function take(next: Turn): Promise<OpenRequest | undefined> {
    turn = next;
    const outcome = await show(screen, character.name, next);
    turn = undefined;
    failed ||= outcome.status === "failed";
    return outcome.status === "waiting" ? outcome.request : undefined;
  }
  const openRequest = async () => (await character.requests.list({ room: ROOM.id }))[0];

  try {
    if (screen.interactive) screen.note("Ctrl-C stops a reply. Ctrl-D leaves.");
    if (await openRequest()) screen.note(STILL_OPEN);
    for (let request: OpenRequest | undefined; !leaving; ) {
      const reply = request ? await askAbout(screen, request) : { line: await screen.ask("You: ") };
      if ("answer" in reply) {
        request = request && (await take(character.resume(request.id, { ...reply.answer, by: from.id })));
        continue;
      }
      if (request) screen.note(STILL_OPEN);
      const text = reply.line;
      if (text === undefined || text === "/quit") break;
      if (text === "/requests") request = await openRequest();
      else request = text ? await take(character.hear({ room: ROOM, from, text })) : undefined;
    }
  } finally {
    screen.close();
  }
  return screen.interactive || !(failed || leaving);
}
