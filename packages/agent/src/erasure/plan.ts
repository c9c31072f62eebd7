import {
  type Audience,
  type Clock,
  canRead,
  type Erasable,
  type ErasedPerson,
  type ErasureScope,
  type Line,
  type Pause,
  readerKeys,
  roomAudience,
  type Statement,
  type Store,
} from "@greenroom/core";
import { byPerson, nameTerms } from "../heuristics/query.ts";
import { type Named, pointsTo, speaksOfAnother } from "../heuristics/repeats.ts";
import type { WindowSize } from "../prompt/window.ts";
import type { Rooms } from "../rooms/rooms.ts";
import { roomsCopying } from "../rooms/stored/branches.ts";
import { backfillIndex, NEARBY_LINES } from "../rooms/stored/erasure.ts";
import { erasureTerms, isWrittenBy, placesSeen } from "../rooms/stored/line-index.ts";
import { roomsInAudience, roomsSpokenIn } from "../rooms/stored/room-audience.ts";
import type { Self } from "../rooms/stored/room-state.ts";
import { isChatOf, loadRoomState, roomKeys, roomStates } from "../rooms/stored/room-state.ts";
import { firstSeqOf, latestOf } from "../rooms/stored/takes.ts";
import { QuoteFinder } from "./find-quotes.ts";
import { type Known, RepeatFinder, Said } from "./find-repeats.ts";
import { type Range, RoomFindings, type RoomPlan } from "./room-findings.ts";
import { ascending, pagesOf, RoomReader } from "./room-reader.ts";

const PAGE = 200;

export type Target =
  /** `withAnswers` is for a notice, and also takes what the character said to it and to nobody else. */
  | { readonly roomId: string; readonly seq: number; readonly withAnswers?: true }
  | { readonly roomId: string; readonly range: Range }
  | { readonly personId: string }
  | { readonly everything: true };

export interface Plan {
  readonly rooms: readonly RoomPlan[];
  readonly person?: ErasedPerson;
}

export interface PlannerDeps {
  readonly rooms: Rooms;
  readonly services: {
    readonly store: Store;
    readonly self: Self;
    readonly clock: Clock;
    readonly window: WindowSize;
  };
  readonly parts: readonly Erasable[];
  readonly pause: Pause;
}

/** What is being erased of one person. A notice, or a statement about nobody, has the id "". */
interface Trail extends Named {
  readonly names: string[];
  readonly said: Said[];
  readonly statements: Statement[];
}

/** Works out what an erasure takes. Apart from bringing old indexes up to date, it only reads. */
export class Planner {
  readonly #deps: PlannerDeps;
  readonly #rooms = new Map<string, RoomFindings>();
  readonly #trails = new Map<string, Trail>();
  /** Rooms where a person who stays said it in private. What the character answered there is part of their chat. */
  readonly #confided = new Map<Statement, string>();
  /** The text of messages' files. A branch's copy of a message shares it, since its own file may not have been read. */
  readonly #fileTexts = new Map<string, readonly string[]>();
  #origin: Known["origin"];

  constructor(deps: PlannerDeps) {
    this.#deps = deps;
  }

  async plan(target: Target): Promise<Plan> {
    let person: ErasedPerson | undefined;
    if ("personId" in target) person = await this.#takePerson(target.personId);
    else if ("everything" in target) await this.#takeEverything();
    else if ("range" in target) await this.#takeRange(target.roomId, target.range);
    else await this.#takeLine(target.roomId, target.seq, target.withAnswers);
    for (const trail of this.#trails.values()) await this.#findRepeats(trail);
    for (const room of this.#rooms.values()) await this.#findQuotes(room);
    const rooms = [...this.#rooms.values()].filter(({ isEmpty }) => !isEmpty).map(({ plan }) => plan);
    return { rooms, person };
  }

  /** What goes of a room's lines that were stored since `plan`, up to `head`. */
  since(roomId: string, head: number): Promise<RoomPlan> | undefined {
    return this.#rooms.get(roomId)?.since(head);
  }

  async #open(roomId: string, { searched = true } = {}): Promise<RoomFindings | undefined> {
    const { rooms, services, pause } = this.#deps;
    if (!this.#rooms.has(roomId)) {
      const state = await loadRoomState(services.store, services.self.id, roomId);
      if (!state) return undefined;
      if (searched && state.backfilled !== true && state.indexed > 0)
        await rooms.use(roomId, (room) => backfillIndex(room.log, pause));
      this.#rooms.set(roomId, new RoomFindings(new RoomReader(services.store, state, pause)));
    }
    return this.#rooms.get(roomId);
  }

  #trailOf(personId: string, name?: string): Trail {
    const trail = this.#trails.get(personId) ?? { personId, names: [], said: [], statements: [] };
    this.#trails.set(personId, trail);
    if (name && !trail.names.includes(name)) trail.names.push(name);
    return trail;
  }

  /** Notes erased lines as words that the character may have repeated. Its own lines are no one's secret. */
  #follow(room: RoomFindings, lines: readonly Line[]): void {
    const heard = lines.filter((line) => !isWrittenBy(this.#deps.services.self.id, line));
    for (const [personId, theirs] of Map.groupBy(heard, ({ from }) => from?.id ?? "")) {
      for (const { from } of theirs) this.#trailOf(personId, from?.name);
      const said = theirs.filter(({ kind }) => kind === "message" || kind === "notice");
      this.#trailOf(personId).said.push(new Said(room, said));
    }
  }

  async #statementsOf(scope: ErasureScope): Promise<Statement[]> {
    const { parts, services } = this.#deps;
    return (await Promise.all(parts.map((part) => part.statements?.(scope, services.self.id) ?? []))).flat();
  }

  async #followStatements(roomId: string, lines: readonly Line[]): Promise<void> {
    if (lines.length === 0) return;
    const sources = lines.map(({ id: messageId }) => ({ roomId, messageId }));
    for (const statement of await this.#statementsOf({ sources }))
      this.#trailOf(statement.about?.id ?? "", statement.about?.name).statements.push(statement);
  }

  async #takeLine(roomId: string, seq: number, withAnswers = false): Promise<void> {
    const { store, self } = this.#deps.services;
    const line = await this.#takeAt(roomId, seq, withAnswers);
    if (!line) return;
    const place = firstSeqOf(line);
    for (const branchId of await roomsCopying(store, self.id, roomId, place))
      await this.#takeAt(branchId, place, withAnswers);
  }

  /** Takes the line at this place, or the later one that has its takes. */
  async #takeAt(roomId: string, seq: number, withAnswers: boolean): Promise<Line | undefined> {
    const room = await this.#open(roomId);
    const [first] = (await room?.reader.range({ after: seq - 1, limit: 1 })) ?? [];
    const line = room && (await latestOf(room.reader, first));
    if (!room || !line || line.erased) return undefined;
    this.#origin ??= { room, seq, at: line.at };
    const answers = ({ turn }: Line) =>
      withAnswers && turn?.answered.length === 0 && placesSeen(turn).includes(line.seq);
    room.takes = (later) => later.firstSeq === firstSeqOf(line) || answers(later);
    await room.add([line]);
    if (withAnswers)
      for await (const later of room.reader.following([line.seq], 0))
        if (answers(later)) await room.add([later]);
    this.#follow(room, [line]);
    await this.#followStatements(roomId, [line]);
    return line;
  }

  async #takeRange(roomId: string, range: Range): Promise<void> {
    const room = await this.#open(roomId, { searched: false });
    if (!room) return;
    room.range = range;
    // A reply that is committed meanwhile goes with what it answers.
    room.takes = ({ seq, turn }) => (turn?.watermark ?? seq) <= range[1];
    const lines: Line[] = [];
    for await (const page of room.reader.pages(...range)) {
      await this.#followStatements(roomId, page);
      // Here all that came after goes anyway, so only the other rooms of a space can hold repeats.
      if (room.reader.state.room.space) lines.push(...page);
    }
    this.#follow(room, lines);
  }

  async #takeEverything(): Promise<void> {
    const { services, pause } = this.#deps;
    for await (const { value } of roomStates.scan(services.store, {
      keys: [roomKeys.all(services.self.id)],
    })) {
      const room = new RoomFindings(new RoomReader(services.store, value, pause));
      this.#rooms.set(value.room.id, Object.assign(room, { range: [0, value.head], takes: () => true }));
      await pause();
    }
  }

  async #takePerson(personId: string): Promise<ErasedPerson> {
    const { store, self, clock } = this.#deps.services;
    const at = clock.now();
    const statements = await this.#statementsOf({ personId });
    const trail = this.#trailOf(personId);
    const spoken: [RoomFindings, Line[]][] = [];
    for (const roomId of await roomsSpokenIn(store, self.id, personId)) {
      const isPrivate = isChatOf(await loadRoomState(store, self.id, roomId), personId);
      const room = await this.#open(roomId, { searched: !isPrivate });
      if (room)
        spoken.push([room, await (isPrivate ? this.#takeChat(room, trail) : this.#takeShare(room, trail))]);
    }
    for (const statement of statements) {
      const { about } = statement;
      this.#trailOf(about?.id ?? "", about?.name).statements.push(statement);
      if (about?.id === personId) await this.#takeStating(statement);
    }
    const rooms: ErasedPerson["rooms"][number][] = [];
    for (const [room, lines] of spoken) {
      const { head, room: ref } = room.reader.state;
      const isPrivate = room.range !== undefined;
      const mentions = isPrivate ? [] : await mentionsOf(room, trail, lines);
      rooms.push({ id: ref.id, isPrivate, head, mentions });
    }
    return { id: personId, at, rooms };
  }

  /** In a private room even the character's unprompted lines are about its person. */
  async #takeChat(room: RoomFindings, { personId }: Trail): Promise<Line[]> {
    room.range = [0, room.reader.state.head];
    room.takes = () => true;
    for (const { from } of await room.reader.range({ limit: PAGE, newest: true }))
      if (from?.id === personId) this.#trailOf(personId, from.name);
    return [];
  }

  /** Takes a person's lines from a room that they share, with the answers that they got, from other bots too. */
  async #takeShare(room: RoomFindings, { personId }: Trail): Promise<Line[]> {
    room.takes = ({ from, turn, request, replyTo }) =>
      [from?.id, request?.from.id, from?.bot && replyTo?.personId, ...(turn?.answered ?? [])].includes(
        personId,
      );
    const found = await room.reader.having([byPerson(personId), erasureTerms.involves(personId)]);
    const lines = found.filter(room.takes);
    await room.add(lines);
    this.#follow(room, lines);
    return lines.filter(({ from }) => from?.id === personId);
  }

  /** The messages in which others stated something about the person go, unless they said it in private. */
  async #takeStating(statement: Statement): Promise<void> {
    for (const [roomId, sources] of Map.groupBy(statement.statedIn ?? [], (source) => source.roomId)) {
      const room = await this.#open(roomId);
      if (!room || room.range) continue;
      if (room.reader.state.room.kind !== "group") this.#confided.set(statement, roomId);
      else
        for (const page of pagesOf(sources, PAGE))
          await room.add(await room.reader.byId(page.map(({ messageId }) => messageId)));
    }
  }

  async #findRepeats(trail: Trail): Promise<void> {
    const { services, pause } = this.#deps;
    const { store, self } = services;
    const audienceOf = ({ room }: Said): Audience => roomAudience(self.id, room.reader.state.room);
    const audience = [
      ...trail.said.flatMap(audienceOf),
      ...trail.statements.flatMap((each) => each.audience),
    ];
    for (const roomId of await roomsInAudience(store, self.id, audience, pause)) {
      const room = await this.#open(roomId);
      if (!room || room.range) continue;
      const keys = readerKeys(self.id, room.reader.state.room);
      const said = trail.said.filter((each) => canRead(keys, audienceOf(each)));
      const facts = trail.statements
        .filter((each) => canRead(keys, each.audience) && this.#confided.get(each) !== roomId)
        .map(({ text }) => text);
      if (said.length + facts.length > 0)
        await this.#search(room, { ...trail, said, facts, origin: this.#origin });
      // What the whole character knew is looked for in every room, and most have nothing to keep in memory.
      if (room.isEmpty) this.#rooms.delete(roomId);
      await pause();
    }
  }

  /** Judges what the character wrote with an erased line in its prompt, and then what the index finds. */
  async #search(room: RoomFindings, known: Known): Promise<void> {
    const { services, pause } = this.#deps;
    const { self, window } = services;
    const here = known.said.flatMap((each) => (each.room === room ? each.lines.map(({ seq }) => seq) : []));
    const names = new Set(self.names);
    const written: Line[] = [];
    for await (const line of room.reader.following(here, window.messages)) {
      if (isWrittenBy(self.id, line)) written.push(line);
      else if (line.from) names.add(line.from.name);
    }
    const finder = new RepeatFinder(room, known, [...names]);
    for (const line of written) await finder.judge(line, true).then(() => pause());
    await finder.searchIndex();
    room.finders.push(finder);
  }

  async #findQuotes(room: RoomFindings): Promise<void> {
    if (room.range || room.carriers.size === 0) return;
    const { services, pause } = this.#deps;
    const finder = new QuoteFinder(room, services.window.messages);
    for (const line of room.carriers.values()) {
      finder.add(line);
      // A report that only repeats something is someone else's, and so is what its tools found.
      if (line.kind === "work" && !room.goes(line.seq)) continue;
      const isWritten = isWrittenBy(services.self.id, line);
      for (const text of isWritten ? [line.text] : await this.#fileTextOf(room, line)) {
        finder.add(line, text);
        await pause();
      }
    }
    await finder.search(pause);
    room.finders.push(finder);
  }

  async #fileTextOf({ reader }: RoomFindings, { id: messageId, at }: Line): Promise<readonly string[]> {
    const { parts, services } = this.#deps;
    const source = { roomId: reader.state.room.id, messageId };
    const found = await Promise.all(parts.map((part) => part.attachedText?.(source, services.self.id) ?? []));
    const key = `${at} ${messageId}`;
    if (found.flat().length > 0) this.#fileTexts.set(key, found.flat());
    return this.#fileTexts.get(key) ?? [];
  }
}

/** Others' lines that name a person, or that say "she", "he" or "they" just after that or after the person spoke. */
async function mentionsOf(
  { reader, goes }: RoomFindings,
  person: Named,
  theirs: readonly Line[],
): Promise<number[]> {
  const terms = person.names.flatMap((name) => nameTerms(name));
  const naming = terms.length > 0 ? await reader.bySeq(await reader.search(terms, PAGE)) : [];
  const starts = [...theirs, ...naming.filter((line) => pointsTo(line, person))].map(({ seq }) => seq);
  const near = starts.flatMap((start) => Array.from({ length: NEARBY_LINES + 1 }, (_, step) => start + step));
  return (await reader.bySeq(ascending(new Set(near)).filter((seq) => !goes(seq))))
    .filter((line) => pointsTo(line, person) || speaksOfAnother(line))
    .map(({ seq }) => seq);
}
