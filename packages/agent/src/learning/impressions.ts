import { audienceKeys, clip, fence, type Room, readerKeys, type Subject, speakersOf } from "@greenroom/core";
import * as z from "zod";
import { fingerprint, personHandle } from "../fingerprint.ts";
import { profileId, readProfile } from "../memory/profile.ts";
import { latest } from "../memory/recall.ts";
import { joinOrigins, type MemoryRecord } from "../memory/records.ts";
import { putRecord } from "../memory/storage.ts";
import type { Ask } from "./ask.ts";
import { isByPerson } from "./batch.ts";
import { idText, phrase } from "./digest-answer.ts";
import type { LearningDeps } from "./options.ts";
import { memoryOrigin } from "./origins.ts";
import { IMPRESSIONS } from "./prompts.ts";
import type { Task } from "./task.ts";

const PEOPLE_AT_ONCE = 3;
const MOST_PEOPLE = 12;
const LEAST_FACTS = 3;
const EPISODES = 5;
/** In a room that never goes quiet, impressions are looked at after this many lines. */
const EVERY_LINES = 200;
/** One that is only behind, and not wrong, stands for this long. */
const FRESH_MS = 6 * 60 * 60_000;
const IMPRESSION_LENGTH = 300;

const answer = z.object({ impressions: z.array(z.object({ who: idText, text: phrase.nullish() })) });

interface Outdated {
  readonly about: Subject;
  readonly evidence: readonly MemoryRecord[];
  readonly fingerprint: string;
}

/** The person with their evidence, if their impression should be written again. */
async function outdated(deps: LearningDeps, room: Room, { id, name }: Subject): Promise<Outdated[]> {
  const reader = readerKeys(deps.self.id, room);
  const { confirmed: facts, impression } = await readProfile(deps, reader, id);
  if (facts.length < LEAST_FACTS || (impression && deps.clock.now() - impression.at < FRESH_MS)) return [];
  // A group's episodes would lend one member the traits of the others.
  const evidence = [...facts, ...(room.person === id ? await latest(deps, reader, "episode", EPISODES) : [])];
  const print = fingerprint(
    evidence
      .map((memory) => memory.id)
      .sort()
      .join(),
  );
  return print === impression?.fingerprint ? [] : [{ about: { id, name }, evidence, fingerprint: print }];
}

/** The last impression is not shown, so that a mistake in it cannot grow. */
const renderPerson = ({ about, evidence }: Outdated) =>
  [
    fence("person", about.name ?? "", { who: personHandle(about.id) }),
    ...evidence.map(({ text }) => fence("memory", text)),
  ].join("\n");

/** Writes an impression of each person who has spoken since its position, and of whom something new is known. */
export const impressionsTask = (deps: LearningDeps): Task<number> => ({
  name: "profile",
  start: 0,
  async next({ room, head, idle }, seen) {
    if (head - seen < (idle ? 1 : EVERY_LINES)) return undefined;
    const characterId = deps.self.id;
    const lines = await deps.lines.list({
      room: room.id,
      audience: room.id,
      after: seen,
      limit: EVERY_LINES,
      newest: true,
    });
    const people = speakersOf(lines.filter((line) => isByPerson(line, characterId))).slice(-MOST_PEOPLE);
    const due = (await Promise.all(people.map((person) => outdated(deps, room, person)))).flat();
    if (due.length === 0) return { position: head };

    const chosen = due.slice(0, PEOPLE_AT_ONCE);
    const origin = joinOrigins(chosen.flatMap(({ evidence }) => evidence.map(memoryOrigin)));
    async function run(ask: Ask) {
      const { impressions } = await ask({
        purpose: "profile",
        system: IMPRESSIONS,
        prompt: chosen.map(renderPerson).join("\n\n"),
        answer,
      });
      return chosen.flatMap(({ about, evidence, fingerprint }) =>
        putRecord({
          ...origin,
          type: "profile",
          characterId,
          roomId: room.id,
          about,
          fingerprint,
          at: deps.clock.now(),
          id: profileId(readerKeys(characterId, room), about.id),
          audience: [audienceKeys.room(characterId, room.id)],
          evidence: evidence.map(({ id }) => id),
          text: clip(
            impressions.find(({ who }) => who === personHandle(about.id))?.text ?? "",
            IMPRESSION_LENGTH,
          ),
        }),
      );
    }
    return {
      position: due.length > chosen.length ? seen : head,
      work: { origin, givenUp: { position: head }, run },
    };
  },
});
