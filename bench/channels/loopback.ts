import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type WebSocket, WebSocketServer } from "ws";

/** A server that answers each HTTP path with JSON, and hands over the first WebSocket to dial it. */
export async function loopback(answer: (path: string, port: number) => unknown = () => ({})) {
  const server = createServer(async (request, response) => {
    await text(request);
    const body = JSON.stringify(answer(request.url ?? "", port));
    response.writeHead(200, { "content-type": "application/json" }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const sockets = new WebSocketServer({ server });
  return {
    origin: `http://127.0.0.1:${port}`,
    url: `ws://127.0.0.1:${port}`,
    socket: new Promise<WebSocket>((resolve) => sockets.once("connection", resolve)),
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      server.close();
    },
  };
}
