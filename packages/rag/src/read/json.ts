import type { Content } from "./document.ts";
import { corrupt } from "./refusals.ts";

/** Keeps a number as it was written, so that a long id is not rounded. */
const asWritten = (_key: string, value: unknown, context?: { source?: string }) =>
  typeof value === "number" ? (context?.source ?? value) : value;

/** One JSON value, or one on each line. */
export function parseJson(name: string, text: string): unknown {
  try {
    return JSON.parse(text, asWritten);
  } catch (cause) {
    const isLines = /\.(?:jsonl|ndjson)$/i.test(name) || /^\s*\{.*\}[ \t]*\n\s*\{/.test(text);
    if (!isLines) throw corrupt(name, cause);
  }
  return text.split("\n").flatMap((line, index) => {
    try {
      return line.trim() ? [JSON.parse(line, asWritten)] : [];
    } catch {
      throw corrupt(name, `line ${index + 1} is not JSON`);
    }
  });
}

const isNested = (value: unknown): value is object => typeof value === "object" && value !== null;

/** A line for each value, under its path. A blank line follows each record of a list. */
function flatten(value: unknown, path: string, lines: string[]): void {
  if (!isNested(value)) {
    if (value !== null && value !== "") lines.push(path ? `${path}: ${value}` : String(value));
  } else if (!Array.isArray(value)) {
    for (const [key, inner] of Object.entries(value)) flatten(inner, path ? `${path}.${key}` : key, lines);
  } else if (!value.some(isNested)) flatten(value.join(", "), path, lines);
  else {
    for (const item of value) {
      flatten(item, path, lines);
      if (lines.at(-1)) lines.push("");
    }
  }
}

export function readJson(name: string, text: string): Content {
  const lines: string[] = [];
  if (text.trim()) flatten(parseJson(name, text), "", lines);
  return { sections: [{ text: lines.join("\n").trim(), headings: [] }] };
}
