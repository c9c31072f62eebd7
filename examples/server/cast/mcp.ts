import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type ErrorInfo, GreenroomError, type Store, type WorkerSpec } from "greenroom";
import { check, defineCollection, toError } from "greenroom/core";
import { connectMcp, type McpOptions, type McpServer } from "greenroom/workers";
import { z } from "zod";

const CONNECT_MS = 10_000;

export interface McpRecord {
  readonly name: string;
  /** Absent for a server that mcp.json names. */
  readonly remote?: { url: string; headers?: Record<string, string>; trusted?: boolean };
  /** The server's names for the tools that each character has. */
  readonly grants: readonly { character: string; tools: readonly string[] }[];
}

export const mcpRecords = defineCollection<McpRecord>("console-mcp", () => [{ key: "all", order: 0 }]);

export interface Link {
  readonly options: McpOptions;
  readonly fromFile: boolean;
  readonly grants: McpRecord["grants"];
  readonly server?: McpServer;
  readonly error?: ErrorInfo;
}

const fileSchema = z.object({ mcpServers: z.record(z.string(), z.looseObject({})) });

/** Programs to run come only from this file, which no route writes. */
export function readMcpFile(data: string): McpOptions[] {
  const path = join(data, "mcp.json");
  if (!existsSync(path)) return [];
  const hint = 'Write it as { "mcpServers": { "NAME": { "command": "…", "args": [] } } }.';
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (cause) {
    throw new GreenroomError("invalid_options", { message: `${path} cannot be read as JSON.`, hint, cause });
  }
  const { mcpServers } = check(fileSchema, json, { what: path, hint, code: "invalid_options" });
  // `connectMcp` checks the rest. Other programs' files state a `type`, which the other fields imply.
  return Object.entries(mcpServers).map(([name, { type: _, ...rest }]) => ({ ...rest, name }) as McpOptions);
}

export const connect = (options: McpOptions): Promise<McpServer> =>
  connectMcp({ connectTimeoutMs: CONNECT_MS, ...options });

async function reach(options: McpOptions, known: Link | undefined): Promise<Pick<Link, "server" | "error">> {
  if (known && JSON.stringify(known.options) === JSON.stringify(options)) return known;
  try {
    return { server: await connect(options) };
  } catch (thrown) {
    const { code, message, hint } = toError(thrown, "tool_failed", "Check that the server is running.");
    return { error: { code, message, hint } };
  }
}

/** Every configured server. Those in `known` are not reached again, and one that is down stops nothing. */
export async function openLinks(store: Store, filed: readonly McpOptions[], known: readonly Link[]) {
  const records = new Map<string, McpRecord>();
  for await (const { value } of mcpRecords.scan(store, { keys: ["all"] })) records.set(value.name, value);
  const added = [...records.values()].flatMap(({ name, remote }) =>
    remote && !filed.some((each) => each.name === name) ? { name, ...remote } : [],
  );
  const open = async (options: McpOptions): Promise<Link> => {
    const [fromFile, record] = [filed.includes(options), records.get(options.name)];
    const { server, error } = await reach(
      options,
      known.find((link) => link.options.name === options.name),
    );
    // What was granted of one server does not pass to another that takes its name.
    const grants = record && fromFile === !record.remote ? record.grants : [];
    return { options, fromFile, grants, server, error };
  };
  return Promise.all([...filed, ...added].map(open));
}

/** The granted tools that the server still offers. */
export function grantedTools({ server, grants }: Link, characterId: string): string[] {
  const granted = grants.find(({ character }) => character === characterId)?.tools ?? [];
  return granted.filter((tool) => server?.tools.some(({ name }) => name === tool));
}

export const workerOf = (server: McpServer, tools: readonly string[]): WorkerSpec =>
  server.worker({
    name: `mcp_${server.name}`,
    description: `Uses these tools of ${server.name}: ${tools.join(", ")}.`,
    tools,
  });
