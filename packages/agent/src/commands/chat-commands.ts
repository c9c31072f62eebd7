import {
  COMMAND_WORDINGS,
  type Command,
  type CommandCall,
  type CommandWording,
  checkOptions,
  clip,
  defineFeature,
  defineJob,
  type Feature,
  type FeatureHost,
  idSchema,
  type JobDefinition,
} from "@greenroom/core";
import * as z from "zod";

const UNIT_MS = { minutes: 60_000, hours: 3_600_000, days: 24 * 3_600_000 } as const;
/** @limit A `/mute` */
const LONGEST_MUTE_MS = 30 * UNIT_MS.days;
/** @limit Time to confirm `/forget` */
const CONFIRM_MS = 5 * UNIT_MS.minutes;
/** The answer goes with everything else of theirs, so it gets this long to be delivered first. */
const FORGET_AFTER_MS = 5_000;
/** The list is several messages on IRC, so anyone could flood a group with it. */
const HELP_GAP_MS = UNIT_MS.minutes;
const HELP_LINES_READ = 100;
const MOST_FACTS = 20;
const FACTS_READ = 200;
const FACT_LENGTH = 200;

const NAMES = ["help", "skip", "mute", "unmute", "reset", "usage", "me", "forget"] as const;
type Name = (typeof NAMES)[number];

/** Options of {@link chatCommands}. */
export interface ChatCommandsOptions {
  /** Commands to leave out, in every language, by their English names. */
  readonly omit?: readonly Name[];
}

interface Deps {
  readonly host: FeatureHost;
  readonly words: CommandWording;
  readonly forgetting: JobDefinition<string>;
}

/** A length of time such as `30m` or `2小时`. Undefined if it is none, or is too long. */
function readDuration(text: string): number | undefined {
  const [, amount, unit = ""] =
    /^(\d+(?:\.\d+)?)\s*(\p{L}*)$/u.exec(text.normalize("NFKC").toLowerCase()) ?? [];
  const kind = (["minutes", "hours", "days"] as const).find((each) =>
    COMMAND_WORDINGS.some(({ units }) => units[each].includes(unit)),
  );
  const ms = kind ? Math.round(Number(amount) * UNIT_MS[kind]) : 0;
  return ms > 0 && ms <= LONGEST_MUTE_MS ? ms : undefined;
}

/** A pause with no end is the host's, as when staff have taken over, and a customer must not lift or shorten it. */
async function isHeldByStaff({ rooms }: FeatureHost, { room, isOwner }: CommandCall): Promise<boolean> {
  const { paused, pausedUntil } = (await rooms.get(room.id))?.settings ?? {};
  return paused === true && !pausedUntil && !isOwner;
}

async function help({ host, words }: Deps, call: CommandCall): Promise<string> {
  const translations = COMMAND_WORDINGS.filter((other) => other !== words).flatMap((other) =>
    Object.values({
      ...other.commands,
      ...other.ownerCommands,
      ...other.requestCommands,
      ...other.scheduleCommands,
    }),
  );
  const list = (await host.commands.list(call))
    .filter(
      ({ name, description }) => !translations.some((each) => each[0] === name && each[1] === description),
    )
    .map(({ name, description }) => `/${name} - ${description}`)
    .join("\n");
  if (call.room.kind !== "group") return list;
  const recent = await host.lines.list({
    room: call.room.id,
    audience: call.room.id,
    limit: HELP_LINES_READ,
    newest: true,
  });
  const since = host.clock.now() - HELP_GAP_MS;
  const isFresh = recent.some(
    ({ from, text, at }) => from?.id === host.self.id && text === list && at > since,
  );
  return isFresh ? "" : list;
}

async function skip({ host }: Deps, { room }: CommandCall): Promise<string> {
  await host.rooms.stopTurns(room.id);
  return "";
}

async function mute({ host, words }: Deps, call: CommandCall): Promise<string> {
  const ms = call.text ? readDuration(call.text) : UNIT_MS.hours;
  if (!ms) return words.howToMute;
  if (await isHeldByStaff(host, call)) return words.pausedByStaff;
  const until = host.clock.now() + ms;
  await host.rooms.update({ room: call.room.id, pausedUntil: new Date(until) });
  return words.muted(host.localTime(until));
}

async function unmute({ host, words }: Deps, call: CommandCall): Promise<string> {
  if (await isHeldByStaff(host, call)) return words.pausedByStaff;
  await host.rooms.update({ room: call.room.id, paused: false });
  return words.unmuted;
}

async function reset({ host, words }: Deps, { room }: CommandCall): Promise<string> {
  await host.rooms.startAfresh(room.id);
  return words.startedAfresh;
}

async function usage({ host, words }: Deps, { room }: CommandCall): Promise<string> {
  const { calls, inputTokens, outputTokens } = await host.rooms.usedToday(room.id);
  return words.used(calls, inputTokens + outputTokens);
}

async function me({ host, words }: Deps, { room, from }: CommandCall): Promise<string> {
  const isPrivate = room.person === from.id;
  const known = await host.people.facts({ person: from.id, room: room.id, limit: FACTS_READ });
  const facts = known
    .filter(({ endedAt, roomId }) => !endedAt && (isPrivate || roomId === room.id))
    .slice(0, MOST_FACTS)
    .map(({ text }) => `- ${clip(text, FACT_LENGTH).replace(/\s+/g, " ")}`);
  const told = facts.length > 0 ? [words.knownHere, ...facts] : [words.nothingKnown];
  return [...told, ...(isPrivate ? [] : [words.askInPrivate])].join("\n");
}

async function forget({ host, words, forgetting }: Deps, call: CommandCall): Promise<string> {
  const { from, text } = call;
  const warnings = host.records<number>("forget-warnings").in(call);
  const now = host.clock.now();
  const warnedAt = (await warnings.get(from.id))?.value;
  const confirms = COMMAND_WORDINGS.some(({ confirm }) => confirm === text.toLowerCase());
  if (!confirms || warnedAt === undefined || now - warnedAt > CONFIRM_MS) {
    await warnings.replace(from.id, now);
    return words.confirmForgetting;
  }
  await host.jobs.start(forgetting, from.id, { key: from.id, dueAt: now + FORGET_AFTER_MS, origin: null });
  return words.forgetting;
}

const COMMANDS: Record<Name, [Command["access"], (deps: Deps, call: CommandCall) => Promise<string>]> = {
  help: ["anyone", help],
  skip: ["admin", skip],
  mute: ["admin", mute],
  unmute: ["admin", unmute],
  reset: ["admin", reset],
  usage: ["admin", usage],
  me: ["anyone", me],
  forget: ["anyone", forget],
};

const optionsSchema = z.strictObject({ omit: z.array(z.enum(NAMES)).default([]) });

/**
 * A feature with chat commands that cost no model call, in English and Chinese: `/help`, `/skip`, `/mute`,
 * `/unmute`, `/reset`, `/usage`, `/me` and `/forget`. They work in a paused room too.
 */
export function chatCommands(options: ChatCommandsOptions = {}): Feature {
  const { omit } = checkOptions("chatCommands", optionsSchema, options);
  return defineFeature({
    name: "commands",
    setup(host) {
      const forgetting = defineJob({
        name: "commands.forget",
        afterRestore: "continue",
        input: idSchema,
        attempts: 10,
        run: (personId) => host.people.forget(personId).then(() => undefined),
      });
      const commands: Record<string, Command> = {};
      for (const words of COMMAND_WORDINGS) {
        for (const key of NAMES.filter((name) => !omit.includes(name))) {
          const [[name, description], [access, run]] = [words.commands[key], COMMANDS[key]];
          commands[name] = { description, access, run: (call) => run({ host, words, forgetting }, call) };
        }
      }
      return { commands, jobs: [forgetting] };
    },
  });
}
