import { setTimeout as sleep } from "node:timers/promises";
import type { Pool, QueryConfig } from "pg";
import { stateOf, storeTooNew } from "./errors.ts";
import { keyOf, numberOf } from "./keys.ts";
import { ignore } from "./pool.ts";
import { MIGRATIONS } from "./schema.ts";

const NO_SUCH_TABLE = "42P01";

/** One statement, and so all steps or none. Of nodes that start together, only the first finds any to run. */
const script = (schema: string, steps: readonly string[]) => `
  DO $migration$ DECLARE found_format integer := 0; BEGIN
    PERFORM pg_advisory_xact_lock(${numberOf(keyOf("migration"))});
    IF current_setting('server_encoding') <> 'UTF8' THEN
      RAISE 'the database is not in UTF-8' USING HINT = 'Create it with \`createdb -E UTF8 -T template0\`.';
    END IF;
    IF NOT EXISTS (SELECT FROM pg_available_extensions WHERE name = 'vector') THEN
      RAISE 'pgvector is not installed' USING HINT = 'Install pgvector 0.8 or newer on the server.';
    END IF;
    IF NOT EXISTS (SELECT FROM pg_extension WHERE extname = 'vector') THEN CREATE EXTENSION vector; END IF;
    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = '${schema}') THEN CREATE SCHEMA "${schema}"; END IF;
    PERFORM set_config('search_path', '"${schema}", ' || extnamespace::regnamespace, true)
      FROM pg_extension WHERE extname = 'vector';
    IF EXISTS (SELECT FROM pg_tables WHERE schemaname = '${schema}' AND tablename = 'store') THEN
      SELECT format INTO found_format FROM store;
    END IF;
    ${steps.map((step, at) => `IF found_format <= ${at} THEN EXECUTE $step$ ${step} $step$; END IF;`).join("\n")}
    UPDATE store SET format = ${steps.length} WHERE format < ${steps.length};
  END $migration$`;

/** A limit that suits everyday queries would end a long migration at the same point on every start. */
const WITHOUT_TIME_LIMITS = `
  SELECT set_config(name, '0', true) FROM pg_settings
  WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout');`;
/** To pg, 0 would mean the pool's own limit. */
const NO_QUERY_TIMEOUT = 2 ** 31 - 1;

const REPORT_EVERY_MS = 2_000;
/** Building indexes is what takes long. This also sees the work of another node. */
const PROGRESS = `
  SELECT blocks_done::integer AS done, blocks_total::integer AS total
  FROM pg_stat_progress_create_index JOIN pg_class ON oid = relid
  WHERE datname = current_database() AND relnamespace = to_regnamespace($1) AND blocks_total > 0`;

export interface MigrationOptions {
  readonly schema: string;
  readonly timeoutMs: number;
  onMigrate(progress: { readonly done: number; readonly total: number }): void;
}

export const logProgress =
  (schema: string): MigrationOptions["onMigrate"] =>
  ({ done, total }) =>
    console.error(
      `Migrating the Postgres schema "${schema}" to format ${MIGRATIONS.length}: ${Math.floor((100 * done) / total)}%`,
    );

/** Reports until `ended`, and gives the last report. A quick migration has none. */
async function watch(pool: Pool, { schema, onMigrate }: MigrationOptions, ended: AbortSignal) {
  let last: { done: number; total: number } | undefined;
  while (await sleep(REPORT_EVERY_MS, true, { signal: ended }).catch(ignore)) {
    const found = await pool.query(PROGRESS, [`"${schema}"`]).catch(ignore);
    last = found?.rows[0] ?? last;
    if (last && !ended.aborted) onMigrate(last);
  }
  return last;
}

/** Costs one read where the schema is current. */
export async function migrate(pool: Pool, options: MigrationOptions, steps = MIGRATIONS): Promise<void> {
  const { schema, timeoutMs, onMigrate } = options;
  const read = { text: `SELECT format FROM "${schema}".store`, query_timeout: timeoutMs } as QueryConfig;
  const format = await pool.query<{ format: number }>(read).then(
    ({ rows }) => rows[0]?.format ?? 0,
    (thrown) => (stateOf(thrown) === NO_SUCH_TABLE ? 0 : Promise.reject(thrown)),
  );
  if (format > steps.length) throw storeTooNew(format);
  if (format === steps.length) return;
  // Statements that are sent together share a transaction, which the server finishes even if this process dies.
  const run = { text: WITHOUT_TIME_LIMITS + script(schema, steps), query_timeout: NO_QUERY_TIMEOUT };
  const ending = new AbortController();
  const [last] = await Promise.all([
    watch(pool, options, ending.signal),
    pool.query(run as QueryConfig).finally(() => ending.abort()),
  ]);
  if (last) onMigrate({ done: last.total, total: last.total });
}
