import {
  GreenroomError,
  type Line,
  type LogEntry,
  type LogRange,
  type Room,
  type Store,
} from "@greenroom/core";
import { listInSpace } from "./room-audience.ts";
import { RoomDraft } from "./room-draft.ts";
import { newRoomState, type RoomState, roomKeys, roomStates } from "./room-state.ts";

export interface RoomLogOptions {
  readonly store: Store;
  readonly characterId: string;
  /** How many recent lines are kept in memory. */
  readonly recentLines: number;
  now(): number;
  onStored(room: Room, lines: readonly Line[]): void;
  onChanged(room: Room, lines: readonly Line[]): void;
}

export interface UpdateOptions<Result> {
  /** Creates the room if it does not exist. */
  readonly create?: Room;
  readonly sync?: boolean;
  /** Runs as the change takes effect, before anything else can see the new state. */
  readonly onCommitted?: (result: Result) => void;
}

/** High, because across a network a process with a stale copy can lose dozens of commits to one with a current copy. */
const MOST_CONFLICTS = 500;
const PAGE = 500;

const ignore = () => {};

const toLines = (entries: readonly LogEntry[]) => entries.map(({ value }) => value as Line);

const differs = (a: RoomState, b: RoomState) =>
  (Object.keys(a) as (keyof RoomState)[]).some((key) => a[key] !== b[key]);

export const noSuchRoom = (roomId: string) =>
  new GreenroomError("not_found", {
    message: `There is no room "${roomId}".`,
    hint: "A room exists once something was heard or recorded in it. To create it, give its id and kind.",
  });

/**
 * One room in the store, with a cached copy of its state and recent lines. Changes are optimistic: one that
 * finds the copy current costs a single commit and no read, and one that does not is drafted again.
 */
export class RoomLog {
  readonly roomId: string;
  /** Undefined until loaded, and for a room that does not exist. */
  state: RoomState | undefined;
  /** Oldest first, without erased lines. */
  lines: readonly Line[] = [];
  /** Names both the log and its text index. */
  readonly name: string;
  readonly #id: string;
  readonly #options: RoomLogOptions;
  /** Settles when the last read or change that was asked for has. */
  #last: Promise<void> = Promise.resolve();
  #version: number | undefined;

  constructor(roomId: string, options: RoomLogOptions) {
    this.roomId = roomId;
    this.name = roomKeys.lines(options.characterId, roomId);
    this.#id = roomKeys.id(options.characterId, roomId);
    this.#options = options;
  }

  get recentLines(): number {
    return this.#options.recentLines;
  }

  /** Catches up with other processes. */
  refresh(): Promise<RoomState | undefined> {
    return this.#inOrder(() => this.#load());
  }

  /** Calls `wake` once the copy is stale, and returns its undo. Undefined if the store cannot tell. */
  onceStale(wake: () => void): (() => void) | undefined {
    return this.#options.store.watcher?.onceChanged(roomStates.name, this.#id, this.#version ?? 0, wake);
  }

  /** Reads the recent lines afresh. */
  reload(): Promise<unknown> {
    return this.#inOrder(() => this.#load(true));
  }

  /** `change` may run more than once, so it must affect nothing but its draft. */
  update<Result>(
    change: (draft: RoomDraft) => Result | Promise<Result>,
    options: UpdateOptions<Result> = {},
  ): Promise<Result> {
    return this.#inOrder(async () => {
      const { store, characterId, now } = this.#options;
      for (let conflicts = 0; conflicts < MOST_CONFLICTS; conflicts++) {
        if (this.#version === undefined) await this.#load();
        const before = this.state ?? (options.create && newRoomState(characterId, options.create, now()));
        if (!before) throw noSuchRoom(this.roomId);

        const draft = new RoomDraft(before, this.lines, this.name, conflicts > 0);
        const result = await change(draft);
        const unchanged = draft.writes.length === 0 && !differs(draft.state, before);
        if (!unchanged) {
          const version = this.#version ?? 0;
          // Should the commit throw, nobody knows whether it happened, so the next change must read first.
          this.#version = undefined;
          const writes = [roomStates.put(this.#id, draft.state, version), ...draft.writes];
          if (version === 0) writes.push(...listInSpace(draft.state));
          if (!(await store.commit(writes, { sync: options.sync })).ok) continue;
          this.#adopt(draft, version + 1);
        }
        options.onCommitted?.(result);
        if (draft.appended.length > 0) this.#options.onStored(draft.state.room, draft.appended);
        if (draft.changed.length > 0) this.#options.onChanged(draft.state.room, draft.changed);
        return result;
      }
      throw new GreenroomError("storage_error", {
        message: `The room "${this.roomId}" kept changing while a commit to it was being made.`,
        hint: "Try again. If it persists, send this room's messages to fewer processes.",
      });
    });
  }

  /** Erased lines included. */
  async range(range: LogRange): Promise<Line[]> {
    return toLines(await this.#options.store.logs.range(this.name, range));
  }

  /** The last `limit` lines before `before` that pass `keep`, oldest first. */
  async last(limit: number, before: number | undefined, keep: (line: Line) => boolean): Promise<Line[]> {
    let found: Line[] = [];
    for (let size = limit; found.length < limit; size = PAGE) {
      const page = await this.range({ before, limit: size, newest: true });
      found = [...page.filter(keep), ...found];
      if (page.length < size) break;
      before = page[0]?.seq;
    }
    return found.slice(-limit);
  }

  async byId(ids: readonly string[]): Promise<Line[]> {
    return ids.length === 0 ? [] : toLines(await this.#options.store.logs.byId(this.name, ids));
  }

  /** From the cache where it can. Erased lines are left out. */
  async bySeq(seqs: readonly number[]): Promise<Line[]> {
    // The lines that are asked for are nearly always the last.
    const first = seqs.reduce((least, seq) => Math.min(least, seq), Number.POSITIVE_INFINITY);
    const since = this.lines.slice(this.lines.findLastIndex(({ seq }) => seq < first) + 1);
    const cached = since.filter(({ seq }) => seqs.includes(seq));
    if (cached.length === seqs.length) return cached;
    return toLines(await this.#options.store.logs.bySeq(this.name, seqs)).filter((line) => !line.erased);
  }

  #inOrder<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(work);
    this.#last = result.then(ignore, ignore);
    return result;
  }

  #adopt({ state, lines }: RoomDraft, version: number): void {
    const { recentLines } = this.#options;
    this.#version = version;
    this.state = state;
    this.lines = lines.length > recentLines ? lines.slice(-recentLines) : lines;
  }

  async #load(afresh = false): Promise<RoomState | undefined> {
    const { store, recentLines } = this.#options;
    const record = await roomStates.get(store, this.#id);
    if (!record || (record.version === this.#version && !afresh)) return record && this.state;

    const { head, edits } = record.value;
    const known =
      !afresh && this.state?.edits === edits && head - this.state.head < recentLines
        ? this.state.head
        : undefined;
    const live = (line: Line) => !line.erased;
    if (known === undefined) this.lines = await this.last(recentLines, head + 1, live);
    else if (known < head)
      this.lines = [
        ...this.lines,
        ...(await this.range({ after: known, limit: head - known })).filter(live),
      ].slice(-recentLines);
    this.state = await this.#withMembers(record.value);
    this.#version = record.version;
    return this.state;
  }

  /** 0.1.0 let anyone join a direct room. Those who did are read from its log, and stored with its next change. */
  async #withMembers(state: RoomState): Promise<RoomState> {
    const { room, hasSpeaker, privateTo, head, characterId } = state;
    if (room.kind !== "direct" || room.person || !hasSpeaker || state.members) return state;
    const members = new Set(privateTo ? [privateTo] : []);
    for (let after = 0; after < head; after += PAGE)
      for (const { from } of await this.range({ after, limit: PAGE }))
        if (from && from.id !== characterId) members.add(from.id);
    return { ...state, members: [...members] };
  }
}
