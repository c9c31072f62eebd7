import type { Pool, QueryConfig } from "pg";
import { stateOf, storeTooNew } from "./errors.ts";
import { keyOf, numberOf } from "./keys.ts";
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

/** Costs one read where the schema is current. */
export async function migrate(
  pool: Pool,
  schema: string,
  timeoutMs: number,
  steps = MIGRATIONS,
): Promise<void> {
  const read = { text: `SELECT format FROM "${schema}".store`, query_timeout: timeoutMs } as QueryConfig;
  const format = await pool.query<{ format: number }>(read).then(
    ({ rows }) => rows[0]?.format ?? 0,
    (thrown) => (stateOf(thrown) === NO_SUCH_TABLE ? 0 : Promise.reject(thrown)),
  );
  if (format > steps.length) throw storeTooNew(format);
  if (format < steps.length) await pool.query(script(schema, steps));
}
