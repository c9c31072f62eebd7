import type { Pool, PoolClient, QueryConfig } from "pg";
import { storageError } from "./errors.ts";
import { type MigrationOptions, migrate } from "./migrate.ts";
import { ignore, openPool, type PostgresPool } from "./pool.ts";

/** Runs statements, and rejects with coded errors. */
export interface Sql {
  /** Quoted. */
  readonly schema: string;
  /** One round trip. */
  query<Row>(text: string, values?: readonly unknown[]): Promise<Row[]>;
}

/** One schema, shared by all scopes. It connects and migrates on demand. */
export interface Database extends Sql {
  /** For work that has no time limit. */
  withPool<Result>(work: (pool: Pool) => Promise<Result>): Promise<Result>;
  /** Holds one connection throughout, so it is not for anything that a paused process could block. */
  transaction(work: (sql: Sql) => Promise<void>): Promise<void>;
  /** Waits for what is under way, and frees the connections. */
  close(): Promise<void>;
}

/** Ends a query whose floats must come back whole. A server may be set to round them to 15 digits. */
export const WITH_EXACT_FLOATS = "WHERE (SELECT set_config('extra_float_digits', '1', true)) = '1'";

const explain = (thrown: unknown): never => {
  throw storageError(thrown);
};

async function transact(client: PoolClient, schema: string, work: (sql: Sql) => Promise<void>) {
  const query: Sql["query"] = async (text, values) => (await client.query(text, values && [...values])).rows;
  client.on("error", ignore);
  try {
    await query("BEGIN; SET LOCAL synchronous_commit = on");
    await work({ schema, query });
    await query("COMMIT");
  } finally {
    // Ending the connection rolls back whatever is left.
    client.release(true);
  }
}

export function createDatabase(source: string | PostgresPool, options: MigrationOptions): Database {
  const { timeoutMs } = options;
  const schema = `"${options.schema}"`;
  const underWay = new Set<Promise<unknown>>();
  let opened: ReturnType<typeof openPool> | undefined;
  let migrated: Promise<void> | undefined;

  async function ready(): Promise<Pool> {
    opened ??= openPool(source, timeoutMs);
    const { pool } = await opened;
    migrated ??= migrate(pool, options).catch((thrown) => {
      migrated = undefined;
      throw thrown;
    });
    await migrated;
    return pool;
  }

  const withPool: Database["withPool"] = (work) => {
    const done = ready().then(work).catch(explain);
    underWay.add(done);
    return done.finally(() => underWay.delete(done));
  };

  return {
    schema,
    withPool,
    // Statements have no names, which a transaction pooler may not keep.
    query: (text, values) =>
      withPool(
        async (pool) => (await pool.query({ text, values, query_timeout: timeoutMs } as QueryConfig)).rows,
      ),
    transaction: (work) => withPool(async (pool) => transact(await pool.connect(), schema, work)),
    async close() {
      while (underWay.size > 0) await Promise.allSettled(underWay);
      const closing = opened;
      opened = undefined;
      await closing?.then(({ release }) => release(), ignore);
    },
  };
}
