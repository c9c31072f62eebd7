/** How much of an id a listing's index holds. Longer ones that agree so far are sorted when read. */
export const ID_PREFIX = 500;

/** Each list gives its first few from the index, and only the best of all those have their values read. */
const listing = (way: "ASC" | "DESC", near: string, past: string, within: string) => `
  SELECT q.asked, best.position, best.id, r.version, r.value FROM (
    SELECT DISTINCT listed.* FROM unnest(q.lists) AS wanted, LATERAL (
      SELECT l.position, l.id, l.record FROM listings l
      WHERE l.list = wanted AND l.position ${within} q.finish
        AND (l.position, left(l.id, ${ID_PREFIX})) ${near} (q.start, left(q.start_id, ${ID_PREFIX}))
        AND (l.position, l.id) ${past} (q.start, q.start_id)
      ORDER BY l.position ${way}, left(l.id, ${ID_PREFIX}) ${way}, l.id ${way} LIMIT q.most
    ) listed ORDER BY listed.position ${way}, listed.id ${way} LIMIT q.most
  ) best, LATERAL (SELECT * FROM records WHERE key = best.record LIMIT 1) r`;

/** Answers many queries in one call, on plans that are made once and always walk the index. */
export const FIND_FUNCTION = `
  CREATE FUNCTION find_all(queries jsonb)
  RETURNS TABLE (asked integer, "order" float8, id text, version integer, value text)
  LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan
  SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
  DECLARE q record; BEGIN
    FOR q IN SELECT * FROM jsonb_to_recordset(queries)
      AS (asked integer, lists uuid[], descending boolean, start float8, start_id text, finish float8, most integer)
    LOOP
      IF q.descending THEN RETURN QUERY ${listing("DESC", "<=", "<", ">=")};
      ELSE RETURN QUERY ${listing("ASC", ">=", ">=", "<=")}; END IF;
    END LOOP;
  END $$;`;
