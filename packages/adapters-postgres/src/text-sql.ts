/** For each term, how many documents hold it, and those of them that the reader may see. */
export const TEXT_FUNCTION = `
  CREATE FUNCTION postings(o uuid, wanted bigint[], reader text[])
  RETURNS TABLE (term float8, holders integer, documents float8, length float8, visible json)
  LANGUAGE sql STABLE SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off AS $$
    SELECT t, posting.holders, i.documents, i.length, posting.visible
    FROM text_indexes i, unnest(wanted) AS t, LATERAL (
      SELECT count(*)::integer AS holders,
        json_agg(json_build_array(d.id, d.repeats[array_position(d.terms, t)], d.length))
          FILTER (WHERE reader IS NULL OR d.audience && reader) AS visible
      FROM documents d WHERE d.terms @> ARRAY[t] AND d.owner = o
    ) posting WHERE i.key = o
  $$;`;

/** Documents are sorted into tiers by how much a term weighs in them, the weightiest first. */
const TIERS = 40;
/** Each sample holds one in 16 of the documents of the one before: those whose key starts with one more zero. */
const SAMPLES = 3;
/** A term is common if a sample holds it this often, which takes about 4,000 documents. */
const LEAST_SAMPLED = 256;

/**
 * Reading every holder of a common term would cost more as the store grows. So a second index lists each document
 * under a term's tiers, for anyone and for each key of its audience, and under the term's samples. A search reads
 * tiers until it has `most` documents, and estimates the holders from a sample. Other terms are read whole.
 */
export const COMMON_TERMS = `
  CREATE FUNCTION shelves(key uuid, length integer, audience text[], terms bigint[], repeats integer[])
  RETURNS bigint[] LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT ARRAY(
    SELECT coalesce(hashtextextended(reader, shelf), shelf)
    FROM unnest(terms, repeats) AS held (term, times), unnest(audience || NULL::text) AS reader, LATERAL (
      SELECT term * 64 + width_bucket(ln((length + 8)::float8 / times), 0, ln(1024::float8), ${TIERS - 1}) AS shelf
    ) tier
    UNION ALL
    SELECT term * 64 + ${TIERS} + sample FROM generate_series(1, ${SAMPLES}) AS sample, unnest(terms) AS term
    WHERE starts_with(key::text, repeat('0', sample))
  ) $$;
  CREATE INDEX ON documents USING gin (shelves(key, length, audience, terms, repeats))
    WITH (gin_pending_list_limit = 64);

  CREATE FUNCTION best_postings(o uuid, wanted bigint[], reader text[], most integer)
  RETURNS TABLE (term float8, holders integer, documents float8, length float8, visible json, is_whole boolean)
  LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off
    SET plan_cache_mode = force_generic_plan SET max_parallel_workers_per_gather = 0 AS $$
  DECLARE t bigint; sampled integer; rare bigint[] := '{}'; found_rows json[]; shelf bigint[]; BEGIN
    SELECT i.documents, i.length INTO documents, length FROM text_indexes i WHERE i.key = o;
    FOREACH t IN ARRAY wanted LOOP
      holders := NULL;
      FOR sample IN REVERSE ${SAMPLES}..1 LOOP
        CONTINUE WHEN coalesce(documents, 0) < ${LEAST_SAMPLED} * 16 ^ sample;
        SELECT count(*) INTO sampled FROM documents d
          WHERE shelves(d.key, d.length, d.audience, d.terms, d.repeats) @> ARRAY[t * 64 + ${TIERS} + sample];
        CONTINUE WHEN sampled < ${LEAST_SAMPLED};
        holders := least(sampled * 16 ^ sample, documents);
        EXIT;
      END LOOP;
      IF holders IS NULL THEN rare := rare || t; CONTINUE; END IF;

      found_rows := '{}';
      FOR tier IN 0..${TIERS} LOOP
        shelf := CASE WHEN reader IS NULL THEN ARRAY[t * 64 + tier]
          ELSE ARRAY(SELECT hashtextextended(k, t * 64 + tier) FROM unnest(reader) AS k) END;
        found_rows := found_rows || ARRAY(
          SELECT json_build_array(d.id, d.repeats[array_position(d.terms, t)], d.length) FROM documents d
          WHERE shelves(d.key, d.length, d.audience, d.terms, d.repeats) && shelf
            AND d.owner = o AND t = ANY (d.terms) AND (reader IS NULL OR d.audience && reader)
          LIMIT most - cardinality(found_rows));
        EXIT WHEN cardinality(found_rows) >= most;
      END LOOP;
      term := t; visible := to_json(found_rows); is_whole := cardinality(found_rows) < most;
      RETURN NEXT;
    END LOOP;
    RETURN QUERY SELECT *, true FROM postings(o, rare, reader);
  END $$;`;
