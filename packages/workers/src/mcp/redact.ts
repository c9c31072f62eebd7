import { unescape as unescapeUrl } from "node:querystring";
import type { McpOptions } from "./options.ts";

export type Redact = (text: string) => string;

const SHORTEST_SECRET = 6;
const SECRET_NAME =
  /(KEY|TOKEN|SECRET|CREDENTIAL|AUTH(ORIZATION)?|PASS(WORD|WD|PHRASE)?|PWD|PAT|COOKIE|SIG(NATURE)?)S?(?![a-z])/i;
const ID_NAME = /(^|[_-])IDS?$/i;
const PATH = /^([a-z]:|~|\.*)[\\/]/i;
const PASSWORD = /(?<=:\/\/[^/:@]*:)[^/]+(?=@)|(?<=\b(password|pwd)=)[^;&\s]+/gi;
const LONG_WORD = /[\w+-]{20,}/g;

const tokensIn = (text: string) =>
  (text.match(LONG_WORD) ?? []).filter((word) => /\d/.test(word) && /[a-z]/i.test(word));

function settingsOf(options: McpOptions): [name: string, value: string][] {
  if (!("url" in options)) return Object.entries(options.env ?? {});
  const { pathname, searchParams } = new URL(options.url);
  const inPath = tokensIn(pathname).map((token): [string, string] => ["token", token]);
  return [...Object.entries(options.headers ?? {}), ...searchParams, ...inPath];
}

/** A server that echoes a token leaves out the "Bearer" before it. */
const whole = (value: string) => [value, value.slice(value.indexOf(" ") + 1)];

function secretsIn([name, value]: [string, string]): string[] {
  return [
    ...(SECRET_NAME.test(name) ? whole(value) : []),
    ...(value.match(PASSWORD) ?? []).flatMap((password) => [password, unescapeUrl(password)]),
    ...(ID_NAME.test(name) || PATH.test(value) ? [] : tokensIn(value)),
  ];
}

function redacting(secrets: readonly string[]): Redact {
  const forms = secrets
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]);
  // One secret may hold another.
  const longestFirst = [...new Set(forms)].sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
}

/** For what a model works from, where plain settings such as a folder or a region must stay readable. */
export const withoutSecrets = (options: McpOptions): Redact =>
  redacting(settingsOf(options).flatMap(secretsIn));

/** For errors and logs, which can do without any of the values. */
export const withoutSettings = (options: McpOptions): Redact =>
  redacting(settingsOf(options).flatMap((setting) => [...whole(setting[1]), ...secretsIn(setting)]));
