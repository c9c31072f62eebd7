import { type Finding, renderAttributes, speakersOf, type TurnView } from "@greenroom/core";
import type { MemoryDeps } from "./deps.ts";
import { memoryAttributes, personLabel } from "./labels.ts";
import { isSetAside, searchMemories, withConflicts } from "./recall.ts";
import { createProbe, type Probe, TURN_PAGES } from "./vectors.ts";

const INSPECTED_LINES = 8;
const RECALLED_MEMORIES = 8;
const RECALLED_LINES = 4;

const probeFor = (deps: MemoryDeps, query: string, { room, signal }: TurnView) =>
  createProbe(deps, room.id, query, { pages: TURN_PAGES, signal });

/** Lines of the turn's room, with who said each and when. */
async function findLines(
  deps: MemoryDeps,
  { room, history }: TurnView,
  { probe, ...query }: { query: string; limit: number; before?: number; probe: Probe },
): Promise<Finding[]> {
  const people = speakersOf(history);
  const lines = await deps.lines.search({ room: room.id, audience: room.id, similar: probe.lines, ...query });
  return lines.map(({ text, from, at }) => {
    const speaker = from ? (from.id === deps.self.id ? "you" : personLabel(from, people)) : "an event";
    return { text, label: `${speaker}, ${deps.localTime(at)}` };
  });
}

/** What was said in this room before the lines being answered. */
export const inspect = (deps: MemoryDeps, query: string, turn: TurnView): Promise<Finding[]> =>
  findLines(deps, turn, {
    query,
    limit: INSPECTED_LINES,
    before: turn.batch[0]?.seq,
    probe: probeFor(deps, query, turn),
  });

/** Memories, and then this room's lines that have left the prompt. */
export async function recall(deps: MemoryDeps, query: string, turn: TurnView): Promise<Finding[]> {
  const { audience: reader, history } = turn;
  const people = speakersOf(history);
  const probe = probeFor(deps, query, turn);
  const similar = await probe.memories(reader);
  const [found, lines] = await Promise.all([
    searchMemories(deps, { reader, people, query, similar, limit: RECALLED_MEMORIES }),
    findLines(deps, turn, { query, probe, limit: RECALLED_LINES, before: history[0]?.seq }),
  ]);
  const standing = found.filter((memory) => !isSetAside(turn, memory));
  const memories = await withConflicts(deps, standing, { reader, bringRivals: true });
  const labelled = memories.map((memory) => ({
    text: memory.text,
    label: renderAttributes(memoryAttributes(deps, memory, people))
      .replace(/(\w+)="(.*?)"/g, "$1: $2;")
      .trim(),
  }));
  return [...labelled, ...lines];
}
