import { type Clock, GreenroomError } from "@greenroom/core";
import type { ClientOptions, WebSocket } from "ws";

const HANDSHAKE_MS = 10_000;

/** Resolves when the socket has closed, and rejects if an error closed it. */
export function closed(socket: WebSocket): Promise<void> {
  return new Promise((resolve, reject) => socket.on("error", reject).on("close", () => resolve()));
}

/** Ends a socket whose peer has refused our credentials, so that `closed` rejects. */
export function turnedAway(socket: WebSocket, message: string, hint: string): void {
  socket.emit("error", new GreenroomError("unauthorized", { message, hint }));
  socket.terminate();
}

/** Dials, hands the socket to `use` before it opens, and lasts until it closes or `signal` aborts. */
export async function dial(
  url: string,
  { signal, ...options }: ClientOptions & { signal: AbortSignal },
  use: (socket: WebSocket) => void,
): Promise<void> {
  const { WebSocket } = await import("ws");
  if (signal.aborted) return;
  const socket = new WebSocket(url, { handshakeTimeout: HANDSHAKE_MS, ...options });
  const hangUp = () => socket.terminate();
  signal.addEventListener("abort", hangUp);
  use(socket);
  await closed(socket).finally(() => signal.removeEventListener("abort", hangUp));
}

/** Returns the function that gives the peer this long to be heard from again, before it is cut off. */
export function watchdog(socket: WebSocket, clock: Clock): (patienceMs: number) => void {
  let cancel = () => {};
  socket.on("close", () => cancel());
  return (patienceMs) => {
    cancel();
    cancel = clock.after(patienceMs, () => socket.terminate(), { background: true });
  };
}

/** Calls back at an interval for as long as the socket lives. */
export function whileOpen(socket: WebSocket, clock: Clock, everyMs: number, callback: () => void): void {
  const tick = () => {
    cancel = clock.after(everyMs, tick, { background: true });
    callback();
  };
  let cancel = clock.after(everyMs, tick, { background: true });
  socket.on("close", () => cancel());
}
