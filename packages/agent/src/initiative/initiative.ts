import { escapeText, type Feature, type PromptBlock, type Room, type TurnView } from "@greenroom/core";
import type { ReplyFollower } from "../rooms/answering/replies.ts";
import type { InitiativeOptions } from "./options.ts";
import { createPromises, PROMISING } from "./promises.ts";
import { createQuietWatch } from "./quiet.ts";
import { createRoutine, type Routine } from "./routine.ts";
import { type CueKind, cueKindOf, type InitiativeSite } from "./site.ts";

interface Initiative extends Feature, ReplyFollower, Pick<Routine, "sleepFor"> {
  /** Arranges to come back to a room whose message the gate dropped for deep sleep. */
  sleptThrough(room: Room): Promise<void>;
}

const ADVICE: Partial<Record<CueKind, string>> = {
  "follow-up":
    "Follow up only if you left a question open that matters, or have something new to add. Never press or repeat yourself.",
  topic:
    "Speak only if you have something worth their time: a thread to pick up, or news of your own day. Never reproach their silence.",
  waking: "Answer what was said while you slept, if it still needs an answer.",
};

function describeMoment(routine: Routine, { now, batch }: TurnView): string {
  const activity = routine.activityAt(now);
  const advice = batch.map((line) => cueKindOf(line)).map((kind) => kind && ADVICE[kind]);
  const state = routine.isAsleep(now)
    ? "You were asleep, and are groggy."
    : activity && `Your day, right now: ${escapeText(activity)}`;
  return [state, ...advice].filter(Boolean).join("\n");
}

export function createInitiative(
  site: InitiativeSite,
  options: InitiativeOptions,
  onError: (error: unknown) => void,
): Initiative {
  const routine = createRoutine(options, site.localTime);
  const quiet = createQuietWatch({ site, options, routine });
  const promises = createPromises(site, onError);
  const promising: PromptBlock[] = [
    { name: "promising", text: PROMISING },
    { name: "promises", render: promises.render },
  ];
  return {
    name: "initiative",
    blocks: [
      { name: "routine", render: (turn) => describeMoment(routine, turn) },
      ...(options.promises ? promising : []),
    ],
    jobs: [quiet.job, ...(options.promises ? [promises.job] : [])],
    writes: options.promises ? promises.writes : undefined,
    async committed({ room, line, asides }) {
      if (asides.some(({ type }) => type === "promise")) site.jobs().wake();
      await quiet.replied(room, line.at);
    },
    sleepFor: routine.sleepFor,
    sleptThrough: quiet.sleptThrough,
  };
}
