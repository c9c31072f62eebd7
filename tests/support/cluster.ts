// Server processes on one Postgres, and a client that treats them as a load balancer would.
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const TOKEN = "a-token-for-the-cluster-tests";

export interface Node {
  readonly child: ChildProcess;
  readonly url: string;
  /** The name that its leases carry. */
  readonly process: string;
}

export async function startNode(database: string, effects: string): Promise<Node> {
  const child = fork(join(import.meta.dirname, "cluster-node.ts"), [database, effects, TOKEN], {
    execArgv: ["--conditions=greenroom-source"],
  });
  const [ready] = await once(child, "message", { signal: AbortSignal.timeout(60_000) });
  return { child, ...ready };
}

interface Options {
  readonly body?: object;
  readonly accept?: string;
  readonly timeoutMs?: number;
}

/** Resolves once the headers are in. With a body it is a POST. */
export async function send(
  node: Node,
  path: string,
  { body, accept = "*/*", timeoutMs = 30_000 }: Options = {},
) {
  const request = httpRequest(`${node.url}/api/characters/Mira${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json", accept },
    signal: AbortSignal.timeout(timeoutMs),
  });
  const [response] = await once(request.on("error", () => {}).end(body && JSON.stringify(body)), "response");
  return (response as IncomingMessage).on("error", () => {});
}

export async function call(node: Node, path: string, options?: Options) {
  const response = await send(node, path, options);
  return { status: response.statusCode, ...((await json(response)) as object) };
}
