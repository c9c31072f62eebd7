import pg from "pg";
import { expect, test } from "vitest";
import { postgresStore } from "./index.ts";
import { openPool } from "./pool.ts";

const URL = "postgres://127.0.0.1/greenroom";

test.each([
  [undefined, {}],
  ["", {}],
  ["data/mira.db", {}],
  ["mysql://ann:secret@127.0.0.1/shop", {}],
  ["postgres://127.0.0.1:12/secret@127.0.0.1/mira", {}],
  ["postgres://ann:a#secret@127.0.0.1/mira", {}],
  ["postgres://ann:a?secret@127.0.0.1/mira", {}],
  [URL, { schema: "pg_mira" }],
  [{ query() {}, connect() {} }, {}],
  [URL, { schema: 'a"; DROP SCHEMA public; --' }],
  [URL, { schema: "Mira" }],
  [URL, { schema: "x".repeat(46) }],
  [URL, { shema: "shop" }],
  [URL, { timeoutMs: "5" }],
  [URL, { timeoutMs: 0 }],
  [URL, { onMigrate: true }],
  [URL, { timeoutMs: Number.NaN }],
])("%j with %j is refused at once, without repeating the address", (source, options) => {
  const refusal = { code: "invalid_options", message: expect.not.stringContaining("secret") };
  expect(() => postgresStore(source, options)).toThrow(expect.objectContaining(refusal));
});

test.each([
  "postgres://ann:a%2Fb%23@127.0.0.1/mira",
  "postgres://ann:a@b@127.0.0.1/mira",
  "postgres://ann@/mira?host=/run/postgresql",
  "postgresql://127.0.0.1/mira?user=ann@shop",
])("%s is taken", (url) => expect(() => postgresStore(url)).not.toThrow());

test.each([
  ["postgres://mira@db.example.com/mira", true],
  ["postgres://127.0.0.1.example.com/mira", true],
  ["postgres://localhost/mira?host=db.example.com", true],
  ["postgres://mira@db.example.com/mira?sslmode=disable", false],
  ["postgres://localhost/mira", false],
  ["postgres://[::1]/mira", false],
  [URL, false],
  ["postgres://ann@/mira?host=/run/postgresql", false],
])("%s uses TLS: %s", async (url, expected) => {
  // Neither a new pool nor a new client connects.
  const { pool, release } = await openPool(url, 1_000);
  expect(new pg.Client(pool.options).ssl).toBe(expected);
  await release();
});
