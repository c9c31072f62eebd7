import {
  checkOptions,
  GreenroomError,
  type HearOptions,
  having,
  idSchema,
  type Message,
  type Notice,
  newId,
  type Outcome,
  type Person,
  type RoomRef,
  roomSchema,
  type Turn,
  type TurnEvent,
} from "@greenroom/core";
import * as z from "zod";
import type { Character } from "../character/character.ts";
import { errorInfo } from "../events.ts";
import type { Charge } from "../spending/strangers.ts";
import { catchUp, pruneCopies, relayed } from "./relay.ts";
import { calledOn, pickSpeakers, usualFollowUps } from "./speakers.ts";

/** Where a {@link Scene} plays, and with whom. */
export interface SceneOptions {
  /** A group room, or its id. Each character keeps its own copy of it. */
  readonly room: RoomRef | string;
  readonly characters: readonly Character[];
  /**
   * How often, for one line or event, a character may answer another who addressed it. By default once, unless
   * several spoke for this line or the one before, which keeps a chatty cast to about one and a half replies a line.
   */
  readonly followUps?: number;
}

/** What one character did in a scene. */
export type SceneOutcome = Outcome & { readonly speaker: Person };

/** A speaker's turn as it streams. Its last event is its outcome, and then the next speaker begins. */
export type SceneEvent = (TurnEvent | { readonly type: "outcome"; readonly outcome: Outcome }) & {
  readonly speaker: Person;
};

/** The turns that one line or event leads to. They run whether or not anyone iterates. */
export interface SceneTurn extends AsyncIterable<SceneEvent> {
  /** In the order of speaking, and empty if nobody had a turn. Never rejects: bad input is one `failed` outcome. */
  readonly outcomes: Promise<SceneOutcome[]>;
}

type SceneHearOptions = Omit<HearOptions, "limited">;

/** Several characters in one room, from {@link createScene}. They hear each other, and speak one at a time. */
export interface Scene {
  readonly room: RoomRef;
  /**
   * A player speaks. Those who are addressed answer, or else one character. With `limited`, each character counts the
   * line, and every answer that it gives, against a stranger's limits. If any of them refuses it, none stores it.
   * Nobody answers a flood, and sleepers stay silent, unless `respond` is `"always"`. Chat commands do not apply.
   */
  hear(message: Omit<Message, "room" | "type">, options?: HearOptions): SceneTurn;
  /** A world event. Those whom it names react, or else one character. With `respond: "never"`, nobody does. */
  notify(event: Omit<Notice, "room">, options?: SceneHearOptions): SceneTurn;
  /** Has the character with this id speak next. */
  call(characterId: string, options?: Omit<SceneHearOptions, "respond">): SceneTurn;
  /** Has every character forget a person, in all of its rooms, and erases the others' copies of what each then erased. */
  forget(target: { person: string }): Promise<void>;
  /** Erases the others' copies of the lines that a character has erased of its own. */
  prune(): Promise<void>;
}

const optionsSchema = z.strictObject({
  room: z.union([
    idSchema.transform((id) => ({ id, kind: "group" as const })),
    roomSchema.refine(({ kind }) => kind === "group", "must be a group"),
  ]),
  characters: z
    .array(having<Character>("respond", "a character"))
    .min(1)
    .refine((all) => new Set(all.map(({ id }) => id)).size === all.length, "must have different ids"),
  followUps: z.int().min(0).max(20).optional(),
});

/** The last work queued for each room of a character, so that two scenes with the same cast take turns too. */
const queues = new WeakMap<Character, Map<string, Promise<unknown>>>();

function inOrder<Result>(first: Character, roomId: string, work: () => Promise<Result>): Promise<Result> {
  const queue = queues.get(first) ?? new Map<string, Promise<unknown>>();
  const result = (queue.get(roomId) ?? Promise.resolve()).then(work);
  const done: Promise<unknown> = result
    .catch(() => {})
    .then(() => queue.get(roomId) === done && queue.delete(roomId));
  queues.set(first, queue.set(roomId, done));
  return result;
}

/** Whom a character is to answer: a stored line, or without one the last that it heard. */
interface Cue {
  readonly speaker: Character;
  readonly to?: { readonly id: string; readonly personId?: string };
}

type Payer = Pick<Charge, "person" | "room" | "text">;

/** Who is to speak for one line, event or call, and the stranger whose limits their answers count against. */
interface Round {
  readonly cues: Cue[];
  readonly payer?: Payer;
}

const personOf = ({ id, name }: Character): Person => ({ id, name });

/** Collects events, so that every iteration starts from the first. */
function createEvents() {
  const events: SceneEvent[] = [];
  let changed = Promise.withResolvers<void>();
  let hasEnded = false;
  function wake() {
    changed.resolve();
    changed = Promise.withResolvers();
  }
  return {
    push(event: SceneEvent) {
      events.push(event);
      wake();
    },
    end() {
      hasEnded = true;
      wake();
    },
    async *read(): AsyncGenerator<SceneEvent> {
      for (let next = 0; next < events.length || !hasEnded; ) {
        if (next < events.length) yield events[next++] as SceneEvent;
        else await changed.promise;
      }
    },
  };
}

/** Has each character store a line. False if none took it, as with a repeat. */
async function tellAll(
  characters: readonly Character[],
  tell: (character: Character) => Turn,
): Promise<boolean> {
  const turns = characters.map(tell);
  for (const outcome of await Promise.all(turns.map((turn) => turn.outcome)))
    if (outcome.status === "failed") throw new GreenroomError(outcome.error.code, outcome.error);
  return (await Promise.all(turns.map(({ accepted }) => accepted))).includes(true);
}

/**
 * Puts characters in one room. The gate picks who speaks, with no model call, and each character keeps its own
 * history and memory. A scene stores nothing itself, so after a restart the same call carries it on.
 *
 * @example
 * ```ts
 * import { type Character, createScene } from "greenroom";
 *
 * declare const characters: Character[];
 * const scene = createScene({ room: "tavern", characters });
 * for (const outcome of await scene.hear({ from: { id: "u1", name: "Ann" }, text: "Evening, all." }).outcomes)
 *   if (outcome.status === "replied") console.log(`${outcome.speaker.name}: ${outcome.text}`);
 * ```
 */
export function createScene(given: SceneOptions): Scene {
  const { room, characters, followUps } = checkOptions("createScene", optionsSchema, given);
  const [first] = characters as [Character];
  const SILENTLY = { respond: "never" } as const;

  /** Gives the cued characters their turns, and lets the others hear each reply before the next is written. */
  async function play(
    { cues, payer }: Round,
    followUps: number,
    options: HearOptions,
    emit: (event: SceneEvent) => void,
  ): Promise<void> {
    const { respond: _, limited: _limited, ...passed } = options;
    let followUpsLeft = followUps;
    for (let cue = cues.shift(); cue && !options.signal?.aborted; cue = cues.shift()) {
      const { speaker, to } = cue;
      const refusal = payer && (await speaker.spending.charge({ ...payer, answers: 1 }).catch(errorInfo));
      if (refusal) {
        emit({ type: "outcome", outcome: { status: "failed", error: refusal }, speaker: personOf(speaker) });
        continue;
      }
      const turn = speaker.respond({ room, to: to?.id }, passed);
      for await (const event of turn) emit({ ...event, speaker: personOf(speaker) });
      const outcome = await turn.outcome;
      emit({ type: "outcome", outcome, speaker: personOf(speaker) });
      // What got out before it was stopped has been said.
      if (outcome.status === "interrupted") await catchUp(room, characters);
      if (outcome.status !== "replied") continue;

      const line = relayed(room, speaker, { id: outcome.messageId, text: outcome.text }, to);
      const others = characters.filter((each) => each !== speaker);
      const waiting = others.filter((each) => !cues.some((next) => next.speaker === each));
      const [next] = followUpsLeft > 0 ? await calledOn(waiting, line) : [];
      await tellAll(others, (each) => each.hear(line, SILENTLY));
      if (!next) continue;
      followUpsLeft--;
      // It still comes of the player's words, and is erased with them.
      cues.push({ speaker: next, to: { id: outcome.messageId, personId: to?.personId } });
    }
  }

  /** All are asked before any is charged, so that a line is stored by the whole cast or by none of it. */
  async function chargeForLine(payer: Payer, length: number, [opener]: readonly Character[]): Promise<void> {
    for (const each of characters)
      await each.spending.check({ ...payer, characters: length, answers: Number(each === opener) });
    for (const { spending } of characters) await spending.charge({ ...payer, characters: length });
  }

  function start(options: HearOptions = {}, begin: () => Promise<Round>): SceneTurn {
    const events = createEvents();
    const outcomes: SceneOutcome[] = [];
    function emit(event: SceneEvent): void {
      if (event.type === "outcome") outcomes.push({ ...event.outcome, speaker: event.speaker });
      events.push(event);
    }
    const played = inOrder(first, room.id, async () => {
      await catchUp(room, characters);
      const usual = await usualFollowUps(room, characters);
      const round = await begin();
      await play(round, followUps ?? (round.cues.length > 1 ? 0 : usual), options, emit);
    }).catch((error) =>
      emit({
        type: "outcome",
        outcome: { status: "failed", error: errorInfo(error) },
        speaker: personOf(first),
      }),
    );
    return { outcomes: played.then(events.end).then(() => outcomes), [Symbol.asyncIterator]: events.read };
  }

  return {
    room,
    hear: (message, options) =>
      start(options, async () => {
        const line = { ...message, id: message?.id ?? newId(), room };
        if (characters.some(({ id }) => id === line.from?.id)) {
          const hint = "Give the player an id of their own, or use `call` to have a character speak.";
          throw new GreenroomError("not_allowed", { message: `"${line.from.id}" is one of the cast.`, hint });
        }
        const speakers = await pickSpeakers(characters, line, options?.respond);
        const payer =
          options?.limited && !line.paid ? { person: line.from.id, room, text: line.text } : undefined;
        if (payer) await chargeForLine(payer, JSON.stringify(line).length, speakers);
        if (!(await tellAll(characters, (each) => each.hear(line, SILENTLY)))) return { cues: [] };
        return {
          cues: speakers.map((speaker) => ({ speaker, to: { id: line.id, personId: line.from.id } })),
          payer,
        };
      }),
    notify: (event, options) =>
      start(options, async () => {
        const notice = { ...event, id: event?.id ?? newId(), room };
        // The gate judges only what someone says, so it is asked as if a narrator had said this.
        const narrated = { ...notice, from: { id: newId(), name: "" } };
        const speakers = await pickSpeakers(characters, narrated, options?.respond ?? "always");
        if (!(await tellAll(characters, (each) => each.notify(notice, SILENTLY)))) return { cues: [] };
        return { cues: speakers.map((speaker) => ({ speaker, to: { id: notice.id } })) };
      }),
    call: (characterId, options) =>
      start(options, async () => {
        const speaker = characters.find(({ id }) => id === characterId);
        if (speaker) return { cues: [{ speaker }] };
        const hint = `Use one of: ${characters.map(({ id }) => id).join(", ")}.`;
        throw new GreenroomError("not_found", { message: `"${characterId}" is not in this scene.`, hint });
      }),
    forget: (target) =>
      inOrder(first, room.id, async () => {
        for (const { memory } of characters) await memory.forget(target);
        await pruneCopies(room, characters);
      }),
    prune: () => inOrder(first, room.id, () => pruneCopies(room, characters)),
  };
}
