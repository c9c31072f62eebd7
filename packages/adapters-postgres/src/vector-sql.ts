// Vectors are stored at length 1, so that their inner product is their cosine and a zero vector is no special
// case. Writing and searching give the length of the index's vectors, and do nothing if the caller's differs.

const PUT_VECTORS = `
  CREATE FUNCTION put_vectors(o uuid, locks bigint[], dimensions integer, entries jsonb) RETURNS integer
  LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off AS $$
  DECLARE stored integer; BEGIN
    PERFORM begin_write(locks, ARRAY[true]);
    SELECT vector_dims(direction) INTO stored FROM vectors WHERE owner = o LIMIT 1;
    IF stored <> dimensions THEN RETURN stored; END IF;
    INSERT INTO vectors
      SELECT (e->>0)::uuid, o, e->>1, (e->>2)::uuid[], (e->>3)::vector FROM jsonb_array_elements(entries) e
      ON CONFLICT (key) DO UPDATE SET readers = excluded.readers, direction = excluded.direction;
    RETURN dimensions;
  END $$;`;

/** With no keys, drops the index. */
const REMOVE_VECTORS = `
  CREATE FUNCTION remove_vectors(o uuid, lock bigint, keys uuid[]) RETURNS void
  LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off AS $$ BEGIN
    PERFORM begin_write(ARRAY[lock], ARRAY[true]);
    IF keys IS NULL THEN DELETE FROM vectors WHERE owner = o;
    ELSE DELETE FROM vectors WHERE key = ANY (keys); END IF;
  END $$;`;

/** Exact, over the vectors that the reader may see and no others. */
const NEAREST = `
  CREATE FUNCTION nearest(o uuid, reader uuid[], query text, size integer, most integer)
  RETURNS TABLE (dimensions integer, match text, score float8)
  LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off
  SET plan_cache_mode = force_custom_plan AS $$
  DECLARE wanted vector; BEGIN
    SELECT vector_dims(direction) INTO dimensions FROM vectors WHERE owner = o LIMIT 1;
    RETURN NEXT;
    IF dimensions IS DISTINCT FROM size THEN RETURN; END IF;
    wanted := query;
    RETURN QUERY SELECT size, id, inner_product(direction, wanted) FROM vectors
      WHERE readers && reader AND owner = o ORDER BY 3 DESC, id LIMIT most;
  END $$;`;

export const VECTOR_FUNCTIONS = PUT_VECTORS + REMOVE_VECTORS + NEAREST;
