import {
  type ChannelHost,
  type Conversation,
  GreenroomError,
  type HearOptions,
  type Line,
  type RoomInput,
  revisionCharacters,
  type Turn,
} from "@greenroom/core";
import { regenerate, respond } from "../history/regenerate.ts";
import { type RoomId, readRoomId } from "../queries.ts";
import type { TurnStream } from "../rooms/answering/turn-stream.ts";
import type { OpenRoom } from "../rooms/open-room.ts";
import { roomKeys } from "../rooms/stored/room-state.ts";
import { shownKey, shownRequests } from "../rooms/stored/shown-requests.ts";
import { beginStory, createStories } from "../stories/stories.ts";
import { assemble } from "./assemble.ts";
import type { Character } from "./character.ts";
import { createCharacterGenerate } from "./generate.ts";
import { Hearing, startTurn } from "./hearing.ts";
import { Lifetime } from "./lifetime.ts";
import { type CharacterOptions, resolveOptions } from "./options.ts";
import { readHeard, readHearOptions, readUtterance, type Utterance } from "./read-input.ts";
import { resume } from "./reports.ts";
import { createRoomRecords } from "./room-records.ts";
import { explain, preview } from "./what-if.ts";

/**
 * Makes a character from a persona, a model and a store. Pass it messages with `hear`, or `connect` a channel,
 * and `close` it when you are done. Throws `invalid_options` for a mistake in the options.
 *
 * @example
 * ```ts
 * import { createCharacter } from "greenroom";
 * import { openaiModel } from "greenroom/openai";
 * import { sqliteStore } from "greenroom/sqlite";
 *
 * const mira = createCharacter({
 *   persona: { name: "Mira", description: "A dry-witted lighthouse keeper." },
 *   model: openaiModel({ model: "local", baseURL: "http://127.0.0.1:8080/v1" }),
 *   store: sqliteStore("mira.db"),
 * });
 * const outcome = await mira.hear("Morning!").outcome;
 * if (outcome.status === "replied") console.log(outcome.text);
 * await mira.close();
 * ```
 */
export function createCharacter(options: CharacterOptions): Character {
  const settings = resolveOptions(options);
  const parts = assemble(settings);
  const { self, events, rooms, connections, supervisor, jobs, erase, features, files } = parts;
  const { id, store, clock, hooks, owners, random } = settings;
  const hearing = new Hearing(rooms, {
    self,
    owners,
    isOwner: parts.owners.has,
    admission: parts.admission,
    clock,
    hooks,
    erase,
    tieLine: parts.origins.tieLine,
    features,
    files,
  });
  const lifetime = new Lifetime({ ...parts, store, clock }, settings.background);

  /** A channel seldom awaits what it passes on, so a refusal would otherwise go unseen. */
  async function reportRefusal(turn: Turn): Promise<void> {
    if (await turn.accepted) return;
    const outcome = await turn.outcome;
    if (outcome.status === "failed") events.alert("background.failed", { error: outcome.error });
  }

  /** Channels are heard until they have stopped, so that nothing that arrives during shutdown is lost. */
  function hostFor(channel?: string): Conversation & Pick<Character, "files"> {
    const start = (
      signal: AbortSignal | undefined,
      begin: (stream: TurnStream) => Promise<unknown> | undefined,
    ) =>
      startTurn(signal, (stream) => {
        lifetime.assertOpen({ whileClosing: channel !== undefined });
        return begin(stream);
      });
    const passOn: typeof start = (signal, begin) => {
      const turn = start(signal, begin);
      if (channel) void reportRefusal(turn);
      return turn;
    };
    return {
      id,
      name: self.name,
      hear: (input, given) => passOn(given?.signal, (stream) => hearing.hear(stream, input, given, channel)),
      notify: (notice, given) =>
        passOn(given?.signal, (stream) => hearing.notify(stream, notice, given, channel)),
      resume: (requestId, answer, given) =>
        start(given?.signal, (stream) => {
          const options = readHearOptions(given);
          const go = () => resume(rooms, supervisor, stream, requestId, answer, options);
          return lifetime.track(
            channel ? parts.spending.charge({ person: answer?.by, answers: 1 }).then(go) : go(),
          );
        }),
      async keepHeard(reply) {
        const { room, messageId, heard } = readHeard(reply);
        return rooms.use(room, (open) => open.keepOnly(messageId, heard));
      },
      on: (name, listener) => events.on(name, listener),
      files: (room) => files(readRoomId(room)),
    };
  }

  const charge: ChannelHost["charge"] = (person, cost) =>
    parts.spending.charge({ person, ...cost }).then(
      () => true,
      (error) => (["rate_limited", "too_large"].includes(error?.code) ? false : Promise.reject(error)),
    );

  const channelHost = (channel: string): ChannelHost => ({
    ...hostFor(channel),
    get name() {
      return self.name;
    },
    openRequests: (room) => supervisor.requests.list({ room }),
    requestShownAs: async (room, messageId) =>
      (await shownRequests.get(store, shownKey(id, room, messageId)))?.value.requestId,
    async timeOf(room, messageId) {
      const [entry] = await store.logs.byId(roomKeys.lines(id, room), [messageId]);
      return (entry?.value as Line | undefined)?.at;
    },
    admits: (room, personId) =>
      rooms.use(room.id, (open) => parts.admission.wouldAdmit(open, room, personId, channel)),
    async edit(message) {
      const mayStore = (text: string) => charge(message.from.id, { characters: revisionCharacters(text) });
      await reportRefusal(startTurn(undefined, (stream) => hearing.edit(stream, message, channel, mayStore)));
    },
    charge,
    recordUsage: parts.usage.record,
    report: events.failed,
  });

  const whatIf =
    <Result>(ask: (room: OpenRoom, input: Utterance) => Promise<Result>) =>
    async (given: RoomInput | string) => {
      const input = readUtterance(hearing.expand(given));
      return rooms.use(input.room.id, (room) => ask(room, input));
    };

  const turnIn = (
    target: { room: RoomId },
    given: HearOptions | undefined,
    begin: (room: OpenRoom, stream: TurnStream, options: ReturnType<typeof readHearOptions>) => Promise<void>,
  ) =>
    startTurn(given?.signal, (stream) => {
      lifetime.assertOpen();
      return rooms.use(readRoomId(target?.room), (room) => begin(room, stream, readHearOptions(given)));
    });

  const stage = {
    ...parts,
    store,
    clock,
    owners,
    random,
    timeZone: settings.timeZone,
    character: (): Character => character,
  };
  const character: Character = {
    ...hostFor(),
    ...createRoomRecords({ store, self, clock, control: parts.control }, rooms, lifetime),
    owners: {
      list: () => parts.owners.list(),
      createCode: () => parts.owners.createCode(),
      remove: (personId) => parts.owners.remove(personId),
    },
    get name() {
      return self.name;
    },
    get persona() {
      return parts.persona.known.persona;
    },
    personas: parts.persona.personas,
    promises: parts.promises,
    spending: parts.spending,
    usage: parts.usage,
    generate: createCharacterGenerate(parts.generate, rooms, () => lifetime.assertOpen()),
    beginStory: (given) => beginStory(stage, given),
    stories: createStories(stage),
    history: parts.history,
    memory: parts.memory,
    runs: supervisor.runs,
    requests: supervisor.requests,
    policy: supervisor.policy,
    tools: supervisor.tools,
    jobs: {
      start: parts.origins.startJob,
      get: jobs.get,
      list: jobs.list,
      cancel: jobs.cancel,
      retry: jobs.retry,
    },
    feature: features.apiOf as Character["feature"],
    explain: whatIf(explain),
    preview: whatIf(preview),
    async record(message) {
      lifetime.assertOpen();
      const outcome = await startTurn(undefined, (stream) => hearing.record(stream, message)).outcome;
      if (outcome.status === "failed") throw new GreenroomError(outcome.error.code, outcome.error);
    },
    regenerate: (target, given) => turnIn(target, given, regenerate),
    continue: (target, given) => turnIn(target, given, (...turn) => regenerate(...turn, true)),
    respond: (target, given) => turnIn(target, given, (...turn) => respond(...turn, { to: target.to })),
    async connect(channel) {
      lifetime.assertOpen();
      // A stranger's limits go by the owners as last read.
      const [detach] = await Promise.all([
        connections.connect(channel, channelHost(channel?.name)),
        parts.owners.refresh().catch(events.failed),
      ]);
      return detach;
    },
    attachOutput: (output) => parts.outputs.attach(output),
    runDue: (given) => lifetime.runDue(given),
    close: (given) => lifetime.close(given),
  };
  return character;
}
