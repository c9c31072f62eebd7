import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { toError } from "@greenroom/core";
import type { WebSocket } from "ws";
import { LARGEST_FRAME_BYTES } from "./link.ts";

const digest = (text: string) => createHash("sha256").update(text).digest();

function tokenOf({ headers, url = "" }: IncomingMessage): string | null | undefined {
  const bearer = /^(?:Bearer|Token) (.+)$/i.exec(headers.authorization ?? "")?.[1];
  return bearer ?? URL.parse(url, "ws://localhost")?.searchParams.get("access_token");
}

/** Waits for a OneBot implementation to dial in. Whoever does can speak as anyone, so it must hold the token. */
export async function listen(
  { port, host, token, report }: { port: number; host: string; token: string; report(error: Error): void },
  onSocket: (socket: WebSocket, role: { takesCalls: boolean }) => void,
): Promise<{ port: number; close(): Promise<void> }> {
  const { WebSocketServer } = await import("ws");
  const accounts = new Map<WebSocket, unknown>();
  function refusalOf(request: IncomingMessage): number | undefined {
    const given = tokenOf(request);
    if (!given) return 401;
    if (!timingSafeEqual(digest(given), digest(token))) return 403;
    // Replies would go out from the wrong account.
    return [...accounts.values()].some((id) => id !== request.headers["x-self-id"]) ? 409 : undefined;
  }
  const server = new WebSocketServer({
    port,
    host,
    maxPayload: LARGEST_FRAME_BYTES,
    verifyClient({ req }, done) {
      const status = refusalOf(req);
      done(!status, status);
    },
  });
  server.on("connection", (socket, { headers }) => {
    accounts.set(socket, headers["x-self-id"]);
    socket.on("close", () => accounts.delete(socket));
    onSocket(socket, { takesCalls: String(headers["x-client-role"]).toLowerCase() !== "event" });
  });
  await once(server, "listening").catch((error) => {
    throw toError(error, "invalid_options", "Choose another `listen.port` or `listen.host`.");
  });
  server.on("error", report);
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      for (const socket of server.clients) socket.terminate();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}
