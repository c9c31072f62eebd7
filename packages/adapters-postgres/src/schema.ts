import { COMMIT_FUNCTIONS } from "./commit-sql.ts";
import { FIND_FUNCTION, ID_PREFIX } from "./find-sql.ts";
import { COMMON_TERMS, TEXT_FUNCTION } from "./text-sql.ts";
import { VECTOR_FUNCTIONS } from "./vector-sql.ts";

// Values are text, because jsonb cannot hold NUL. `tenant` and `name` are for people who read the tables.
const TABLES = `
  CREATE TABLE store (format integer NOT NULL, identity uuid NOT NULL, move text);
  INSERT INTO store VALUES (0, gen_random_uuid());

  CREATE TABLE records (
    key uuid PRIMARY KEY, version integer NOT NULL, followed integer,
    tenant text NOT NULL, name text NOT NULL, id text NOT NULL, value text NOT NULL
  ) WITH (fillfactor = 70);
  CREATE TABLE listings (
    record uuid, list uuid, position float8 NOT NULL, id text COLLATE "C" NOT NULL,
    PRIMARY KEY (record, list)
  ) WITH (autovacuum_vacuum_scale_factor = 0.02);
  CREATE INDEX ON listings (list, position, left(id, ${ID_PREFIX}));

  CREATE TABLE log_entries (
    log uuid, key uuid NOT NULL, seq integer,
    tenant text NOT NULL, name text NOT NULL, id text NOT NULL, value text NOT NULL,
    PRIMARY KEY (log, seq), UNIQUE (key)
  );

  CREATE TABLE text_indexes (key uuid PRIMARY KEY, documents bigint NOT NULL, length bigint NOT NULL);
  CREATE TABLE documents (
    key uuid PRIMARY KEY, owner uuid NOT NULL, length integer NOT NULL, id text NOT NULL,
    audience text[] NOT NULL, terms bigint[] NOT NULL, repeats integer[] NOT NULL
  ) WITH (toast_tuple_target = 8160);
  CREATE INDEX ON documents USING gin (terms) WITH (gin_pending_list_limit = 64);

  CREATE TABLE vectors (
    key uuid PRIMARY KEY, owner uuid NOT NULL, id text COLLATE "C" NOT NULL,
    readers uuid[] NOT NULL, direction vector NOT NULL
  ) WITH (toast_tuple_target = 8160);
  ALTER TABLE vectors ALTER direction SET STORAGE MAIN;
  CREATE INDEX ON vectors (owner);
  CREATE INDEX ON vectors USING gin (readers) WITH (gin_pending_list_limit = 256);

  CREATE TABLE files (key uuid PRIMARY KEY, upload uuid NOT NULL UNIQUE, parts integer NOT NULL);
  CREATE TABLE file_parts (
    upload uuid, position integer, written_at timestamptz NOT NULL DEFAULT now(), bytes bytea NOT NULL,
    PRIMARY KEY (upload, position)
  );

  CREATE TABLE watches (name text PRIMARY KEY, lists uuid[] NOT NULL, renewed_at timestamptz NOT NULL);`;

/** With no upload, removes the file. */
const FILE_FUNCTION = `
  CREATE FUNCTION set_file(file uuid, locks bigint[], new_upload uuid, new_parts integer) RETURNS void
  LANGUAGE sql SET search_path FROM CURRENT AS $$
    SELECT begin_write(locks, ARRAY[true]);
    WITH old AS (DELETE FROM files WHERE key = file RETURNING upload)
      DELETE FROM file_parts WHERE upload = (SELECT upload FROM old);
    INSERT INTO files SELECT file, new_upload, new_parts WHERE new_upload IS NOT NULL;
  $$;`;

/** Lists unfinished uploads, so that finding the abandoned ones does not read every file's parts. */
const UPLOADS = `
  CREATE TABLE uploads (upload uuid PRIMARY KEY, written_at timestamptz NOT NULL DEFAULT now());
  INSERT INTO uploads SELECT upload, max(written_at) FROM file_parts part
    WHERE NOT EXISTS (SELECT FROM files WHERE upload = part.upload) GROUP BY upload;`;

/** Step n takes a schema from format n to n + 1. Add steps; never edit a released one. */
export const MIGRATIONS: readonly string[] = [
  TABLES + COMMIT_FUNCTIONS + FIND_FUNCTION + TEXT_FUNCTION + VECTOR_FUNCTIONS + FILE_FUNCTION,
  UPLOADS + COMMON_TERMS,
];
