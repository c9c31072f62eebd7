import {
  checkOptions,
  defineWorker,
  GreenroomError,
  type JsonSchema,
  type ToolSpec,
  type WorkerSpec,
} from "@greenroom/core";
import { Link } from "./link.ts";
import { type McpGrant, type McpOptions, type McpWorkerOptions, readGrants, schemaFor } from "./options.ts";
import { loadSdk } from "./session.ts";
import { asTool } from "./tool.ts";

/** A tool as an MCP server describes it. */
export interface McpToolInfo {
  /** The server's name for it. */
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
  /** Whether it runs without confirmation: the server is trusted, and has always declared it read-only. */
  readonly readOnly: boolean;
}

/** A connected MCP server, from {@link connectMcp}. `worker` offers the tools that you choose to a character. */
export interface McpServer {
  readonly name: string;
  /** What the server offers now. No character has any of it until `worker` names it. */
  readonly tools: readonly McpToolInfo[];
  /** A worker with the named tools. Throws `invalid_options` if the server lacks one. */
  worker(options: McpWorkerOptions): WorkerSpec;
  /** Reads its tools again, reconnecting if need be. Throws `tool_failed` while the server is down. */
  check(): Promise<void>;
  /**
   * Ends the session. A stdio server gets SIGTERM after 2 seconds and SIGKILL after 4, and its own children get no
   * signal.
   */
  close(): Promise<void>;
}

/** The granted tools as the server describes them now. */
function following(link: Link, grants: readonly McpGrant[]): () => readonly ToolSpec[] {
  let seen: Link["listed"] | undefined;
  let tools: ToolSpec[] = [];
  return () => {
    if (seen === link.listed) return tools;
    tools = grants.flatMap((grant) => {
      const listed = link.listed.get(grant.name);
      return listed ? asTool(link, listed, grant) : [];
    });
    seen = link.listed;
    return tools;
  };
}

function workerOf(link: Link, options: McpWorkerOptions): WorkerSpec {
  const { name } = link.options;
  const grants = readGrants(options?.tools);
  const missing = grants.find((grant) => !link.listed.has(grant.name));
  if (!missing)
    return defineWorker({ ...options, name: options.name ?? name, tools: following(link, grants) });
  throw new GreenroomError("invalid_options", {
    message: `The MCP server "${name}" has no tool "${missing.name}".`,
    hint: `Its tools: ${[...link.listed.keys()].join(", ") || "none"}.`,
  });
}

/** Starts or reaches an MCP server, and reads its tools. Throws `tool_failed` if it does not answer. */
export async function connectMcp(options: McpOptions): Promise<McpServer> {
  checkOptions("connectMcp", schemaFor(options), options);
  const link = new Link(await loadSdk(), options);
  try {
    await link.refresh();
  } catch (error) {
    await link.close();
    throw error;
  }
  return {
    name: options.name,
    get tools() {
      return [...link.listed.values()].map(
        ({ definition: { name, description = "", inputSchema }, readOnly }) => ({
          name,
          description,
          parameters: inputSchema as JsonSchema,
          readOnly,
        }),
      );
    },
    worker: (given) => workerOf(link, given),
    check: async () => void (await link.refresh()),
    close: () => link.close(),
  };
}
