// A commit is one call, so a node that is paused or cut off never holds a lock. Functions that are called
// from outside fix their search path, and the others inherit it.

/**
 * Locks are advisory, since a record that must not exist has no row to lock, and come sorted, so that no two
 * calls deadlock. Every write is synced: nodes outlive a crash of the server, and one that remembered a
 * version that was lost could later overwrite another's write of the same number.
 */
const BEGIN_WRITE = `
  CREATE FUNCTION begin_write(locks bigint[], exclusive boolean[]) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    IF current_setting('transaction_isolation') <> 'read committed' THEN
      RAISE 'the connection does not use READ COMMITTED'
        USING HINT = 'Set default_transaction_isolation to "read committed" for this user.';
    END IF;
    IF current_setting('synchronous_commit') = 'off' THEN
      PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
    FOR i IN 1..cardinality(locks) LOOP
      IF exclusive[i] THEN PERFORM pg_advisory_xact_lock(locks[i]);
      ELSE PERFORM pg_advisory_xact_lock_shared(locks[i]); END IF;
    END LOOP;
  END $$;`;

/** NOTIFY serialises commits, so it is sent only if someone is following the version that was replaced. */
const WRITE_RECORD = `
  CREATE FUNCTION write_record(w jsonb) RETURNS boolean LANGUAGE plpgsql AS $$
  DECLARE k uuid := w->>'key'; was integer; followed_version integer; BEGIN
    SELECT version INTO was FROM records WHERE key = k;
    IF (w->>'ifVersion')::numeric <> coalesce(was, 0) THEN RETURN false; END IF;
    IF w->>'op' = 'check' THEN RETURN true; END IF;
    IF w->>'op' = 'delete' THEN DELETE FROM records WHERE key = k RETURNING followed INTO followed_version;
    ELSIF was IS NULL THEN
      INSERT INTO records
        VALUES (k, coalesce((w->>'version')::integer, 1), NULL, w->>'tenant', w->>'name', w->>'id', w->>'value');
    ELSE
      UPDATE records SET version = was + 1, value = w->>'value' WHERE key = k
        RETURNING followed INTO followed_version;
    END IF;
    IF followed_version = was THEN PERFORM pg_notify(current_schema, 'changed ' || (w->>'key')); END IF;
    IF was IS NOT NULL THEN
      DELETE FROM listings
        WHERE record = k AND (w->'lists'->>translate(list::text, '-', ''))::float8 IS DISTINCT FROM position;
    END IF;
    IF w->'lists' <> '{}' THEN
      INSERT INTO listings SELECT k, e.key::uuid, e.value::float8, w->>'id' FROM jsonb_each_text(w->'lists') e
        ON CONFLICT DO NOTHING;
    END IF;
    RETURN true;
  END $$;`;

const WRITE_LOG = `
  CREATE FUNCTION write_log(w jsonb) RETURNS boolean LANGUAGE plpgsql AS $$
  DECLARE l uuid := w->>'log'; n integer := w->>'seq'; BEGIN
    IF w->>'op' = 'replace' THEN UPDATE log_entries SET value = w->>'value' WHERE log = l AND seq = n;
    ELSE
      INSERT INTO log_entries SELECT l, (w->>'key')::uuid, n, w->>'tenant', w->>'name', w->>'id', w->>'value'
        WHERE n = 1 OR EXISTS (SELECT FROM log_entries WHERE log = l AND seq = n - 1)
        ON CONFLICT DO NOTHING;
    END IF;
    RETURN FOUND;
  END $$;`;

/** Gives the change to the index's statistics. */
const WRITE_TEXT = `
  CREATE FUNCTION write_text(w jsonb) RETURNS text_indexes LANGUAGE plpgsql AS $$
  DECLARE k uuid := w->>'key'; o uuid := w->>'owner'; was integer; size integer := w->>'length'; BEGIN
    DELETE FROM documents WHERE key = k RETURNING length INTO was;
    IF size IS NOT NULL THEN
      INSERT INTO documents VALUES (
        k, o, size, w->>'id', ARRAY(SELECT jsonb_array_elements_text(w->'audience')),
        (w->>'terms')::bigint[], (w->>'repeats')::integer[]);
    END IF;
    RETURN (o, num_nonnulls(size) - num_nonnulls(was), coalesce(size, 0) - coalesce(was, 0))::text_indexes;
  END $$;`;

/**
 * Gives, for each commit, the position of the write that failed, or -1. Plans are kept for the life of a
 * connection, and one made while a table was tiny must not scan it once it is large. A call that outlasts its
 * caller's patience is undone, or it could land on top of what that caller has done since.
 */
const COMMIT_ALL = `
  CREATE FUNCTION commit_all(known_format integer, locks bigint[], exclusive boolean[], commits jsonb, patience_ms float8)
  RETURNS integer[] LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off AS $$
  DECLARE
    writes jsonb; w jsonb; place integer; results integer[] := '{}'; changes text_indexes[];
    stored_format integer := (SELECT format FROM store);
  BEGIN
    IF stored_format > known_format THEN RAISE '%', stored_format USING ERRCODE = 'GR001'; END IF;
    PERFORM begin_write(locks, exclusive);
    FOR writes IN SELECT jsonb_array_elements(commits) LOOP
      place := 0; changes := '{}';
      BEGIN
        FOR w IN SELECT jsonb_array_elements(writes) LOOP
          IF w ? 'owner' THEN changes := changes || write_text(w);
          ELSIF NOT (CASE WHEN w ? 'log' THEN write_log(w) ELSE write_record(w) END) THEN RAISE SQLSTATE 'GR000';
          END IF;
          place := place + 1;
        END LOOP;
        IF cardinality(changes) > 0 THEN
          INSERT INTO text_indexes AS t SELECT key, sum(documents), sum(length) FROM unnest(changes) GROUP BY key
            ON CONFLICT (key) DO UPDATE
            SET documents = t.documents + excluded.documents, length = t.length + excluded.length;
        END IF;
        results := results || -1;
      EXCEPTION WHEN SQLSTATE 'GR000' THEN results := results || place;
      END;
    END LOOP;
    IF clock_timestamp() - statement_timestamp() > patience_ms * interval '1 ms' THEN
      RAISE 'the commit took too long, and was not stored' USING HINT = 'Look for locks and load, or raise timeoutMs.';
    END IF;
    RETURN results;
  END $$;`;

export const COMMIT_FUNCTIONS = BEGIN_WRITE + WRITE_RECORD + WRITE_LOG + WRITE_TEXT + COMMIT_ALL;
