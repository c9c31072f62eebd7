import {
  COMMAND_WORDINGS,
  type Command,
  type CommandCall,
  type CommandWording,
  commandWordingFor,
  type FeatureHost,
  type FeatureParts,
  type Line,
  type Message,
  type RoomRef,
} from "@greenroom/core";
import { say, updateSettings } from "../rooms/control.ts";
import { type OpenRoom, withoutBlanks } from "../rooms/open-room.ts";
import type { Rooms } from "../rooms/rooms.ts";
import { roomsSpokenIn } from "../rooms/stored/room-audience.ts";
import { settingsOf } from "../rooms/stored/room-settings.ts";
import { isChatOf, type RoomState, roomKeys, roomStates } from "../rooms/stored/room-state.ts";
import type { StoredOwners } from "./owners.ts";
import type { WaitingRooms } from "./waiting-rooms.ts";

const MOST_LISTED = 20;
const LINES_FOR_LANGUAGE = 20;

/** Something that asks to be heard in a room. */
export interface Entrant {
  readonly room: RoomRef;
  readonly line: Omit<Line, "seq">;
  readonly channel: string | undefined;
}

interface AdmissionParts {
  readonly isClosed: boolean;
  readonly rooms: Rooms;
  readonly owners: StoredOwners;
  readonly waiting: WaitingRooms;
}

/** Decides which rooms the character is in at all, before anything from them is stored. */
export class Admission {
  readonly #parts: AdmissionParts;

  constructor(parts: AdmissionParts) {
    this.#parts = parts;
  }

  /**
   * Whether a channel, or without one the host, is heard in a room as it is stored. That a room exists opens nothing,
   * since the host makes one by changing a setting or importing a line. One that a channel has been heard in stays open.
   */
  isOpen(state: RoomState | undefined, channel: string | undefined): boolean {
    const allowed = state?.settings?.allowed;
    if (allowed !== undefined) return allowed;
    return !this.#parts.isClosed || channel === undefined || Boolean(state?.channel && state.head > 0);
  }

  /** False for a room that is known to be open, which then costs no read. */
  mustCheck({ log }: OpenRoom, channel: string | undefined): boolean {
    return !this.isOpen(log.state, channel);
  }

  async admits(open: OpenRoom, entrant: Entrant): Promise<boolean> {
    const { waiting } = this.#parts;
    const { room, channel } = entrant;
    const state = await open.log.refresh();
    if (this.isOpen(state, channel)) return true;
    if (!channel) return false;

    const early = state?.settings?.allowed === false ? undefined : await waiting.decision(room.id);
    if (early) {
      const settings = settingsOf({ settings: { ...early, ...state?.settings } }, open.services.clock.now());
      await updateSettings(open, settings, { ref: room, channel });
    }
    if (early?.allowed) return true;
    const isRefused = (early ?? state?.settings)?.allowed === false;
    if (await this.#isOpenedByOwner(open, entrant, isRefused)) {
      await updateSettings(open, { allowed: true }, { ref: room, channel });
      await waiting.remove(room.id);
      return true;
    }
    const added = isRefused ? undefined : await waiting.add(withoutBlanks(room), channel);
    if (added) open.services.events.emit("room.waiting", { room, channel });
    if (added?.mayTell) await this.#tellOwners(open, channel).catch(open.services.events.failed);
    return false;
  }

  /** What `admits` would say of an ordinary message, with nothing stored and nobody told. */
  async wouldAdmit(open: OpenRoom, room: RoomRef, personId: string, channel: string): Promise<boolean> {
    const { waiting, owners } = this.#parts;
    await open.stored();
    const state = await open.log.refresh();
    if (this.isOpen(state, channel)) return true;
    if (state?.settings?.allowed === false) return false;
    const early = await waiting.decision(room.id);
    return early ? early.allowed === true : room.kind === "direct" && owners.has(personId);
  }

  /** Takes a message that holds an owner's code. Right or wrong, it is never stored. */
  async claim(
    open: OpenRoom,
    { room, from, text }: Message,
    secret: string,
    channel: string | undefined,
  ): Promise<void> {
    const { owners, waiting } = this.#parts;
    if (from.bot || !(await owners.claim(secret, from, channel))) return;
    open.services.events.emit("owner.added", { person: from });

    const state = await open.log.refresh();
    const isTheirs = room.kind === "direct" && (!state?.hasSpeaker || isChatOf(state, from.id));
    if (isTheirs) {
      await updateSettings(open, { allowed: true }, { ref: room, channel, personId: from.id });
      await waiting.remove(room.id);
    } else if (!state || !this.isOpen(state, channel)) return;
    await say(open, { text: commandWordingFor(from.name + text).nowOwner, command: true });
  }

  /** An owner's own direct chat needs no allowing, and in any other room they can send `/allow`. */
  async #isOpenedByOwner(
    { services }: OpenRoom,
    { room, line }: Entrant,
    isRefused: boolean,
  ): Promise<boolean> {
    const command = services.features.commandIn(line);
    const allows =
      command?.text === "" &&
      COMMAND_WORDINGS.some(({ ownerCommands }) => ownerCommands.allow[0] === command.name);
    const mayOpen = allows || (room.kind === "direct" && !isRefused);
    return mayOpen && line.from !== undefined && this.#parts.owners.has(line.from.id);
  }

  async #tellOwners({ log, services: { store, self, channels } }: OpenRoom, channel: string): Promise<void> {
    const { owners, rooms } = this.#parts;
    for (const { id, name = "" } of await owners.list()) {
      const spoken = (await roomsSpokenIn(store, self.id, id)).map((roomId) => roomKeys.id(self.id, roomId));
      const chat = (await roomStates.getMany(store, spoken))
        .map((found) => found?.value)
        .find(
          (state) =>
            state?.channel === channel && state.room.person === id && state.settings?.allowed !== false,
        );
      if (!chat) continue;
      await rooms.use(chat.room.id, async (open) => {
        const lines = await open.log.last(LINES_FOR_LANGUAGE, undefined, ({ erased }) => !erased);
        const written = lines.findLast(({ from }) => from?.id === id)?.text ?? name;
        await say(open, {
          text: commandWordingFor(written).roomWaits(log.roomId, channels.get(channel)?.commandPrefix ?? "/"),
        });
      });
    }
  }
}

function ownerCommands(host: FeatureHost, waiting: WaitingRooms, words: CommandWording): [string, Command][] {
  async function decide(room: string, allowed: boolean): Promise<string> {
    const isKnown = (await waiting.list()).some(({ id }) => id === room) || (await host.rooms.get(room));
    if (!isKnown) return words.noSuchRoom;
    await host.rooms.update({ room, allowed });
    return allowed ? words.allowed : words.refused;
  }
  async function list({ room }: CommandCall): Promise<string> {
    // The ids of direct rooms tell who has written to the character, which is not for a group to hear.
    if (room.kind === "group") return words.roomsInPrivate;
    const newest = (await waiting.list()).slice(-MOST_LISTED);
    return newest.map(({ id }) => id).join("\n") || words.noRoomWaits;
  }
  const command = (key: keyof CommandWording["ownerCommands"], run: Command["run"]): [string, Command] => {
    const [name, description] = words.ownerCommands[key];
    return [name, { description, run }];
  };
  return [
    command("rooms", list),
    command("allow", ({ text, room }) => decide(text || room.id, true)),
    command("refuse", ({ text }) => (text ? decide(text, false) : words.noSuchRoom)),
  ];
}

/** The commands with which owners decide on rooms from a chat. */
export const admissionParts = (host: FeatureHost, waiting: WaitingRooms): FeatureParts => ({
  commands: Object.fromEntries(COMMAND_WORDINGS.flatMap((words) => ownerCommands(host, waiting, words))),
});
