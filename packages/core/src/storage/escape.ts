// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what is being escaped
const UNSAFE = /[\0\x01\ud7ff-\uffff]/g;
const ESCAPED = /[\x01\ud7ff](.{4})/g;

/**
 * An id or key as a database keeps it. Left alone, text would be cut at a NUL, lone surrogates would collide,
 * and emoji would sort differently from JavaScript. Escaped ids sort as their originals do.
 */
export const escapeId = (id: string): string =>
  id.replace(
    UNSAFE,
    (unit) => (unit > "\x01" ? "\ud7ff" : "\x01") + unit.charCodeAt(0).toString(16).padStart(4, "0"),
  );

export const unescapeId = (stored: string): string =>
  stored.replace(ESCAPED, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
