import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { type Character, createCharacter, type Store } from "greenroom";
import type { ChatMessage } from "greenroom/cards";
import { clip, estimateTokens, GreenroomError, LIMITS } from "greenroom/core";
import { readMembers } from "../cast/members.ts";
import { openProject, type ProjectFlags, withProjectFlags } from "../open-project.ts";
import { rehearsalModel } from "../rehearsal/model.ts";
import { findSelf } from "../replay/judge.ts";
import { type LogFlags, readLog, withLogFlags } from "../replay/read-log.ts";
import { printable } from "../terminal/printable.ts";
import { progressBar } from "../terminal/progress-bar.ts";
import { openWorkspace, wireCharacter } from "../wiring.ts";

interface Flags extends LogFlags, ProjectFlags {
  readonly room: string;
  readonly character?: string;
  readonly as?: string;
  readonly prefix: string;
  readonly learn?: boolean;
  readonly preview?: boolean;
}

const LINES_PER_CALL = 40;
/** What a call that learns is sent besides the messages' words: its instructions, and each line's speaker and time. */
const TOKENS_PER_CALL = 1_300;
const POLL_MS = 250;
/** Messages that are recorded together keep their order, and share a commit. */
const RECORDED_AT_ONCE = 200;

const count = (number: number) => number.toLocaleString("en");

async function findMember(store: Store, wanted: string | undefined) {
  const members = (await readMembers(store)).flatMap(({ id, persona }) => (persona ? { id, persona } : []));
  const [member, other] = members.filter(({ id }) => wanted === undefined || id === wanted);
  if (member && !other) return member;
  throw new GreenroomError("not_found", {
    message:
      wanted === undefined
        ? "Say which character is to have this past."
        : `There is no character "${wanted}".`,
    hint: `Give --character one of: ${members.map(({ id }) => id).join(", ")}.`,
  });
}

/** The prefix keeps a name in the file from being taken for the character's id, or an owner's. */
function toRecord(entries: readonly ChatMessage[], characterId: string, { room, as, prefix }: Flags) {
  if (entries.some((entry) => entry.room.id !== entries[0]?.room.id))
    throw new GreenroomError("invalid_input", {
      message: "The file holds several chats, and one room would let each hear the others.",
      hint: "Export one chat at a time.",
    });
  const self = as === undefined ? undefined : findSelf(entries, as).id;
  const idOf = (id: string) => (id === self ? characterId : clip(prefix + id, LIMITS.idLength));
  return entries
    .filter(({ text }) => text)
    .map(({ from, text, mentions, takes: _takes, take: _take, ...message }) => ({
      ...message,
      room: { id: room, kind: "group" } as const,
      from: { ...from, id: idOf(from.id), name: clip(from.name, LIMITS.idLength) },
      text: clip(text, LIMITS.messageLength),
      mentions: mentions?.map(idOf),
    }));
}

function describeCost(messages: readonly { text: string }[]): string {
  const calls = Math.ceil(messages.length / LINES_PER_CALL);
  const tokens = messages.reduce((sum, { text }) => sum + estimateTokens(text), calls * TOKENS_PER_CALL);
  return `Learning from all ${count(messages.length)} takes about ${count(calls)} model call(s) and ${count(Number(tokens.toPrecision(2)))} input tokens, and a few more for people's profiles and the group's jargon. What has been learned is not paid for again.`;
}

/** Resolves to how many were new. */
async function record(character: Character, messages: readonly ChatMessage[], room: string): Promise<number> {
  const lastSeq = async () => (await character.history.list({ room, limit: 1 }))[0]?.seq ?? 0;
  const before = await lastSeq();
  for (let done = 0; done < messages.length; done += RECORDED_AT_ONCE) {
    progressBar.show(done, messages.length, "messages");
    await Promise.all(messages.slice(done, done + RECORDED_AT_ONCE).map((each) => character.record(each)));
  }
  return (await lastSeq()) - before;
}

async function learn(character: Character, room: string, lines: number): Promise<void> {
  const spent = async () => (await character.usage.report({ room })).total;
  const [before, failedBefore] = [await spent(), await character.memory.failures({ limit: 1 })];
  const expected = Math.ceil(lines / LINES_PER_CALL);
  let job = await character.memory.learn({ room });
  while (job.status === "running" || (job.status === "queued" && job.dueAt <= Date.now())) {
    progressBar.show(Math.min(expected, (await spent()).calls - before.calls), expected, "model calls");
    await sleep(POLL_MS);
    job = (await character.jobs.get(job.id)) ?? { ...job, status: "cancelled" };
  }
  progressBar.clear();
  const { calls, inputTokens, cost = 0 } = await spent();
  const price = cost > (before.cost ?? 0) ? `, for $${(cost - (before.cost ?? 0)).toFixed(2)}` : "";
  console.log(
    `Learning made ${count(calls - before.calls)} model call(s) with ${count(inputTokens - before.inputTokens)} input tokens${price}.`,
  );

  const [failed] = await character.memory.failures({ limit: 1 });
  const error =
    job.error ?? (JSON.stringify(failed) === JSON.stringify(failedBefore[0]) ? undefined : failed?.error);
  if (job.status === "completed" && !error) return;
  process.exitCode = 1;
  const cause = error?.message ?? "It waits for a failing model, a spending limit, or a pause in the room.";
  console.error(
    printable(`Learning may not be complete. ${cause} Run this again later to have the rest read.`),
  );
}

/** Only a character that is to learn gets a model, and does work in the background. */
async function openCharacter(flags: Flags): Promise<Character> {
  const { store, config, others, ...project } = await openProject(flags);
  const member = await findMember(store, flags.character);
  if (!flags.learn)
    return createCharacter({ ...member, store, model: rehearsalModel(), background: "manual" });
  const model = project.model();
  if (model) return wireCharacter(openWorkspace(store, flags.data, config, others), { ...member, model });
  throw new GreenroomError("invalid_options", {
    message: "Learning needs a language model.",
    hint: "Set GREENROOM_MODEL, connect a model in the console, or leave --learn out.",
  });
}

async function importChat(path: string, flags: Flags): Promise<void> {
  const { entries } = await readLog(path, flags);
  const people = new Set(entries.map(({ from }) => from.id)).size;
  const [first, last] = [entries[0], entries.at(-1)].map((entry) => entry?.at?.toDateString());
  const cut = entries.filter(({ text }) => text.length > LIMITS.messageLength).length;
  const spoken = toRecord(entries, "", flags);
  console.log(
    `Read ${count(spoken.length)} messages of ${count(people)} people${first && last ? `, from ${first} to ${last}` : ""}.`,
  );
  if (cut > 0) console.error(`${cut} of them are cut to ${count(LIMITS.messageLength)} characters.`);
  console.log(describeCost(spoken));
  if (flags.preview) return;

  const character = await openCharacter(flags);
  try {
    const added = await record(character, toRecord(entries, character.id, flags), flags.room);
    progressBar.clear();
    console.log(
      printable(
        `Added ${count(added)} to the room "${flags.room}" of ${character.id}; ${count(Math.max(0, spoken.length - added))} were there already.`,
      ),
    );
    if (flags.learn) await learn(character, flags.room, spoken.length);
    else console.log("No model was called. To have them learned, run this again with --learn.");
  } finally {
    progressBar.clear();
    await character.close();
  }
}

export function define(command: Command): void {
  withLogFlags(withProjectFlags(command))
    .requiredOption("--room <id>", "the group's room, such as telegram:-1001234; what is learned stays there")
    .option("--character <id>", "whose past it is, if there are several")
    .option("--as <name>", "the participant whose messages are the character's own")
    .option(
      "--prefix <text>",
      "put before people's ids; their channel's, such as qq:, makes them the same people",
      "imported:",
    )
    .option("--learn", "also have the model learn from it")
    .option("--preview", "say what it holds and what learning would cost, and store nothing")
    .action(importChat);
}
