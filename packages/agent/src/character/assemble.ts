import {
  type Erasable,
  type Eraser,
  eraseAllFiles,
  erasePersonFiles,
  eraseRoomFiles,
  GreenroomError,
  type Jobs,
} from "@greenroom/core";
import { Admission } from "../admission/admission.ts";
import { StoredOwners } from "../admission/owners.ts";
import { waitingRooms } from "../admission/waiting-rooms.ts";
import { CircuitBreaker } from "../backoff.ts";
import { createErasure } from "../erasure/erase.ts";
import { createOrigins } from "../erasure/origins.ts";
import { createPurges } from "../erasure/purges.ts";
import { Events } from "../events.ts";
import { loadFeatures } from "../features/features.ts";
import { createHistory } from "../history/history.ts";
import { createJobRunner } from "../jobs/index.ts";
import { ReasoningStyles } from "../models/reasoning-styles.ts";
import { derive, StoredPersona, selfOf } from "../persona/stored-persona.ts";
import { createPrompts } from "../prompt/prompts.ts";
import { Outputs } from "../rooms/answering/outputs.ts";
import type { RoomServices } from "../rooms/open-room.ts";
import { Rooms } from "../rooms/rooms.ts";
import { eraseFailureData } from "../rooms/stored/failures.ts";
import { loadRoomState } from "../rooms/stored/room-state.ts";
import { copyStory, storyReader } from "../stories/records.ts";
import { createSupervisor, intentHints } from "../supervisor/index.ts";
import { withBuiltIns } from "./built-ins.ts";
import { Connections } from "./connections.ts";
import { createHost, type LaterParts } from "./feature-host.ts";
import { refuseWorkIfPlain, type Settings } from "./options.ts";
import { tellRoom } from "./reports.ts";
import { createRoomControl } from "./room-control.ts";
import { setUpSpending } from "./spending.ts";

function tooEarly(): never {
  throw new GreenroomError("invalid_options", {
    message: "The host was used before the character was ready.",
    hint: "Use it from a command, a lookup, a hook or a job, and not from `setup` itself.",
  });
}

/** Builds a character's parts and hands each the others that it needs. */
export function assemble(given: Settings) {
  const events = new Events();
  const onError = events.failed;
  const owners = new StoredOwners(given);
  const waiting = waitingRooms(given);
  const settings = { ...given, owners: owners.ids };
  const { spending, strangers, meter, usage } = setUpSpending(settings, events);
  const { id, store, clock, background } = settings;
  const persona = new StoredPersona(settings);
  const self = selfOf(id, persona);
  const connections = new Connections();
  const outputs = new Outputs();
  let later: LaterParts | undefined;
  const host = createHost(settings, { self, events, meter }, () => later ?? tooEarly());
  const builtIns = withBuiltIns(settings, owners, waiting);
  const features = loadFeatures(builtIns.features, host, { ...settings, isOwner: owners.has });
  const { memory, promises, searchLines } = builtIns.apis();
  const workers = [...settings.workers, ...features.workers];
  refuseWorkIfPlain(settings.protocol, [...workers, ...settings.tools]);

  const hints = intentHints(workers, () => supervisor.offered());
  const prompts = derive(persona, (current) =>
    createPrompts({
      ...settings,
      persona: current,
      blocks: hints ? [...features.blocks, hints] : features.blocks,
      lookups: features.lookups,
      selfId: id,
      stories: storyReader(store, id),
      overrides: settings.prompts,
      work: { describe: () => supervisor.describe(), callables: () => supervisor.callables() },
      onError,
    }),
  );

  const purges = createPurges(store, clock, (): Jobs => jobs);
  const erasure = createErasure(() => ({
    rooms,
    services: { store, self, clock, window: settings.window, purges },
    jobs,
    parts: erasable,
    eraseWork: supervisor.erase,
    eraseUsage: (person) => meter.forget(person),
  }));
  const jobs = createJobRunner({
    store,
    clock,
    namespace: id,
    jobs: [purges.job, erasure.job, ...features.jobs],
    recordUsage: meter.record,
    background,
    onError,
  });
  const origins = createOrigins({ store, characterId: id, jobs, purges, eraseDueSoon: erasure.startJob });
  const derived = [origins.erasable, ...features.erasable];
  const erasable: Erasable[] = [
    // A file that was never sent belongs to no line.
    {
      erasePerson: (person) => erasePersonFiles(store, id, person),
      eraseEverything: () => eraseAllFiles(store, id),
    },
    ...derived,
  ];
  const supervisor = createSupervisor({
    store,
    clock,
    jobs,
    workers,
    background,
    onError,
    characterId: id,
    model: settings.models,
    tools: settings.tools,
    owners: owners.ids,
    refreshOwners: owners.refresh,
    policy: settings.policy,
    requestTtlMs: settings.requestTtlMs,
    deadlines: settings.deadlines,
    meter,
    currentRoom: async (roomId) => (await loadRoomState(store, id, roomId))?.room,
    onReport: (report) => tellRoom(rooms, report),
    onEvent: (event, room) => events.emit(event.type, { ...event, room }),
  });

  const erasers: Eraser[] = [
    supervisor.erase,
    (sources) => eraseRoomFiles(store, id, sources),
    (sources) => eraseFailureData(store, id, sources),
    ...[...workers, ...derived].flatMap(({ erase }): Eraser[] =>
      erase ? [(sources) => erase(sources, id)] : [],
    ),
  ];
  const revisers = (["beforeRevision", "erase"] as const).flatMap((hook) =>
    derived.map(
      (part): Eraser =>
        async (sources) =>
          part[hook]?.(sources, id),
    ),
  );
  const { files } = host;
  const services: RoomServices = {
    self,
    roleplay: settings.persona.roleplay,
    refreshPersona: () => persona.refresh(),
    features,
    meter,
    strangers,
    store,
    clock,
    events,
    erasers,
    revisers,
    findTied: erasure.findTied,
    purges,
    gate: settings.gate,
    typingDelays: settings.typingDelays,
    window: settings.window,
    channels: connections.channels,
    outputs,
    turn: {
      clock,
      persona: settings.persona,
      protocol: settings.protocol,
      cues: settings.cues,
      models: settings.models,
      replyers: settings.replyers,
      budget: settings.budget,
      deadlines: settings.deadlines,
      meter,
      hooks: settings.hooks,
      selfId: id,
      prompts,
      features,
      reasoning: new ReasoningStyles(store),
      delegator: supervisor,
      allowsLookup: supervisor.allowsLookup,
      readPolicy: workers.length + settings.tools.length > 0 ? supervisor.policy.get : undefined,
      files,
      onError,
    },
    breaker: new CircuitBreaker(clock),
    findRequest: (requestId) => supervisor.requests.get(requestId),
    requesterMayAnswer: ({ id, requester }) => supervisor.requests.mayAnswer(id, requester.id),
  };
  const rooms: Rooms = new Rooms(services);
  const learn = async (room: string) => settings.learning !== false && memory.learn({ room });
  const history = createHistory(rooms, {
    erase: erasure.erase,
    guardAgainstErasures: erasure.guard,
    purges,
    searchLines,
    files,
    branchWrites: (from, to) => copyStory(store, id, { from, to, at: clock.now() }),
    learn,
  });
  const isClosed = settings.newRooms === "closed";
  const control = createRoomControl(rooms, waiting, isClosed);
  later = {
    features,
    rooms,
    channels: connections.channels,
    jobs,
    origins,
    history,
    control,
    memory,
    usage,
    purges,
    isOwner: owners.has,
  };
  return {
    self,
    events,
    erase: erasure.erase,
    origins,
    purges,
    files,
    rooms,
    control,
    owners,
    admission: new Admission({ isClosed, rooms, owners, waiting }),
    connections,
    outputs,
    supervisor,
    jobs,
    features,
    history,
    learn,
    memory,
    persona,
    spending,
    meter,
    usage,
    generate: host.generate,
    promises,
  };
}
