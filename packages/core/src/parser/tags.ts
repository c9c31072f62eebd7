import { LIMITS } from "../base/limits.ts";
import { afterValue } from "./attributes.ts";
import { blockEnd, type MarkupKind, type Reading, TAG_KINDS } from "./vocabulary.ts";

const NAME = /<\/?[\w:-]{0,24}/y;
const NAMES = [...TAG_KINDS.keys()];
const PREFIXES = new Set(NAMES.flatMap((name) => Array.from(name, (_, index) => name.slice(0, index + 1))));
const AFTER_NAME = /[\s/>=]/;
const INSIDE_TAG = /[<>]|=\s{0,8}["']/g;
const DOUBLE_QUOTED_END = new RegExp(`"${afterValue("/?\\s*>")}`, "g");
const SINGLE_QUOTED_END = new RegExp(`'${afterValue("/?\\s*>")}`, "g");
const BLOCK_ENDS = new Map([...TAG_KINDS].map(([name, kind]) => [name, blockEnd(name, kind)]));

/** The index of the first `<` or `>` outside quotes, or -1. */
function findBracket(text: string, from: number): number {
  INSIDE_TAG.lastIndex = from;
  while (INSIDE_TAG.test(text)) {
    const at = INSIDE_TAG.lastIndex - 1;
    const mark = text.charAt(at);
    if (mark === "<" || mark === ">") return at;
    const valueEnd = mark === '"' ? DOUBLE_QUOTED_END : SINGLE_QUOTED_END;
    valueEnd.lastIndex = at + 1;
    if (!valueEnd.test(text)) break;
    INSIDE_TAG.lastIndex = valueEnd.lastIndex;
  }
  return -1;
}

interface Opening {
  readonly kind: MarkupKind;
  readonly name: string;
  /** How much of the text the bracket and the name take. */
  readonly length: number;
  readonly until: RegExp | undefined;
}

/** Reads the rest of a tag whose name is known. The text starts at its `<`. */
export function finishTag(text: string, { kind, name, length, until }: Opening, final: boolean): Reading {
  const window = text.slice(0, LIMITS.headerLength);
  const end = findBracket(window, length);
  if (end < 0 && text.length > window.length) return { kind: "overlong", name, source: window };
  if (end < 0) return final ? { kind: "broken", name, source: text } : "unfinished";
  if (text[end] === "<") return { kind: "broken", name, source: text.slice(0, end) };
  const closing = text[1] === "/";
  const inside = text.slice(length, end).trim();
  const empty = inside.endsWith("/");
  const attributes = empty ? inside.slice(0, -1) : inside;
  // `<mood>calm</mood>` is a note to nobody, and its content is not speech either.
  const hides = kind === "reasoning" || kind === "foreign" || (kind === "mood" && !attributes);
  const source = text.slice(0, end + 1);
  return { kind, name, source, attributes, closing, until: hides && !closing && !empty ? until : undefined };
}

/** Reads the known tag that the text starts with, if it starts with one. */
export function readTag(text: string, final: boolean): Reading {
  NAME.lastIndex = 0;
  NAME.test(text);
  const length = NAME.lastIndex;
  const name = text.slice(text[1] === "/" ? 2 : 1, length).toLowerCase();
  if (length === text.length) {
    if (name && !PREFIXES.has(name)) return "text";
    if (!final) return "undecided";
    // `i<n` is likelier to be the end of a sentence than the start of `<now>`.
    return length > 2 ? { kind: "broken", name, source: text } : "text";
  }
  const kind = TAG_KINDS.get(name);
  if (!kind || !AFTER_NAME.test(text.charAt(length))) return "text";
  return finishTag(text, { kind, name, length, until: BLOCK_ENDS.get(name) }, final);
}
