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
