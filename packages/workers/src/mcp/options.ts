import { existsSync, statSync } from "node:fs";
import { check, type ToolSpec, type WorkerOptions } from "@greenroom/core";
import * as z from "zod";

interface ServerOptions {
  /** Begins the names of its tools, as in `files_read_file`. */
  readonly name: string;
  /**
   * Believes the server when it declares a tool read-only. Otherwise every call needs confirmation. A tool that
   * stops being read-only is confirmed from then on, and one that becomes read-only still is until the next
   * `connectMcp`.
   */
  readonly trusted?: boolean;
  /** For starting or reaching the server. Defaults to 30 seconds. */
  readonly connectTimeoutMs?: number;
}

/** How to start an MCP server as a child process. */
export interface McpStdioOptions extends ServerOptions {
  /** Run with no shell. It is started once more, briefly, to find out which revision of MCP it speaks. */
  readonly command: string;
  readonly args?: readonly string[];
  /** Of the host's own variables it gets only the few that programs need, such as `PATH` and `HOME`. */
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
}

/** How to reach an MCP server over HTTP. */
export interface McpHttpOptions extends ServerOptions {
  /** A streamable HTTP endpoint. */
  readonly url: string | URL;
  readonly headers?: Readonly<Record<string, string>>;
}

/** Options of {@link connectMcp}: a command to start, or an address to reach. */
export type McpOptions = McpStdioOptions | McpHttpOptions;

/**
 * One of the server's tools, by the server's name for it. No option here lifts its confirmation. A call gets 30
 * seconds, counted afresh at each report of progress, and an hour at most.
 */
export interface McpGrant
  extends Partial<Pick<ToolSpec, "access" | "approvers" | "direct" | "timeoutMs" | "maxTimeoutMs">> {
  readonly name: string;
}

/** Which of an MCP server's tools a worker gets, and how that worker is described. */
export interface McpWorkerOptions extends Omit<WorkerOptions, "name" | "tools" | "jobs" | "run"> {
  /** Defaults to the server's. */
  readonly name?: string;
  /** All that the character gets. A tool that the server adds later is not among them. */
  readonly tools: readonly (string | McpGrant)[];
}

const isFolder = (path: string) => existsSync(path) && statSync(path).isDirectory();
const strings = z.record(z.string(), z.string()).optional();
const shared = {
  name: z
    .string()
    .regex(/^[A-Za-z][\w-]{0,31}$/, "must be 1 to 32 letters, digits, _ or -, and start with a letter"),
  trusted: z.boolean().optional(),
  connectTimeoutMs: z.int32().positive().optional(),
};
const stdioSchema = z.strictObject({
  ...shared,
  command: z.string("must be given, unless there is a `url`").min(1),
  args: z.array(z.string()).optional(),
  env: strings,
  // Node would report a missing folder as a missing program.
  cwd: z.string().refine(isFolder, "is not a folder").optional(),
});
const httpSchema = z.strictObject({
  ...shared,
  url: z.preprocess(String, z.url({ protocol: /^https?$/ })),
  headers: strings,
});

export const schemaFor = (options: McpOptions): z.ZodType =>
  "url" in Object(options) ? httpSchema : stdioSchema;

// `defineTool` checks the values.
const passed = z.unknown().optional();
const grantSchema = z.preprocess(
  (grant) => (typeof grant === "string" ? { name: grant } : grant),
  z.strictObject({
    name: z.string(),
    access: passed,
    approvers: passed,
    direct: passed,
    timeoutMs: passed,
    maxTimeoutMs: passed,
  }),
);

export const readGrants = (tools: McpWorkerOptions["tools"]): McpGrant[] =>
  check(z.array(grantSchema).min(1), tools, {
    what: "`tools` of an MCP worker",
    hint: "Name each tool that the character may use. The server's `tools` lists them.",
    code: "invalid_options",
  }) as McpGrant[];
