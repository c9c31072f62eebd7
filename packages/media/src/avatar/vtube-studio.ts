import {
  type Clock,
  checkOptions,
  defineCollection,
  type ErrorInfo,
  GreenroomError,
  having,
  type Repertoire,
  type Store,
  sleep,
  storeKey,
  systemClock,
  toError,
} from "@greenroom/core";
import * as z from "zod";
import type { Avatar, AvatarCue } from "./cues.ts";
import type { AvatarModel } from "./models.ts";
import { type Pose, Puppet } from "./vtube-puppet.ts";
import { errorIdOf, VtubeSocket } from "./vtube-socket.ts";

export interface VtubeStudioOptions {
  /** Keeps the access token and the mappings. */
  readonly store: Store;
  /** Default: `ws://localhost:8001`. */
  readonly url?: string;
  /** Shown in VTube Studio when it asks for permission. Default: `Greenroom`. */
  readonly pluginName?: string;
  /** The tracking input that the model's mouth follows. Default: `MouthOpen`. */
  readonly mouthParameter?: string;
  readonly clock?: Clock;
}

export interface VtubeStudioStatus {
  /** `denied` lasts until `connect` is called again. `connecting` retries by itself. */
  readonly state: "off" | "connecting" | "awaiting_permission" | "connected" | "denied";
  readonly model?: AvatarModel;
  /** The last thing that went wrong. */
  readonly error?: ErrorInfo;
}

/** A connection to VTube Studio, from {@link vtubeStudio}. */
export interface VtubeStudio extends Avatar {
  /** Resolves once it is connected, and rejects if this try fails. The first cue connects too. */
  connect(): Promise<void>;
  status(): VtubeStudioStatus;
  /** Takes off our expression, and disconnects until `connect` is called. */
  close(): Promise<void>;
}

const optionsSchema = z.strictObject({
  store: having("commit", "a store").transform((store) => store as Store),
  url: z.url({ protocol: /^wss?$/ }).default("ws://localhost:8001"),
  pluginName: z.string().min(3).max(32).default("Greenroom"),
  mouthParameter: z.string().min(1).default("MouthOpen"),
  clock: z.custom<Clock>().default(() => systemClock),
});

type Settings = z.output<typeof optionsSchema>;

const tokens = defineCollection<{ token: string }>("vtube-studio-tokens");
const PERMISSION_TIMEOUT_MS = 10 * 60_000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;
const UNAUTHENTICATED = 8;
const DENIED = 50;

/** A revoked token gets an ordinary answer that says no. Then, as at first, a person has to allow us. */
async function authenticate(socket: VtubeSocket, { store, url, pluginName }: Settings, onAsk: () => void) {
  const plugin = { pluginName, pluginDeveloper: "Greenroom" };
  const key = storeKey(url, pluginName);
  const accepts = async (authenticationToken: string) =>
    z
      .object({ authenticated: z.boolean() })
      .parse(await socket.request("Authentication", { ...plugin, authenticationToken })).authenticated;
  await socket.request("APIState");
  const known = (await tokens.get(store, key))?.value.token;
  if (known && (await accepts(known))) return;
  onAsk();
  const answer = await socket.request("AuthenticationToken", plugin, PERMISSION_TIMEOUT_MS);
  const { authenticationToken: token } = z.object({ authenticationToken: z.string() }).parse(answer);
  await store.commit([tokens.put(key, { token })]);
  if (await accepts(token)) return;
  const message = "VTube Studio refused the token that it had just given.";
  throw new GreenroomError("engine_failed", { message, hint: "Connect again.", cause: DENIED });
}

class Client implements VtubeStudio {
  readonly #settings: Settings;
  readonly #pose: Pose = { emotion: "normal", activeFiles: new Set() };
  #state: VtubeStudioStatus["state"] = "off";
  #error: GreenroomError | undefined;
  #socket: VtubeSocket | undefined;
  #puppet: Puppet | undefined;
  #waiting: PromiseWithResolvers<void>[] = [];
  #running: Promise<void> | undefined;
  #pause = new AbortController();
  #isStopped = false;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  get repertoire(): Repertoire | undefined {
    return this.#puppet?.repertoire;
  }

  status(): VtubeStudioStatus {
    return { state: this.#state, model: this.#puppet?.model, error: this.#error?.toJSON() };
  }

  show(cue: AvatarCue): void {
    if (!this.#isStopped) this.#running ??= this.#stayConnected();
    if (cue.type === "mouth")
      this.#puppet?.moveMouth(this.#settings.mouthParameter, cue.open).catch(this.#onError);
    if (cue.type !== "expression") return;
    this.#pose.emotion = cue.emotion;
    this.#puppet?.express(cue.gesture).catch(this.#onError);
  }

  async connect(): Promise<void> {
    if (this.#isStopped) await this.#running;
    if (this.#state === "connected") return;
    const attempt = Promise.withResolvers<void>();
    this.#waiting.push(attempt);
    this.#isStopped = false;
    this.#pause.abort();
    this.#running ??= this.#stayConnected();
    return attempt.promise;
  }

  async close(): Promise<void> {
    this.#isStopped = true;
    await this.#puppet?.release().catch(() => {});
    this.#socket?.close();
    this.#pause.abort();
    await this.#running;
    this.#state = "off";
  }

  readonly #onError = (thrown: unknown): void => {
    const error = toError(thrown, "engine_failed", "Check that the address is VTube Studio's.");
    const errorId = errorIdOf(error);
    this.#error = error;
    // Asking again unbidden would put the window in front of the streamer over and over.
    this.#isStopped ||= errorId === DENIED;
    if (errorId === DENIED || errorId === UNAUTHENTICATED) this.#socket?.close();
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  };

  async #stayConnected(): Promise<void> {
    for (let waitMs = FIRST_RETRY_MS; !this.#isStopped; waitMs = Math.min(2 * waitMs, LONGEST_RETRY_MS)) {
      this.#state = "connecting";
      const socket = new VtubeSocket(this.#settings.url);
      this.#socket = socket;
      try {
        await this.#open(socket);
        waitMs = FIRST_RETRY_MS;
        await socket.closed;
      } catch (error) {
        this.#onError(error);
      }
      socket.close();
      this.#puppet = undefined;
      this.#state = this.#isStopped ? "denied" : "connecting";
      this.#pause = new AbortController();
      if (!this.#isStopped) await sleep(this.#settings.clock, waitMs, this.#pause.signal);
    }
    this.#running = undefined;
  }

  async #open(socket: VtubeSocket): Promise<void> {
    await authenticate(socket, this.#settings, () => {
      this.#state = "awaiting_permission";
    });
    const puppet = new Puppet(socket, this.#settings.store, this.#pose);
    this.#puppet = puppet;
    socket.onEvent = () => void puppet.load().catch(this.#onError);
    for (const eventName of ["ModelLoadedEvent", "ModelConfigChangedEvent"]) {
      await socket.request("EventSubscription", { eventName, subscribe: true, config: {} });
    }
    await puppet.load();
    this.#state = "connected";
    this.#error = undefined;
    for (const { resolve } of this.#waiting.splice(0)) resolve();
  }
}

/**
 * An avatar in VTube Studio: expressions, hotkeys for gestures, and lip sync. It reconnects by itself. It shows one
 * expression at a time, and presses only animation and expression hotkeys.
 */
export const vtubeStudio = (options: VtubeStudioOptions): VtubeStudio =>
  new Client(checkOptions("vtubeStudio", optionsSchema, options));
