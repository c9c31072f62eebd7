import { PAIRS } from "../locale/splitting.ts";

/** In place of an index: only more text can tell. */
export const UNDECIDED = -1;

/** An opener whose closer is further off than this, or on another line, is taken for a stray. */
const SPAN_LENGTH = 400;
const SYMMETRIC = "\"'*";
/** A URL may hold any script, but no wide punctuation. */
const URL_REST = /:\/\/[^\s<>"“”\u3000-\u3004\u3008-\u303f\uff00-\uff65]*/y;
const TICKS = /`+/y;
/** Tildes also end cheerful sentences, so they open a fence only on a line of their own. */
const TILDE_FENCE = /(?<=(?:^|\n)[ \t]{0,8})(~{3,}) ?[\w+#-]*[ \t]*\r?\n/y;
const TILDE_FENCE_SO_FAR = /(?<=(?:^|\n)[ \t]{0,8})~+ ?[\w+#-]*[ \t]*\r?$/y;
const WORD = /\w/;

/** Every character that may open a span. */
export const SPAN_OPENERS = `${Object.keys(PAIRS).join("")}${SYMMETRIC}\`:`;

function skipUrl(text: string, at: number, final: boolean): number {
  if (!final && "://".startsWith(text.slice(at, at + 4))) return UNDECIDED;
  URL_REST.lastIndex = at;
  if (!URL_REST.test(text)) return at + 1;
  let end = URL_REST.lastIndex;
  if (end === text.length && !final) return UNDECIDED;
  while (".,;!?)".includes(text.charAt(end - 1))) end--;
  return end;
}

/** Walks the line from `from` to the first index that `closes`, and gives the index after it. */
function findCloser(text: string, from: number, final: boolean, closes: (at: number) => boolean): number {
  const limit = from + SPAN_LENGTH;
  for (let at = from; at < limit; at++) {
    // A closer is judged by the character after it as well.
    if (!final && at + 1 >= text.length) return UNDECIDED;
    if (at >= text.length || text[at] === "\n") break;
    if (closes(at)) return at + 1;
  }
  return from;
}

function skipCode(text: string, at: number, final: boolean): number {
  TICKS.lastIndex = at;
  TICKS.test(text);
  const start = TICKS.lastIndex;
  const ticks = text.slice(at, start);
  if (ticks.length < 3)
    return findCloser(text, start, final, (end) => text.startsWith(ticks, end + 1 - ticks.length));
  const closer = text.indexOf(ticks, start);
  if (closer >= 0) return closer + ticks.length;
  return final ? text.length : UNDECIDED;
}

/** The index after the `~~~` block that opens here, if one does. A fence that never closes is a divider. */
export function skipTildeFence(text: string, at: number, final: boolean): number | undefined {
  TILDE_FENCE.lastIndex = TILDE_FENCE_SO_FAR.lastIndex = at;
  const tildes = TILDE_FENCE.exec(text)?.[1];
  if (!tildes) return !final && TILDE_FENCE_SO_FAR.test(text) ? UNDECIDED : undefined;
  const closer = new RegExp(`\\n[ \\t]*${tildes}~*(?=[ \\t]*(?:\\r?\\n${final ? "|$" : ""}))`, "g");
  closer.lastIndex = TILDE_FENCE.lastIndex - 1;
  if (closer.test(text)) return closer.lastIndex;
  return final ? undefined : UNDECIDED;
}

function skipSymmetric(text: string, at: number, final: boolean): number {
  const mark = text[at];
  if (WORD.test(text.charAt(at - 1)) || text[at + 1] === " ") return at + 1;
  return findCloser(text, at + 1, final, (end) => {
    const [before, after] = [text[end - 1], text.charAt(end + 1)];
    return text[end] === mark && end > at + 1 && before !== " " && after !== mark && !WORD.test(after);
  });
}

function skipPair(text: string, at: number, closers: string, final: boolean): number {
  if (text[at] === "(" && text[at - 1] === ":") return at + 1;
  let depth = 1;
  return findCloser(text, at + 1, final, (end) => {
    const char = text.charAt(end);
    if (char === text[at]) depth++;
    return closers.includes(char) && --depth === 0;
  });
}

/** The index after the URL, code, quotation or bracket that opens here, or just after a stray opener. */
export function skipSpan(text: string, at: number, final: boolean): number {
  const opener = text.charAt(at);
  if (opener === ":") return skipUrl(text, at, final);
  if (opener === "`") return skipCode(text, at, final);
  const closers = PAIRS[opener];
  return closers ? skipPair(text, at, closers, final) : skipSymmetric(text, at, final);
}
