// Models write calls into their text when a server does not parse their template's syntax.
import { meantFunction } from "../models/calls.ts";

export interface ActedCall {
  readonly name: string;
  readonly input: unknown;
}

const ARGUMENTS = ["arguments", "parameters", "input", "args"];
const JSON_STARTS = ["", "[", "```", "```[", "```json", "```json["].flatMap((before) => [
  `${before}{"name"`,
  `${before}{"type":"function"`,
]);
/** Llama puts a semicolon between calls, and others a line break. */
const BETWEEN_CALLS = /\}[\s;]{0,8}(?=\{\s{0,8}"(?:name|type)")/g;
/** How much of an answer shows whether it may be a call written as JSON. */
export const START_LENGTH = 64;

const JSON_VALUE = /^\s*(?:[[{"\d-]|true|false|null)/;

function parseJson(text: string): unknown {
  // Most text is prose, and a thrown error costs as much as the rest of reading a response.
  if (!JSON_VALUE.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The value of an answer that is JSON and nothing else, in a code fence or not. Calls in a row make a list. */
export function wholeJson(text: string): unknown {
  const json = text.trim().replace(/^```(?:json)?|```$/g, "");
  const listed = json.replace(BETWEEN_CALLS, "},");
  return parseJson(listed === json ? json : `[${listed}]`);
}

const startOf = (text: string) => text.slice(0, START_LENGTH).replace(/\s/g, "");

/** Llama writes calls as a Python list, and Gemma in a code fence. */
const codeStarts = (names: readonly string[]) => ["```tool_code", ...names.map((name) => `[${name}(`)];

/** Whether an answer that starts like this may turn out to be nothing but calls. */
export function mayBeCall(text: string, names: readonly string[]): boolean {
  const start = startOf(text);
  if (start && !"[{`".includes(start.charAt(0))) return false;
  return [...JSON_STARTS, ...codeStarts(names)].some(
    (known) => known.startsWith(start) || start.startsWith(known),
  );
}

export const isCallAsCode = (text: string, names: readonly string[]): boolean =>
  codeStarts(names).some((known) => startOf(text).startsWith(known));

/** The calls in `{ name, arguments }` or a list of those, if each names a known function. */
export function jsonCalls(value: unknown, names: readonly string[]): ActedCall[] | undefined {
  const items = [value].flat().map((item) => Object(Object(item).function ?? item));
  const calls = items.flatMap((item) => {
    const key = ARGUMENTS.find((candidate) => candidate in item);
    const isCall = typeof item.name === "string" && (key || Object.keys(item).length === 1);
    return isCall && meantFunction(item.name, names)
      ? [{ name: item.name, input: key ? item[key] : {} }]
      : [];
  });
  return calls.length > 0 && calls.length === items.length ? calls : undefined;
}

/**
 * The calls in a block of some template's syntax. `unreadable` gives the function that it names, where its
 * arguments are not JSON. Undefined if it names none.
 */
export function actedCalls(
  source: string,
  names: readonly string[],
): ActedCall[] | { unreadable: string } | undefined {
  const [start, end] = [source.indexOf("{"), source.lastIndexOf("}") + 1];
  const values =
    start < 0 ? undefined : (parseJson(`[${source.slice(start, end)}]`) as unknown[] | undefined);
  const named = (text: string) =>
    (text.match(/[\w-]+/g) ?? []).flatMap((word) => meantFunction(word, names) ?? []);
  const [name, ...others] = new Set(named(start < 0 ? source : source.slice(0, start)));
  // Between the name and JSON arguments there is only punctuation, and no tag that names a parameter.
  const isNamedBefore =
    name && others.length === 0 && values?.length === 1 && !/param|arg_key/.test(source.slice(0, start));
  if (isNamedBefore) return [{ name, input: values[0] }];
  const unreadable = name ?? named(source)[0];
  return jsonCalls(values, names) ?? (unreadable ? { unreadable } : undefined);
}
