import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { callTool } from "greenroom/testing";
import { connectMcp, type McpOptions, type McpServer, type McpWorkerOptions } from "greenroom/workers";
import { expect, onTestFinished } from "vitest";
import { character } from "./character-rig.ts";
import { ask, relaying } from "./work-scripts.ts";

export async function connect(options: McpOptions): Promise<McpServer> {
  const server = await connectMcp(options);
  onTestFinished(() => server.close());
  return server;
}

/** Runs a script's HTTP server, on loopback alone, for the length of a test. */
export async function listening(script: string, args: string[], port = 0) {
  const child = fork(script, args, {
    execArgv: ["--import", join(import.meta.dirname, "loopback-only.ts")],
    env: { PORT: String(port) },
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const exited = once(child, "exit");
  async function kill() {
    child.kill("SIGKILL");
    await exited;
  }
  onTestFinished(kill);
  const [bound] = await once(child, "message");
  expect(bound.address).toBe("127.0.0.1");
  return { url: `http://127.0.0.1:${bound.port}/mcp`, port: bound.port, kill };
}

/** A character with these of the server's tools. `use` has an owner ask for one, directly, and it relays the report. */
export function granted(server: McpServer, tools: McpWorkerOptions["tools"]) {
  const grants = tools.map((tool) => ({
    ...(typeof tool === "string" ? { name: tool } : tool),
    direct: true,
  }));
  const worker = server.worker({ description: "Odd jobs.", tools: grants });
  let wanted = callTool("");
  const app = character((request) => relaying(wanted)(request), { workers: [worker] });
  function use(tool: string, input = {}) {
    wanted = callTool(tool, input);
    return app.mira.hear(ask("Go.", { room: { id: crypto.randomUUID(), kind: "direct" } })).outcome;
  }
  async function approve(asked: ReturnType<typeof use>) {
    const outcome = await asked;
    if (outcome.status !== "waiting") throw new Error(`Nothing to approve: ${JSON.stringify(outcome)}`);
    return app.mira.resume(outcome.request.id, { by: "ann", approve: true }).outcome;
  }
  return { ...app, worker, use, approve };
}
