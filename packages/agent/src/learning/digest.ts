import { clip, fence, saysSomething, type Write } from "@greenroom/core";
import { sceneId } from "../memory/block.ts";
import { aboutAttributes } from "../memory/labels.ts";
import { type ExpressionRecord, joinOrigins, lineOrigin, newId, type Provenance } from "../memory/records.ts";
import { gistKey, keep, readKept } from "../memory/shelf.ts";
import { createProbe, TURN_PAGES } from "../memory/vectors.ts";
import { personHandle } from "../prompt/fingerprint.ts";
import type { Ask } from "./ask.ts";
import { type Backlog, DIGEST, NOTHING_READ, nextRange, pass, reorder, skip } from "./backlog.ts";
import { type Batch, readBatch, renderLines } from "./batch.ts";
import { Changes } from "./changes.ts";
import { type DigestAnswer, digestAnswer } from "./digest-answer.ts";
import {
  evictExpressions,
  learnExpressions,
  poolOf,
  readExpressions,
  selectExpressions,
  situationId,
} from "./expressions.ts";
import { knownId, learnFacts } from "./facts.ts";
import type { LearningSite } from "./options.ts";
import { drawnFrom, memoryOrigin, provenanceOf } from "./origins.ts";
import { digestPrompt } from "./prompts.ts";
import { countSightings } from "./sightings.ts";
import type { Task } from "./task.ts";

/** A full batch takes in a few lines more, so that they do not need a call of their own. */
const SPARE_LINES = 10;
/** Less talk than this shows no way of talking. */
const LEAST_TALK = 120;
const LENGTHS = { summary: 1_000, cue: 60, topic: 200, impression: 300 };

function renderBatch(site: LearningSite, batch: Batch, pool: readonly ExpressionRecord[]): string {
  const { cast, known, shown, heard } = batch;
  const sections = {
    People: cast.map(({ id, name = "" }) => fence("person", name, { who: personHandle(id) })),
    "Known memories": known.map(({ text, about, slot }, index) =>
      fence("memory", text, { id: knownId(index), ...(about && aboutAttributes(about, cast)), slot }),
    ),
    // Shown a style, a model picks the one that it likes and not the one that fits.
    Situations: pool.map(({ situation }, index) => fence("situation", situation, { id: situationId(index) })),
    Messages: [renderLines(site, shown, heard)],
  };
  return Object.entries(sections)
    .flatMap(([name, items]) => (items.length > 0 ? `${name}:\n${items.join("\n")}` : []))
    .join("\n\n");
}

/** A summary may draw on any line that was shown, and is about everyone who took part. */
function summaryProvenance(characterId: string, batch: Batch, text: string): Provenance {
  const provenance = provenanceOf(characterId, batch, { text, from: drawnFrom(batch, text, batch.shown) });
  return { ...provenance, people: [...new Set([...provenance.people, ...batch.cast.map(({ id }) => id)])] };
}

async function learnEpisode(
  { self }: LearningSite,
  batch: Batch,
  { episode }: DigestAnswer,
  changes: Changes,
) {
  if (!episode?.summary) return;
  const text = clip(episode.summary, LENGTHS.summary);
  const cues = episode.cues.map((cue) => clip(cue, LENGTHS.cue));
  const { at, seq, room } = batch;
  changes.put({
    ...summaryProvenance(self.id, batch, [text, ...cues].join("\n")),
    ...{
      id: newId(),
      type: "episode",
      characterId: self.id,
      roomId: room.id,
      gist: gistKey(self.id, "", text),
    },
    ...{ text, cues, at, seq, heldAt: at, strength: 1 },
  });
}

async function setScene(
  site: LearningSite,
  batch: Batch,
  answer: DigestAnswer,
  expressions: string[],
  signal: AbortSignal,
) {
  const { room, reader, seq, at } = batch;
  const characterId = site.self.id;
  const id = sceneId(characterId, room.id);
  // Old lines that are read late say nothing of the present.
  if (((await readKept<"scene">(site, reader, [id]))[0]?.value.seq ?? 0) > seq) return [];
  const impression = clip(answer.impression ?? "", LENGTHS.impression);
  const scene =
    room.kind === "group" && answer.scene
      ? { ...answer.scene, topic: clip(answer.scene.topic, LENGTHS.topic) }
      : undefined;
  const similar = await createProbe(site, room.id, impression, { pages: TURN_PAGES, signal }).memories(
    reader,
  );
  const provenance = summaryProvenance(characterId, batch, `${impression}\n${scene?.topic ?? ""}`);
  return keep({
    ...provenance,
    id,
    type: "scene",
    characterId,
    roomId: room.id,
    at,
    seq,
    scene,
    impression,
    similar,
    expressions,
  });
}

async function digest(site: LearningSite, batch: Batch, ask: Ask, signal: AbortSignal): Promise<Write[]> {
  const expressions = await readExpressions(site, batch);
  const pool = poolOf(site, expressions);
  const isTalk = batch.heard.reduce((length, { text }) => length + text.length, 0) >= LEAST_TALK;
  const sections = {
    scene: batch.room.kind === "group",
    expressions: isTalk && site.expressions !== false,
    jargon: isTalk && site.jargon,
    situations: pool.length > 0,
  };
  const answer = await ask({
    purpose: DIGEST,
    system: digestPrompt(sections),
    prompt: renderBatch(site, batch, pool),
    answer: digestAnswer,
  });

  const changes = new Changes(site);
  const scene = await setScene(
    site,
    batch,
    answer,
    await selectExpressions(site, pool, answer, changes),
    signal,
  );
  await learnFacts(site, batch, answer, changes);
  await learnEpisode(site, batch, answer, changes);
  if (site.expressions) await learnExpressions(site, batch, answer, changes);
  if (site.jargon) await countSightings(site, batch, answer, changes);
  evictExpressions(site, expressions, changes);
  return [...changes.writes(), ...scene];
}

/** Reads each line once, in one call for all that can be learned from it. */
export const digestTask = (site: LearningSite): Task<Backlog> => ({
  name: DIGEST,
  start: NOTHING_READ,
  async next(occasion, backlog) {
    const most = site.batchLines + SPARE_LINES;
    const reordered = reorder(backlog, occasion, most);
    if (reordered) return { position: reordered };
    const range = nextRange(backlog, occasion, site.batchLines);
    if (!range) return undefined;

    const batch = await readBatch(site, occasion.room, range, most);
    const position = pass(backlog, batch.seq);
    if (!batch.heard.some(({ text }) => saysSomething(text))) return { position };
    const origins = [
      ...batch.shown.map((line) => lineOrigin(batch.room.id, line)),
      ...batch.known.map(memoryOrigin),
    ];
    const givenUp = { position: skip(position, [range[0], batch.seq]) };
    return {
      position,
      work: {
        origin: joinOrigins(origins),
        givenUp,
        run: (ask) => digest(site, batch, ask, occasion.signal),
      },
    };
  },
});
