import { clip, GreenroomError, type ToolContext } from "@greenroom/core";
import type { CallToolResult, Client, Tool, Transport } from "@modelcontextprotocol/client";
import manifest from "../../package.json" with { type: "json" };
import type { McpOptions } from "./options.ts";
import { type Redact, withoutSettings } from "./redact.ts";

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
/** @limit An MCP server's silence before it is reconnected */
const ANSWER_TIMEOUT_MS = 10_000;
const FAREWELL_MS = 1_000;
/** The runtime's own timeout ends a call, through its signal. */
const NO_TIMEOUT_MS = 2 ** 30;
const DETAIL_LENGTH = 1_000;
/** @limit A result from an MCP server over stdio */
const MESSAGE_MIB = 10;

/** One connection to a server, and on stdio one process. It begins connecting at once, and is not reopened. */
export class Session {
  readonly #sdk: Sdk;
  readonly #options: McpOptions;
  readonly #client: Client;
  readonly #transport: Transport;
  readonly #redact: Redact;
  readonly #connected: Promise<void>;
  /** Rejects if the first list has not come in time, however many steps the client takes to get it. */
  readonly #deadline: Promise<never>;
  readonly #answerMs: number;
  readonly #calls = new Set<Promise<unknown>>();
  #timer: NodeJS.Timeout | undefined;
  #hasOverflowed = false;
  #stderr = "";
  #closed: Promise<void> | undefined;

  constructor(sdk: Sdk, options: McpOptions, onChanged: () => void) {
    const { connectTimeoutMs: timeout = CONNECT_TIMEOUT_MS } = options;
    this.#sdk = sdk;
    this.#options = options;
    this.#answerMs = Math.min(timeout, ANSWER_TIMEOUT_MS);
    this.#redact = withoutSettings(options);
    this.#transport = this.#createTransport();
    this.#deadline = new Promise((_, reject) => {
      this.#timer = setTimeout(() => {
        reject(new Error(`Connecting timed out after ${timeout} ms`));
        this.#terminate();
      }, timeout);
    });
    // An older stdio server may ignore the probe, and then needs the rest of the time.
    const probeMs = "url" in options ? this.#answerMs : Math.min(timeout / 2, ANSWER_TIMEOUT_MS);
    // With no capabilities, a server cannot ask for the model, the user's input or the host's folders.
    this.#client = new sdk.Client(
      { name: "greenroom", version: manifest.version },
      {
        versionNegotiation: { mode: "auto", probe: { timeoutMs: probeMs } },
        listChanged: { tools: { autoRefresh: false, onChanged } },
        logger: {},
      },
    );
    this.#connected = this.#client.connect(this.#transport, { timeout });
  }

  /** Every page, as the server has it now. */
  async list(): Promise<Tool[]> {
    const listed = this.#connected.then(() =>
      this.#client.listTools(undefined, { cacheMode: "bypass", timeout: this.#answerMs }),
    );
    try {
      // Each race against a promise that never settles would be kept for good.
      return (await (this.#timer ? Promise.race([listed, this.#deadline]) : listed)).tools;
    } catch (thrown) {
      throw this.#failure("tool_failed", "could not be reached, so nothing was run", thrown, "mcp_down");
    } finally {
      clearTimeout(this.#timer);
      this.#timer = undefined;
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
      const what = this.#hasOverflowed
        ? `sent more than the ${MESSAGE_MIB} MiB that one result may hold, and was stopped`
        : "was lost before it answered";
      throw this.#failure("outcome_unknown", what, thrown);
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

  /** A program that never answered has no work to finish, and may not be reading its input. */
  #terminate(): void {
    const pid = this.#transport instanceof this.#sdk.StdioClientTransport && this.#transport.pid;
    try {
      if (pid) process.kill(pid);
    } catch {
      // It has just ended.
    }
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
      maxBufferSize: MESSAGE_MIB * 2 ** 20,
    });
    transport.onerror = ({ message }) => {
      this.#hasOverflowed ||= message.includes("exceeded maximum size");
    };
    transport.stderr?.on("data", (chunk) => {
      this.#stderr = this.#redact(this.#stderr + chunk).slice(-DETAIL_LENGTH);
    });
    return transport;
  }

  /** A model reads the message. Paths, addresses and the server's log are for the host, and go in the hint. */
  #failure(
    code: "tool_failed" | "outcome_unknown",
    what: string,
    thrown: unknown,
    reason?: string,
  ): GreenroomError {
    const cause =
      thrown instanceof Error ? [thrown.message, thrown.cause].filter(Boolean).join(": ") : String(thrown);
    const log = this.#stderr.trim() && ` Its log ends: ${this.#stderr.trim().toWellFormed()}`;
    return new GreenroomError(code, {
      message: clip(this.#redact(`The MCP server "${this.#options.name}" ${what}.`), DETAIL_LENGTH),
      hint: `Check the server and its options. ${clip(this.#redact(cause), DETAIL_LENGTH)}.${log}`,
      reason,
    });
  }
}
