import type { Character, ErrorInfo } from "greenroom";
import {
  type Channel,
  type ConnectionState,
  defineCollection,
  isAbandoned,
  LEASE_RENEW_MS,
  type Lease,
  newLease,
  systemClock,
  toError,
} from "greenroom/core";
import type { Config } from "../project/define-config.ts";
import type { Workspace } from "../wiring.ts";
import { type ChannelSettings, createChannel, withoutTokens } from "./channel-types.ts";
import type { Member, StoredChannel } from "./members.ts";
import { Relay } from "./relay.ts";

/** A channel that has started redials by itself. One that could not start is tried again after this. */
const RESTART_MS = 30_000;

/** Of the servers on one store, one connects the channels. Two logins would hear and answer everything twice. */
const leases = defineCollection<Lease>("console-channel-lease");

/** `elsewhere`: another server on this store has it. */
export type ChannelState = ConnectionState | { readonly status: "elsewhere" };

/** One character's channel, as it stands in this process. */
export interface OpenChannel {
  readonly name: string;
  /** Its stored settings, encrypted. Absent if it comes from greenroom.config.ts. */
  readonly sealed?: string;
  readonly characterId: string;
  readonly openedAt: number;
  /** These are absent if its settings cannot be decrypted or used. */
  settings?: ChannelSettings;
  channel?: Channel;
  relay?: Relay;
  /** Why it could not be started. */
  error?: ErrorInfo;
  /** The last thing that went wrong besides an outage, such as a room that it could not join. */
  lastFailure?: { readonly at: number; readonly error: ErrorInfo };
}

/** A channel of a project's own need not report its state. */
const STARTED: ConnectionState = { status: "connected" };

const errorOf = (thrown: unknown): ErrorInfo =>
  toError(thrown, "delivery_failed", "Check the channel's settings.").toJSON();

function channelsOf({ channels = {} }: Config, id: string, members: readonly Member[]): readonly Channel[] {
  if (!Array.isArray(channels)) return Object.entries(channels).find(([key]) => key === id)?.[1] ?? [];
  return id === members.find(({ persona }) => persona)?.id ? channels : [];
}

const labelOf = (name: string) => `the settings of the channel "${name}"`;

/** Keeps the channels of the console and of the project connected. Its callers take turns. */
export class Channels {
  readonly #workspace: Workspace;
  readonly #holder = crypto.randomUUID();
  #open: OpenChannel[] = [];
  /** While this server has the lease. */
  #held: { readonly version: number; readonly renewedAt: number } | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  of(characterId: string): OpenChannel[] {
    return this.#open.filter((each) => each.characterId === characterId);
  }

  seal(name: string, settings: ChannelSettings): StoredChannel {
    return { name, sealed: this.#workspace.vault.seal(labelOf(name), JSON.stringify(settings)) };
  }

  stateOf({ channel, error, settings }: OpenChannel): ChannelState {
    if (channel && !this.#held) return { status: "elsewhere" };
    const state = error
      ? ({ status: "down", error } as const)
      : channel && (channel.connection?.state ?? STARTED);
    if (state?.status === "down" && settings)
      return { ...state, error: withoutTokens(state.error, settings) };
    return !state || state.status === "stopped" ? { status: "connecting" } : state;
  }

  /** Connects what is new, and disconnects what is gone. It must be called every few seconds, to keep the lease. */
  async sync(members: readonly Member[], served: (id: string) => Character | undefined): Promise<void> {
    const wanted = members.flatMap(({ id, channels = [] }) =>
      [...channelsOf(this.#workspace.config, id, members), ...channels].map((source) => ({ id, source })),
    );
    const wasHeld = this.#held !== undefined;
    await (wanted.length > 0 ? this.#claim() : this.release());
    const isKept = (open: OpenChannel) =>
      (this.#held || !wasHeld) && !(open.error && Date.now() - open.openedAt > RESTART_MS);
    const next = wanted.map(({ id, source }) => {
      const sealed = "sealed" in source ? source.sealed : undefined;
      const known = this.of(id).find((open) => open.name === source.name && open.sealed === sealed);
      if (known && isKept(known)) return known;
      return "sealed" in source ? this.#prepare(id, source) : this.#prepareOwn(id, source);
    });
    await this.disconnect(this.#open.filter((each) => !next.includes(each)));
    this.#open = next;
    if (this.#held) await Promise.all(next.map((each) => this.#attach(each, served(each.characterId))));
  }

  /** Those that are still stored are connected afresh by the next `sync`. */
  async disconnect(channels: readonly OpenChannel[]): Promise<void> {
    await Promise.all(channels.map(({ relay }) => relay?.stop().catch(console.error)));
    this.#open = this.#open.filter((each) => !channels.includes(each));
  }

  /** Lets another server take the channels at once. */
  async release(): Promise<void> {
    const held = this.#held;
    this.#held = undefined;
    if (held) await this.#workspace.store.commit([leases.delete("lease", held.version)]);
  }

  #prepareOwn(characterId: string, channel: Channel): OpenChannel {
    return { name: channel.name, characterId, openedAt: Date.now(), channel, relay: new Relay(channel) };
  }

  #prepare(characterId: string, stored: StoredChannel): OpenChannel {
    const { vault, media } = this.#workspace;
    const open: OpenChannel = { ...stored, characterId, openedAt: Date.now() };
    try {
      const settings: ChannelSettings = JSON.parse(vault.open(labelOf(stored.name), stored.sealed));
      open.settings = settings;
      open.channel = createChannel(stored.name, settings, media.parts.transcriber);
      open.relay = new Relay(open.channel, (thrown) => {
        if (open.channel?.connection?.state.status === "down") return;
        open.lastFailure = { at: Date.now(), error: withoutTokens(errorOf(thrown), settings) };
      });
    } catch (thrown) {
      open.error = errorOf(thrown);
    }
    return open;
  }

  async #attach(open: OpenChannel, character: Character | undefined): Promise<void> {
    if (!character || open.error) return;
    await open.relay?.attach(character).catch((thrown) => {
      open.error = errorOf(thrown);
    });
  }

  async #claim(): Promise<void> {
    const { store } = this.#workspace;
    const [holder, now] = [this.#holder, Date.now()];
    if (this.#held && now - this.#held.renewedAt < LEASE_RENEW_MS) return;
    const found = await leases.get(store, "lease");
    const isFree =
      !found || found.value.holder === holder || (await isAbandoned(found.value, now, store.presence));
    const [lease, version] = [newLease({ holder, store, clock: systemClock }, 0), found?.version ?? 0];
    const isTaken = isFree && (await store.commit([leases.put("lease", lease, version)])).ok;
    this.#held = isTaken ? { version: version + 1, renewedAt: now } : undefined;
  }
}
