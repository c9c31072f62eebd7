import { expect, test } from "vitest";
import { postgresStore } from "./index.ts";

const URL = "postgres://127.0.0.1/greenroom";

test.each([
  [undefined, {}],
  ["", {}],
  ["data/mira.db", {}],
  ["mysql://ann:secret@127.0.0.1/shop", {}],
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
