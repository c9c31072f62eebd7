import { clip, GreenroomError, type ToolContext } from "@greenroom/core";
import type { CallToolResult, Client, Tool, Transport } from "@modelcontextprotocol/client";
import type { McpOptions } from "./options.ts";

export async function loadSdk() {
  const [client, stdio, ajv] = await Promise.all([
    import("@modelcontextprotocol/client"),
    import("@modelcontextprotocol/client/stdio"),
    import("@modelcontextprotocol/client/validators/ajv"),
  ]);
  return { ...client, ...stdio, ...ajv };
}

export type Sdk = Awaited<ReturnType<typeof loadSdk>>;

const CONNECT_TIMEOUT_MS = 30_000;
const ANSWER_TIMEOUT_MS = 10_000;
const FAREWELL_MS = 1_000;
/** The runtime's own timeout ends a call, through its signal. */
const NO_TIMEOUT_MS = 2 ** 30;
const DETAIL_LENGTH = 1_000;
const SHORTEST_SECRET = 6;

/** One connection to a server, and on stdio one process. It begins connecting at once, and is not reopened. */
export class Session {
  readonly #sdk: Sdk;
  readonly #options: McpOptions;
  readonly #client: Client;
  readonly #transport: Transport;
  readonly #connected: Promise<void>;
  readonly #answerMs: number;
  readonly #calls = new Set<Promise<unknown>>();
  #stderr = "";
  #closed: Promise<void> | undefined;

  constructor(sdk: Sdk, options: McpOptions, onChanged: () => void) {
    const { connectTimeoutMs: timeout = CONNECT_TIMEOUT_MS } = options;
    this.#sdk = sdk;
    this.#options = options;
    this.#answerMs = Math.min(timeout, ANSWER_TIMEOUT_MS);
    this.#transport = this.#createTransport();
    // With no capabilities, a server cannot ask for the model, the user's input or the host's folders.
    this.#client = new sdk.Client(
      { name: "greenroom", version: "1" },
      {
        versionNegotiation: { mode: "auto", probe: { timeoutMs: this.#answerMs } },
        listChanged: { tools: { autoRefresh: false, onChanged } },
        logger: {},
      },
    );
    this.#connected = this.#client.connect(this.#transport, { timeout });
  }

  /** Every page, as the server has it now. */
  async list(): Promise<Tool[]> {
    try {
      await this.#connected;
      const { tools } = await this.#client.listTools(undefined, {
        cacheMode: "bypass",
        timeout: this.#answerMs,
      });
      return tools;
    } catch (thrown) {
      throw this.#failure("tool_failed", "could not be reached, so nothing was run", thrown);
    }
  }

  async call(
    { outputSchema: _checkedByCaller, ...toolDefinition }: Tool,
    input: Record<string, unknown>,
    { signal, progress }: ToolContext,
  ): Promise<CallToolResult> {
    const called = this.#client.callTool(
      { name: toolDefinition.name, arguments: input },
      {
        signal,
        toolDefinition,
        timeout: NO_TIMEOUT_MS,
        onprogress: ({ progress: done, total }) => progress({ done, total }),
      },
    );
    this.#calls.add(called);
    try {
      return await called;
    } catch (thrown) {
      const { ProtocolError, SdkHttpError } = this.#sdk;
      if (thrown instanceof ProtocolError)
        throw this.#failure("tool_failed", `said: ${thrown.message}`, thrown);
      if (thrown instanceof SdkHttpError && thrown.status < 500)
        throw this.#failure("tool_failed", `refused the call with HTTP ${thrown.status}`, thrown);
      throw this.#failure("outcome_unknown", "was lost before it answered", thrown);
    } finally {
      this.#calls.delete(called);
    }
  }

  /** Closes once the calls under way have ended, since cutting one off would leave its outcome unknown. */
  async retire(): Promise<void> {
    await Promise.allSettled(this.#calls);
    await this.close();
  }

  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  async #close(): Promise<void> {
    const transport = this.#transport;
    const sleep = () => new Promise((resolve) => setTimeout(resolve, FAREWELL_MS).unref());
    if (transport instanceof this.#sdk.StreamableHTTPClientTransport)
      await Promise.race([transport.terminateSession().catch(() => {}), sleep()]);
    // The client takes the transport over only after negotiating, so it might not close it.
    await transport.close();
    await this.#connected.catch(() => {});
    await this.#client.close();
  }

  #createTransport(): Transport {
    const options = this.#options;
    if ("url" in options) {
      const requestInit = { headers: options.headers };
      return new this.#sdk.StreamableHTTPClientTransport(new URL(options.url), { requestInit });
    }
    const { command, args = [], env, cwd } = options;
    const transport = new this.#sdk.StdioClientTransport({
      command,
      args: [...args],
      env,
      cwd,
      stderr: "pipe",
    });
    transport.stderr?.on("data", (chunk) => {
      this.#stderr = this.#redact(this.#stderr + chunk).slice(-DETAIL_LENGTH);
    });
    return transport;
  }

  #redact(text: string): string {
    const options = this.#options;
    const given =
      "url" in options
        ? [...Object.values(options.headers ?? {}), ...new URL(options.url).searchParams.values()]
        : Object.values(options.env ?? {});
    // A server that echoes a token leaves out the "Bearer" before it.
    const secrets = given.flatMap((value) => [value, value.slice(value.indexOf(" ") + 1)]);
    return secrets
      .filter(({ length }) => length >= SHORTEST_SECRET)
      .reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
  }

  /** A model reads the message. Paths, addresses and the server's log are for the host, and go in the hint. */
  #failure(code: "tool_failed" | "outcome_unknown", what: string, thrown: unknown): GreenroomError {
    const cause =
      thrown instanceof Error ? [thrown.message, thrown.cause].filter(Boolean).join(": ") : String(thrown);
    const log = this.#stderr.trim() && ` Its log ends: ${this.#stderr.trim().toWellFormed()}`;
    return new GreenroomError(code, {
      message: clip(this.#redact(`The MCP server "${this.#options.name}" ${what}.`), DETAIL_LENGTH),
      hint: `Check the server and its options. ${clip(this.#redact(cause), DETAIL_LENGTH)}.${log}`,
    });
  }
}
