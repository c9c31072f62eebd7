import { LIMITS } from "../base/limits.ts";
import { CALL_PHRASES } from "../locale/splitting.ts";
import type { Markup, Reading } from "./vocabulary.ts";

/** Mistral's templates use square brackets. Their calls run to the end of the answer. */
const TOKENS: readonly Markup[] = [
  { kind: "reasoning", name: "think", source: "[THINK]", until: /\[\/THINK\]/g },
  { kind: "reasoning", name: "think", source: "[/THINK]", closing: true },
  { kind: "foreign", name: "tool_calls", source: "[TOOL_CALLS]", until: /<\/s>/g },
  { kind: "foreign", name: "tool_call", source: "[TOOL_CALL]", until: /\[\/TOOL_CALL\]/g },
];

const PHRASE = `^\\[(?:${CALL_PHRASES.join("|")})`;
const CALL = new RegExp(`${PHRASE}[ :：]{1,3}[a-z_]`, "i");
const BEFORE_TOOL_NAME = new RegExp(`${PHRASE}[ :：]{0,3}$`, "i");
const LONGEST_START = 24;

function readCall(text: string, final: boolean): Reading {
  const name = "bracketed call";
  const window = text.slice(0, LIMITS.headerLength);
  let depth = 0;
  for (let index = 0; index < window.length; index++) {
    if (window[index] === "[") depth++;
    if (window[index] !== "]" || --depth > 0) continue;
    if (index + 1 === text.length && !final) return "undecided";
    const isLink = text[index + 1] === "(";
    return isLink ? "text" : { kind: "foreign", name, source: text.slice(0, index + 1) };
  }
  if (text.length > window.length) return { kind: "overlong", name, source: window };
  return final ? { kind: "broken", name, source: text } : "undecided";
}

function couldBecomeMarkup(text: string): boolean {
  const phrase = text.slice(1).toLowerCase();
  return (
    TOKENS.some(({ source }) => source.startsWith(text)) ||
    CALL_PHRASES.some((known) => known.startsWith(phrase)) ||
    BEFORE_TOOL_NAME.test(text)
  );
}

/** Reads a tool call acted out in square brackets, or a bracketed token, at the start of the text. */
export function readBracket(text: string, final: boolean): Reading {
  const token = TOKENS.find(({ source }) => text.startsWith(source));
  if (token) return token;
  if (CALL.test(text)) return readCall(text, final);
  return !final && text.length < LONGEST_START && couldBecomeMarkup(text) ? "undecided" : "text";
}
