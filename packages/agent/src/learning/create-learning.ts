import { type Feature, GreenroomError, type Memory } from "@greenroom/core";
import type { Hooks } from "../character/hooks.ts";
import type { Events } from "../events.ts";
import { read } from "../memory/arguments.ts";
import { findRoom, readState } from "../memory/site.ts";
import { noSuchRoom } from "../rooms/room-log.ts";
import { unreadLines } from "./backlog.ts";
import { digestTask } from "./digest.ts";
import { impressionsTask } from "./impressions.ts";
import { defineLearningJob } from "./learning-job.ts";
import { meaningsTask } from "./meanings.ts";
import type { LearningSite } from "./options.ts";
import { Watch } from "./watch.ts";

export interface Learning extends Pick<Memory, "learn"> {
  readonly feature: Feature;
  /** The host's hooks, with learning told of each message that they let through. */
  readonly hooks: Hooks;
}

export const noLearning = (hooks: Hooks): Learning => ({
  feature: { name: "learning" },
  hooks,
  async learn() {
    const hint = "Create the character without `learning: false`.";
    throw new GreenroomError("invalid_options", { message: "Learning is turned off.", hint });
  },
});

export function createLearning(site: LearningSite, hooks: Hooks, events: Pick<Events, "on">): Learning {
  const tasks = [
    digestTask(site),
    ...(site.jargon ? [meaningsTask(site)] : []),
    ...(site.profiles ? [impressionsTask(site)] : []),
  ];
  const job = defineLearningJob(site, tasks, unreadLines);
  const watch = new Watch(site, job);
  events.on("lines.stored", ({ room, lines }) => watch.count(room.id, lines.length));
  return {
    feature: { name: "learning", jobs: [job] },
    hooks: {
      ...hooks,
      async beforeHear(message) {
        const passed = await hooks.beforeHear?.(message);
        if (passed !== false && passed !== null) await watch.expect(message.room.id);
        return passed;
      },
    },
    async learn(target) {
      const { id } = await findRoom(site, read.room(target).room);
      if (!(await readState(site, id))) throw noSuchRoom(id);
      return watch.wish(id);
    },
  };
}
