import { clip, newShortId, speakersOf, type Write } from "@greenroom/core";
import { sceneId } from "../memory/block.ts";
import { searchMemories } from "../memory/recall.ts";
import type { Provenance, RefusalRecord } from "../memory/records.ts";
import { restates, spellsOut, touchesOn } from "../memory/refusals.ts";
import { gistKey, putRecord, readRecords } from "../memory/storage.ts";
import { createProbe, TURN_PAGES } from "../memory/vectors.ts";
import type { Batch } from "./batch.ts";
import type { Changes } from "./changes.ts";
import type { DigestAnswer } from "./digest-answer.ts";
import type { LearningDeps } from "./options.ts";
import { drawnFrom, provenanceOf } from "./origins.ts";

const LENGTHS = { summary: 1_000, cue: 60, topic: 200, impression: 300 };
/** So many memories that the talk as a whole calls to mind go to each turn until the next digest. */
const MOST_RECALLED = 3;

/** A summary may draw on any line that was shown, and is about everyone who took part. */
function summaryProvenance(characterId: string, batch: Batch, text: string): Provenance {
  const provenance = provenanceOf(characterId, batch, { text, from: drawnFrom(batch, text, batch.shown) });
  return { ...provenance, people: [...new Set([...provenance.people, ...batch.cast.map(({ id }) => id)])] };
}

/** A loose likeness to something deleted counts only if the lines are older than the deletion, or say it again. */
export function tellsOfDeleted(batch: Batch, { facts, knowledge }: DigestAnswer, text: string): boolean {
  const { refusals, heard, shown, at } = batch;
  const isSaidAgain = (refusal: RefusalRecord) =>
    [{ text }, ...shown].some((each) => spellsOut(refusal, each.text)) ||
    [...facts, ...knowledge].some((proposed) => restates(refusal, proposed.text));
  return refusals.some(
    (refusal) => touchesOn(refusal, text) && ((heard[0]?.at ?? at) <= refusal.at || isSaidAgain(refusal)),
  );
}

export async function learnEpisode(
  { self }: LearningDeps,
  batch: Batch,
  answer: DigestAnswer,
  changes: Changes,
): Promise<void> {
  const { episode } = answer;
  if (!episode?.summary) return;
  const text = clip(episode.summary, LENGTHS.summary);
  const cues = episode.cues.map((cue) => clip(cue, LENGTHS.cue));
  const words = [text, ...cues].join("\n");
  if (tellsOfDeleted(batch, answer, words)) return;
  const { at, room } = batch;
  changes.put({
    ...summaryProvenance(self.id, batch, words),
    id: newShortId(),
    type: "episode",
    characterId: self.id,
    roomId: room.id,
    gist: gistKey(self.id, "", text),
    text,
    cues,
    covers: [batch.after, batch.seq],
    at,
    heldAt: at,
    strength: 1,
  });
}

export async function setScene(
  deps: LearningDeps,
  batch: Batch,
  answer: DigestAnswer,
  { expressions, signal }: { expressions: string[]; signal: AbortSignal },
): Promise<Write[]> {
  const { room, reader, seq, at } = batch;
  const characterId = deps.self.id;
  const id = sceneId(characterId, room.id);
  // Old lines that are read late say nothing of the present.
  if (((await readRecords<"scene">(deps, reader, [id]))[0]?.value.seq ?? 0) > seq) return [];
  const words = `${answer.impression ?? ""}\n${answer.scene?.topic ?? ""}`;
  const isUsable =
    !tellsOfDeleted(batch, answer, words) && summaryProvenance(characterId, batch, words).audience.length > 0;
  const impression = isUsable ? clip(answer.impression ?? "", LENGTHS.impression) : "";
  const scene =
    isUsable && room.kind === "group" && answer.scene
      ? { ...answer.scene, topic: clip(answer.scene.topic, LENGTHS.topic) }
      : undefined;
  const similar = await createProbe(deps, room.id, impression, { pages: TURN_PAGES, signal }).memories(
    reader,
  );
  const search = {
    reader,
    people: speakersOf(batch.shown),
    query: impression,
    similar,
    limit: MOST_RECALLED,
  };
  const recalled = impression ? (await searchMemories(deps, search)).map(({ id }) => id) : [];
  const provenance = summaryProvenance(characterId, batch, `${impression}\n${scene?.topic ?? ""}`);
  return putRecord({
    ...provenance,
    id,
    type: "scene",
    characterId,
    roomId: room.id,
    at,
    seq,
    scene,
    impression,
    recalled,
    expressions,
  });
}
