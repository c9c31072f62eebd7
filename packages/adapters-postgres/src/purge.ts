import type { Database } from "./database.ts";

const TABLES = ["records", "listings", "log_entries", "documents", "vectors", "files", "file_parts"];

/**
 * Removes uploads and watches that were abandoned a day ago, and frees the space of dead rows. Postgres overwrites that
 * space only when it reuses it, and VACUUM FULL, which would at once, stops every node while it runs.
 */
export const purge = ({ schema, withPool }: Database): Promise<void> =>
  withPool(async (pool) => {
    await pool.query(`
      DELETE FROM ${schema}.file_parts WHERE upload IN (
        SELECT upload FROM ${schema}.file_parts part
        WHERE NOT EXISTS (SELECT FROM ${schema}.files WHERE upload = part.upload)
        GROUP BY upload HAVING max(written_at) < now() - interval '1 day');
      DELETE FROM ${schema}.watches WHERE renewed_at < now() - interval '1 day'`);
    await pool.query(`VACUUM (TRUNCATE false) ${TABLES.map((table) => `${schema}.${table}`)}`);
  });
