import { type Clock, GreenroomError, sleep } from "@greenroom/core";
import type { WebSocket } from "ws";
import * as z from "zod";
import { refusedForNow, unknownResult } from "../errors.ts";
import { parseJson } from "../net/json.ts";
import { turnedAway, watchdog, whileOpen } from "../net/socket.ts";

export const LARGEST_FRAME_BYTES = 50 * 2 ** 20;
/** @limit Wait for OneBot's answer */
const ACTION_TIMEOUT_MS = 15_000;
/**
 * Long enough for either side to redial.
 * @limit Wait for OneBot's connection
 */
const CONNECTION_WAIT_MS = 20_000;
const PING_MS = 30_000;

const frameSchema = z.looseObject({
  post_type: z.string().optional(),
  echo: z.unknown().optional(),
  retcode: z.number().optional(),
});
type Frame = z.output<typeof frameSchema>;

const MALFORMED = 1400;
const UNSUPPORTED = 1404;
const TOKEN_REFUSED = [1401, 1403];
/** NapCat reports a send that QQ never confirmed as a failure, though it may well have arrived. */
const TIMED_OUT = /time(?:d )?out|超时/i;

export const isUnsupported = (error: unknown): boolean =>
  error instanceof Error && error.cause === UNSUPPORTED;

function resultOf(action: string, { retcode, data, message, wording }: Frame): unknown {
  if (retcode === 0 || retcode === 1) return data;
  const why = `${action} failed with code ${retcode}. ${wording || message || ""}`.trim();
  if (TIMED_OUT.test(why)) throw unknownResult(why);
  const hint = "Check that the account is online and may write in this room.";
  // Other codes do not tell a mute from an account that is offline for a moment.
  const fault =
    retcode === MALFORMED || retcode === UNSUPPORTED ? ({ kind: "permanent" } as const) : undefined;
  throw new GreenroomError("delivery_failed", { message: why, hint, fault, cause: retcode });
}

/** Calls and events over whichever sockets are open, whoever dialled them. */
export class Link {
  readonly #clock: Clock;
  readonly #callable = new Set<WebSocket>();
  readonly #calls = new Map<unknown, { socket: WebSocket; settle(frame?: Frame): void }>();
  /** Aborts at each new connection, which wakes the calls that wait for one. */
  #connected = new AbortController();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Takes a socket that is open, or about to be. */
  attach(socket: WebSocket, onEvent: (event: unknown) => void, { takesCalls = true } = {}): void {
    const opened = () => {
      whileOpen(socket, this.#clock, PING_MS, () => socket.ping());
      if (!takesCalls) return;
      this.#callable.add(socket);
      this.#connected.abort();
      this.#connected = new AbortController();
    };
    if (socket.readyState === socket.OPEN) opened();
    else socket.once("open", opened);

    // Heartbeats are optional, and every WebSocket answers a ping.
    const expect = watchdog(socket, this.#clock);
    const alive = () => expect(2.5 * PING_MS);
    alive();
    socket.on("pong", alive).on("message", (bytes) => {
      alive();
      const frame = readFrame(String(bytes));
      if (frame?.post_type) onEvent(frame);
      // NapCat opens the socket before it checks the token.
      else if (TOKEN_REFUSED.includes(frame?.retcode ?? 0) && !frame?.echo)
        turnedAway(socket, "The OneBot side refused the token.", "Set `token` to its access token.");
      else if (frame) this.#calls.get(frame.echo)?.settle(frame);
    });
    socket.on("close", () => {
      this.#callable.delete(socket);
      for (const call of this.#calls.values()) if (call.socket === socket) call.settle();
    });
  }

  /** Sends an action once. If no answer comes, nobody knows whether it was carried out. */
  async call(
    action: string,
    params: object,
    signal: AbortSignal,
    timeoutMs = ACTION_TIMEOUT_MS,
  ): Promise<unknown> {
    const newest = () => [...this.#callable].findLast(({ readyState, OPEN }) => readyState === OPEN);
    if (!newest())
      await sleep(this.#clock, CONNECTION_WAIT_MS, AbortSignal.any([signal, this.#connected.signal]));
    const socket = newest();
    if (!socket || signal.aborted)
      throw refusedForNow(`${action} was not sent, for lack of a connection to the OneBot side.`);

    const echo = crypto.randomUUID();
    const { promise, resolve: settle } = Promise.withResolvers<Frame | undefined>();
    const giveUp = () => settle(undefined);
    const cancel = this.#clock.after(timeoutMs, giveUp);
    signal.addEventListener("abort", giveUp);
    this.#calls.set(echo, { socket, settle });
    socket.send(JSON.stringify({ action, params, echo }));
    const frame = await promise;
    cancel();
    signal.removeEventListener("abort", giveUp);
    this.#calls.delete(echo);
    if (!frame) throw unknownResult(`${action} was sent, and no answer came.`);
    return resultOf(action, frame);
  }
}

function readFrame(text: string): Frame | undefined {
  try {
    return frameSchema.parse(parseJson(text));
  } catch {
    return undefined;
  }
}
