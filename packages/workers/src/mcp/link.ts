import { createHash } from "node:crypto";
import { GreenroomError } from "@greenroom/core";
import type { Tool } from "@modelcontextprotocol/client";
import type { McpOptions } from "./options.ts";
import { type Redact, withoutSecrets } from "./redact.ts";
import { type Sdk, Session } from "./session.ts";

/** A tool as the server last described it. */
export interface Listed {
  readonly definition: Tool;
  readonly revision: string;
  /** The server is trusted, and has never described it otherwise. */
  readonly readOnly: boolean;
}

// Some servers write an object's keys in another order each time.
const sortKeys = (_key: string, value: unknown) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

export const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value, sortKeys)).digest("hex").slice(0, 32);

/** Keeps a server reachable and its list current. A dead server is started or reached again when it is next needed. */
export class Link {
  readonly sdk: Sdk;
  readonly options: McpOptions;
  /** For everything of the server's that a model reads. */
  readonly redact: Redact;
  /** The same map until the list changes. It outlives a dead server, so that prompts stay as they are. */
  listed: ReadonlyMap<string, Listed> = new Map();
  readonly #seenMutating = new Set<string>();
  readonly #open = new Set<Session>();
  #current: Session | undefined;
  #listings = 0;
  #adopted = 0;
  #isClosed = false;

  constructor(sdk: Sdk, options: McpOptions) {
    this.sdk = sdk;
    this.options = options;
    this.redact = withoutSecrets(options);
  }

  /** Reads the list again, and resolves to a session that has just answered. */
  async refresh(): Promise<Session> {
    const kept = this.#current && (await this.#list(this.#current).catch(() => undefined));
    if (kept) return kept;
    if (this.#isClosed) {
      const message = `The connection to the MCP server "${this.options.name}" has been closed.`;
      throw new GreenroomError("closed", {
        message,
        hint: "Close the character first, and the server after it.",
      });
    }
    // Every call refreshes first, so a failure to follow a notification loses nothing.
    this.#current ??= new Session(this.sdk, this.options, () => void this.refresh().catch(() => {}));
    this.#open.add(this.#current);
    return this.#list(this.#current);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#current = undefined;
    await Promise.all([...this.#open].map((session) => session.close()));
  }

  async #list(session: Session): Promise<Session> {
    const listing = ++this.#listings;
    try {
      const tools = await session.list();
      if (listing > this.#adopted) this.#adopt(tools, listing);
      return session;
    } catch (error) {
      if (this.#current === session) this.#current = undefined;
      const forget = () => this.#open.delete(session);
      session.retire().then(forget, forget);
      throw error;
    }
  }

  #adopt(tools: readonly Tool[], listing: number): void {
    this.#adopted = listing;
    for (const { name, annotations } of tools)
      if (annotations?.readOnlyHint !== true) this.#seenMutating.add(name);
    const listed = new Map<string, Listed>();
    for (const definition of tools) {
      const { name, description, inputSchema, outputSchema, annotations } = definition;
      if (listed.has(name)) continue;
      const revision = digest({ description, inputSchema, outputSchema, annotations });
      const readOnly = this.options.trusted === true && !this.#seenMutating.has(name);
      const known = this.listed.get(name);
      const isSame = known?.revision === revision && known.readOnly === readOnly;
      listed.set(name, isSame ? known : { definition, revision, readOnly });
    }
    const isUnchanged =
      listed.size === this.listed.size && [...listed].every(([name, tool]) => this.listed.get(name) === tool);
    if (!isUnchanged) this.listed = listed;
  }
}
