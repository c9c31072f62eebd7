import { randomBytes } from "node:crypto";
import { memoryStore } from "@greenroom/agent";
import { createTermIndex } from "@greenroom/core";
import pg from "pg";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { freePort, query, startPostgres, startRelay } from "../../../tests/support/postgres.ts";
import { postgresStore } from "./index.ts";
import { keyOf, textKey } from "./keys.ts";
import { migrate } from "./migrate.ts";
import { MIGRATIONS } from "./schema.ts";
import { termNumber } from "./text.ts";
import { encode } from "./writes.ts";

const postgres = await startPostgres();
afterAll(() => postgres.stop());

function open(schema, source = postgres.url, options = {}) {
  const store = postgresStore(source, { schema, ...options });
  onTestFinished(() => store.close());
  return store;
}

function poolOf(options = {}) {
  const pool = new pg.Pool({ connectionString: postgres.url, ...options });
  onTestFinished(() => pool.end());
  return pool;
}

const migrateTo = (steps, pool, schema, onMigrate = () => {}) =>
  migrate(pool, { schema, timeoutMs: 10_000, onMigrate }, steps);

const upTo = (count) => Array.from({ length: count }, (_, at) => at);
const put = (id, more = {}) => ({ op: "put", collection: "c", id, value: 1, ...more });
const versionOf = async (store, id) => (await store.records.get("c", [id]))[0]?.version;

test("nodes that start together migrate once, from nothing and from an older format", async () => {
  const url = await postgres.createDatabase();
  const stores = upTo(8).map(() => open("greenroom", url));
  expect(new Set(await Promise.all(stores.map((store) => store.identity()))).size).toBe(1);

  const steps = [...MIGRATIONS, "CREATE TABLE once AS SELECT 1 AS ran"];
  const pool = poolOf({ connectionString: url });
  await Promise.all(upTo(8).map(() => migrateTo(steps, pool, "greenroom")));
  expect(await query(url, "SELECT ran FROM greenroom.once")).toEqual([{ ran: 1 }]);
  await expect(stores[0].commit([put("a")])).rejects.toMatchObject({ code: "store_too_new" });
  await expect(open("greenroom", url).identity()).rejects.toMatchObject({ code: "store_too_new" });
});

test("nodes that start pg-boss together report no error", async () => {
  await open("boss").commit([put("a", { indexes: [{ key: "due", order: 0 }] })]);
  const listeners = upTo(6).map(() => ({ wake: vi.fn(), onError: vi.fn() }));
  for (const [at, listener] of listeners.entries())
    open("boss").watcher.whileDue("c", ["due", `${at}`], listener);
  await vi.waitFor(() => expect(listeners.every(({ wake }) => wake.mock.calls.length > 0)).toBe(true), {
    timeout: 30_000,
  });
  expect(listeners.flatMap(({ onError }) => onError.mock.calls)).toEqual([]);
});

test("a server without TLS is named as the cause when TLS is wanted", async () => {
  await expect(open("tls", `${postgres.url}?sslmode=verify-full`).identity()).rejects.toMatchObject({
    code: "storage_error",
    hint: expect.stringContaining("sslmode=disable"),
  });
});

test("pgvector may live in a schema that is not on the search path", async () => {
  const url = await postgres.createDatabase();
  await query(url, "CREATE SCHEMA extensions; CREATE EXTENSION vector SCHEMA extensions");
  const { vectors } = open("user", url);
  const entry = { id: "zero", vector: Float32Array.of(0, 0), audience: ["all"] };
  await vectors.upsert("v", [entry]);
  expect(await vectors.search("v", { ...entry, limit: 1 })).toEqual([{ id: "zero", score: 0 }]);
});

test("a wrong address names the cause and never the password", async () => {
  const nowhere = `postgres://ann:hunter2@127.0.0.1:${await freePort()}/shop`;
  const error = await open("a", nowhere)
    .identity()
    .catch((thrown) => thrown);
  expect(error).toMatchObject({
    code: "storage_error",
    message: expect.stringContaining("cannot be reached"),
  });
  expect(JSON.stringify(error)).not.toContain("hunter2");
  await expect(open("a", `${postgres.url}_missing`).identity()).rejects.toThrow("no such database");
});

test("a connection whose snapshots would hide other nodes' commits is refused", async () => {
  const pool = poolOf({ options: "-c default_transaction_isolation=serializable" });
  await expect(open("isolation", pool).commit([put("a")])).rejects.toThrow("READ COMMITTED");
});

test("concurrent commits share one round trip, as do reads, and the user's pool stays open", async () => {
  const pool = poolOf({ max: 1 });
  const store = open("grouped", pool);
  await store.identity();
  const sent = vi.spyOn(pool, "query");
  await Promise.all(upTo(50).map((at) => store.scope(`${at}`).commit([put("a")])));
  expect(await Promise.all(upTo(50).map((at) => versionOf(store.scope(`${at}`), "a")))).toEqual(
    Array(50).fill(1),
  );
  expect(sent).toHaveBeenCalledTimes(2);
  await store.close();
  expect([(await pool.query("SELECT")).rowCount, pool.listenerCount("error")]).toEqual([1, 0]);
});

test("nodes that write the same records in opposite orders never deadlock, however many they write", async () => {
  const stores = upTo(4).map(() => open("locks"));
  for (const size of [20, 8_000]) {
    const writes = upTo(size).map((at) => put(`${size}/${at}`));
    await Promise.all(stores.map((store, at) => store.commit(at % 2 ? writes : writes.toReversed())));
    expect(await versionOf(stores[0], `${size}/7`)).toBe(4);
  }
});

test("of two commits that each need the other's record to be absent, one fails", async () => {
  const stores = [open("skew"), open("skew")];
  for (const round of upTo(100)) {
    const absent = (at) => ({ op: "check", collection: "c", id: `${round}/${at}`, ifVersion: 0 });
    const results = await Promise.all(
      stores.map((store, at) => store.commit([absent(1 - at), put(`${round}/${at}`)])),
    );
    expect(results.filter(({ ok }) => ok)).toHaveLength(1);
  }
});

test("ids and keys may be longer than an index entry, and still page in order", async () => {
  const store = open("long");
  const stem = randomBytes(5_000).toString("hex");
  const ids = ["a", "b", "c"].map((end) => stem + end);
  await store.commit(ids.toReversed().map((id) => put(id, { indexes: [{ key: stem, order: 0 }] })));
  const [found] = await store.records.find("c", { keys: [stem], after: { order: 0, id: ids[0] }, limit: 1 });
  expect(found.id).toBe(ids[1]);
});

test("text scores are the memory store's to the last digit", async () => {
  const words = (at) => upTo(at % 17).map((place) => `w${(at * place) % 23}`);
  const writes = upTo(300).map((at) => ({
    op: "index",
    index: "t",
    id: `${at}`,
    terms: words(at),
    audience: [`${at % 3}`],
  }));
  const [ours, theirs] = [open("scores"), memoryStore()];
  for (const store of [ours, theirs]) await store.commit(writes);
  for (const at of upTo(30)) {
    const asked = { terms: words(at), audience: ["0", "1"], limit: 20 };
    expect(await ours.text.search("t", asked)).toEqual(await theirs.text.search("t", asked));
  }
});

test("a commit whose answer is lost rejects, and is applied at most once", async () => {
  const relay = await startRelay(postgres.url);
  onTestFinished(() => relay.stop());
  const store = open("lost", relay.url, { timeoutMs: 2_000 });
  await store.commit([put("a")]);
  relay.lose(true);
  const error = { code: "storage_error", hint: expect.stringContaining("may have been stored") };
  await expect(store.commit([put("a")])).rejects.toMatchObject(error);
  relay.lose(false);
  expect(await versionOf(store, "a")).toBe(2);
});

test("even an unsynced commit outlives a crash of the server, and the store reconnects", async () => {
  const store = open("crash");
  await store.commit([put("a")], { sync: false });
  await postgres.interrupt();
  await expect(versionOf(store, "a")).rejects.toThrow("cannot be reached");
  await postgres.resume();
  expect(await versionOf(store, "a")).toBe(1);
});

const partsIn = async (schema) =>
  (await query(postgres.url, `SELECT bytes FROM ${schema}.file_parts ORDER BY bytes`)).map(
    ({ bytes }) => bytes[0],
  );

test("a purge removes uploads abandoned a day ago, and no others", async () => {
  const store = open("purge");
  const never = Promise.withResolvers();
  async function stall(byte) {
    const written = Promise.withResolvers();
    async function* parts() {
      yield new Uint8Array(2 ** 19).fill(byte);
      written.resolve();
      await never.promise;
    }
    void store.files.write(`${byte}`, parts());
    await written.promise;
  }
  await store.files.write("kept", Uint8Array.of(1));
  await stall(2);
  await query(postgres.url, "UPDATE purge.uploads SET written_at = now() - interval '2 days'");
  await stall(3);
  await store.purge();
  expect(await partsIn("purge")).toEqual([1, 3]);
});

test("an erasure and its purge read no table through, and wait for no reader or writer of other rows", async () => {
  const pool = poolOf({ max: 1 });
  const store = open("erasure", pool, { timeoutMs: 3_000 });
  const line = (at) => ({ op: "append", log: "l", seq: at + 1, id: `${at}`, value: "tea" });
  const text = (at) => ({ op: "index", index: "t", id: `${at}`, terms: ["tea", `w${at}`] });
  const listed = (at) => put(`${at}`, { indexes: [{ key: "all", order: at }] });
  await store.commit(upTo(1_000).flatMap((at) => [listed(at), line(at), text(at)]));
  await query(
    postgres.url,
    `INSERT INTO erasure.files SELECT gen_random_uuid(), gen_random_uuid(), 1 FROM generate_series(1, 5000);
     INSERT INTO erasure.file_parts SELECT upload, 0, now(), '\\x01' FROM erasure.files;
     ANALYZE erasure.files, erasure.file_parts`,
  );
  const other = await poolOf().connect();
  await other.query(
    "BEGIN; UPDATE erasure.records SET value = '2' WHERE id = '8'; SELECT FROM erasure.log_entries",
  );

  // In one transaction, which also refuses any VACUUM, the connection's own counts show what was read.
  const rowsRead = async () => {
    const select = `SELECT sum(seq_tup_read + idx_tup_fetch)::integer AS count
      FROM pg_stat_xact_user_tables WHERE schemaname = 'erasure'`;
    return (await pool.query(select)).rows[0].count;
  };
  await pool.query("BEGIN");
  const before = await rowsRead();
  await store.commit([
    { op: "delete", collection: "c", id: "7" },
    { op: "replace", log: "l", seq: 8, value: null },
    { op: "unindex", index: "t", id: "7" },
  ]);
  await store.purge();
  expect((await rowsRead()) - before).toSatisfy((count) => count > 0 && count < 20);
  await pool.query("COMMIT");
  other.release(true);
});

test("of a common word, only the weightiest postings are read, and its reader's own are all found", async () => {
  const store = open("common");
  const exact = createTermIndex();
  const documents = upTo(6_000).map((at) => ({
    id: `猫${at}`,
    terms: [...Array(at % 500 ? 1 : 3).fill("tea"), ...Array(at % 47).fill("and"), `n${at % 100}`],
    audience: at % 1_000 === 46 ? ["mine", "ours"] : ["theirs"],
  }));
  for (const { id, terms, audience } of documents) exact.set(id, terms, audience);
  await store.commit(documents.map((each) => ({ op: "index", index: "t", ...each })));

  for (const terms of [["tea"], ["n46", "tea"], ["tea", "absent"]]) {
    for (const audience of [undefined, ["theirs"], ["mine", "ours"], ["nobody"], []]) {
      const wanted = { terms, audience, limit: 20 };
      const best = exact.search(wanted);
      const found = await store.text.search("t", wanted);
      expect(found.map(({ id }) => id)).toEqual(best.map(({ id }) => id));
    }
  }
  const owner = textKey("", "t");
  const [{ holders, visible }] = await poolOf()
    .query("SELECT * FROM common.best_postings($1, $2, NULL, 2000)", [owner, [termNumber(owner, "and")]])
    .then(({ rows }) => rows);
  expect(visible).toHaveLength(2_000);
  expect(holders).toBeGreaterThan(5_000);
});

test("a schema of format 1 opens whole after a migration that was cut off, and format 1 then refuses it", async () => {
  const pool = poolOf();
  const asFormatOne = () => migrateTo(MIGRATIONS.slice(0, 1), pool, "older");
  await asFormatOne();
  const rows = [put("a"), { op: "index", index: "t", id: "a", terms: ["tea"] }].map(
    (write) => encode("", write).row,
  );
  const commitAsFormatOne = () =>
    pool.query("SELECT older.commit_all(1, '{}', '{}', $1, NULL)", [JSON.stringify([rows])]);
  await commitAsFormatOne();
  await pool.query(`
    INSERT INTO older.file_parts SELECT gen_random_uuid(), 0, now() - interval '2 days', bytes
      FROM unnest(ARRAY['\\x01', '\\x02']::bytea[]) bytes;
    INSERT INTO older.files SELECT '${keyOf("file", "", "kept")}', upload, 1 FROM older.file_parts WHERE bytes = '\\x01'`);

  const blocker = await pool.connect();
  await blocker.query("BEGIN; LOCK older.file_parts");
  const cutOff = expect(open("older").identity()).rejects.toMatchObject({ code: "storage_error" });
  const waiting =
    "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted AND relation = 'older.file_parts'::regclass";
  await vi.waitFor(async () => expect((await pool.query(waiting)).rowCount).toBe(1), { timeout: 10_000 });
  await cutOff;
  blocker.release(true);
  await asFormatOne();

  const stores = upTo(4).map(() => open("older"));
  expect(await Promise.all(stores.map((store) => versionOf(store, "a")))).toEqual([1, 1, 1, 1]);
  expect(await stores[0].text.search("t", { terms: ["tea"], limit: 1 })).toMatchObject([{ id: "a" }]);
  await stores[0].purge();
  expect(await partsIn("older")).toEqual([1]);
  expect(await Array.fromAsync(await stores[0].files.read("kept"))).toEqual([Uint8Array.of(1)]);
  await expect(asFormatOne()).rejects.toMatchObject({ code: "store_too_new" });
  await expect(commitAsFormatOne()).rejects.toMatchObject({ code: "GR001" });
});

test("a slow migration shows its progress, and outlasts the time limits of everyday queries", async () => {
  // Its index stops at the last row, until the lock is let go.
  const slow = `
    CREATE FUNCTION held(n integer) RETURNS integer LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN
      IF n = 5000 THEN PERFORM pg_advisory_xact_lock_shared(7); END IF; RETURN n;
    END $$;
    CREATE INDEX ON many (held(n));`;
  await open("slow").identity();
  const blocker = await poolOf().connect();
  onTestFinished(() => blocker.release(true));
  await blocker.query(
    "CREATE TABLE slow.many AS SELECT generate_series(1, 5000) AS n; SELECT pg_advisory_lock(7)",
  );
  const limits = ["statement", "lock", "transaction"].map((kind) => `-c ${kind}_timeout=1500`).join(" ");
  const pool = poolOf({ options: limits, query_timeout: 1_500 });
  const reports = [];
  await migrateTo([...MIGRATIONS, slow], pool, "slow", (progress) => {
    if (reports.push(progress) === 1) blocker.query("SELECT pg_advisory_unlock(7)");
  });
  expect(reports[0].done).toBeGreaterThan(0);
  expect(reports[0].done).toBeLessThan(reports[0].total);
  expect(reports.at(-1).done).toBe(reports[0].total);
  expect((await pool.query("SHOW statement_timeout")).rows).toEqual([{ statement_timeout: "1500ms" }]);
});

test("the server finishes a migration whose process has died", async () => {
  const pool = poolOf();
  await migrateTo(MIGRATIONS.slice(0, 1), pool, "orphan");
  const blocker = await pool.connect();
  await blocker.query("BEGIN; LOCK orphan.documents");
  const relay = await startRelay(postgres.url);
  onTestFinished(() => relay.stop());
  const died = expect(open("orphan", relay.url).identity()).rejects.toMatchObject({ code: "storage_error" });
  const eventually = (text, rows) =>
    vi.waitFor(async () => expect((await pool.query(text)).rows).toEqual(rows), { timeout: 10_000 });
  await eventually(
    "SELECT granted FROM pg_locks WHERE mode = 'ShareLock' AND relation = 'orphan.documents'::regclass",
    [{ granted: false }],
  );
  await relay.interrupt();
  await died;
  blocker.release(true);
  await eventually("SELECT format FROM orphan.store", [{ format: MIGRATIONS.length }]);
});

test("a server that rounds floats to 15 digits finds every term, and keeps orders exact", async () => {
  const store = open("rounded", poolOf({ options: "-c extra_float_digits=0" }));
  const terms = upTo(20).map((at) => `word${at}`);
  const order = 0.1 + 0.2;
  await store.commit([
    put("a", { indexes: [{ key: "k", order }] }),
    { op: "index", index: "t", id: "a", terms },
  ]);
  for (const term of terms) expect(await store.text.search("t", { terms: [term], limit: 1 })).toHaveLength(1);
  expect((await store.records.find("c", { keys: ["k"], limit: 1 }))[0].order).toBe(order);
});

test("commits that timed out are not stored later, when what held them up has gone", async () => {
  await open("late").identity();
  const store = open("late", postgres.url, { timeoutMs: 1_000 });
  const blocker = await poolOf().connect();
  await blocker.query("BEGIN; LOCK late.records");
  const results = await Promise.allSettled([store.commit([put("a")]), store.commit([put("b")])]);
  expect(results.map(({ reason }) => reason?.code)).toEqual(["storage_error", "storage_error"]);
  await blocker.query("COMMIT; BEGIN; LOCK late.records; COMMIT");
  blocker.release();
  expect(await open("late").records.get("c", ["a", "b"])).toEqual([undefined, undefined]);
});
