// Preloaded into a server that would listen on every interface. It listens on loopback, and says where.
import { Server } from "node:net";

const { listen } = Server.prototype;

Server.prototype.listen = function (this: Server, port: unknown) {
  return listen.call(this, { host: "127.0.0.1", port: Number(port) }, () => process.send?.(this.address()));
} as Server["listen"];

process.on("disconnect", () => process.exit());
