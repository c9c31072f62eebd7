import type { Client, ClientConfig, Pool } from "pg";
import type { Database } from "../database.ts";
import { ignore } from "../pool.ts";

/** A pool says how its connections are made. One that listens for good must not take a place in it. */
type Maker = Pool & { Client: new (options: ClientConfig) => Client & { unref(): void } };

/** The notices that nodes send each other through LISTEN and NOTIFY. Any may be lost. */
export class Channel {
  readonly #database: Database;
  readonly #name: string;
  readonly #onNotice: (notice: string) => void;
  #client: Promise<Client | undefined> | undefined;

  constructor(database: Database, name: string, onNotice: (notice: string) => void) {
    this.#database = database;
    this.#name = name;
    this.#onNotice = onNotice;
  }

  /** Connects, unless it is connected or on its way. */
  listen(): void {
    this.#client ??= this.#database
      .withPool((pool) => this.#connect(pool as Maker))
      .catch(() => this.#forget());
  }

  async send(notices: readonly string[]): Promise<void> {
    await this.#database.query("SELECT pg_notify($1, unnest($2::text[]))", [this.#name, notices]);
  }

  async close(): Promise<void> {
    const closing = this.#client;
    this.#forget();
    // Ending waits for the server, which may be gone.
    void (await closing)?.removeAllListeners("end").end().catch(ignore);
  }

  #forget(): undefined {
    this.#client = undefined;
  }

  async #connect(pool: Maker): Promise<Client> {
    const client = new pool.Client(pool.options).on("error", ignore);
    client.on("notification", ({ payload = "" }) => this.#onNotice(payload));
    try {
      await client.connect();
      await client.query(`LISTEN ${this.#database.schema}`);
    } catch (error) {
      void client.end().catch(ignore);
      throw error;
    }
    client.on("end", () => this.#forget()).unref();
    return client;
  }
}
