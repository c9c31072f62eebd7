import { expect, test } from "vitest";
import { postgresStore } from "./index.ts";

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
  [URL, { timeoutMs: 0 }],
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
