import { expect, test } from "vitest";
import { withoutSecrets, withoutSettings } from "./redact.ts";

const stdio = (env) => ({ name: "s", command: "s", env });
const RANDOM = "x9Yb3kQ7mZ2pL8vN4cR6tW1a";

test.each([
  [{ API_KEY: "open sesame" }, "open sesame"],
  [{ KEY: "abcdef", TOKEN: "abcdef-ghijkl" }, "abcdef-ghijkl"],
  [{ PASSWORD: 'a"b/c&d' }, 'a\\"b/c&d'],
  [{ PASSWORD: 'a"b/c&d' }, "a%22b%2Fc%26d"],
  [{ DATABASE: "postgres://ann:p%40ssword@db/shop" }, "p@ssword"],
  [{ DATABASE: "Server=db;Password=letmein;" }, "letmein"],
  [{ HEADERS: `{"Authorization":"Bearer ${RANDOM}"}` }, RANDOM],
  [{ HOOK: `https://example.com/hooks/${RANDOM}` }, RANDOM],
])("with %j, %s is hidden", (env, quoted) => {
  for (const redactor of [withoutSecrets, withoutSettings])
    expect(redactor(stdio(env))(`Bad ${quoted}.`)).toBe("Bad [redacted].");
});

test("a key in the address is hidden", () => {
  const redact = withoutSecrets({ name: "s", url: `https://example.com/${RANDOM}/mcp?apiKey=letmein` });
  expect(redact(`${RANDOM} letmein`)).toBe("[redacted] [redacted]");
});

test("plain settings stay in results, and not in logs", () => {
  const env = { NODE_ENV: "production", PATH: `/srv/${RANDOM}`, PAGE_ID: RANDOM, REGION: "eu-west-1" };
  for (const value of Object.values(env)) {
    expect(withoutSecrets(stdio(env))(value)).toBe(value);
    expect(withoutSettings(stdio(env))(value)).toBe("[redacted]");
  }
});
