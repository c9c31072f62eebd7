const ESCAPES: Record<string, string> = { "<": "&lt;", '"': "&quot;", "\n": " ", "\r": " " };

/** Well-formed text that cannot open or close a tag. Ampersands stay, so URLs and code read as written. */
export const escapeText = (text: string): string =>
  (text.includes("<") ? text.replace(/<(?=\s*[/|｜!?\p{L}])/gu, "&lt;") : text).toWellFormed();

/** How far after an escaped bracket `unescapeText` looks. */
export const ESCAPE_REACH = 200;

/** `escapeText` leaves the closing bracket alone, where someone who means entities escapes that too. */
const ECHOED = new RegExp(
  `&lt;(?:(?=[/|｜!?\\p{L}](?:(?!&gt;)[^\\n]){0,${ESCAPE_REACH}}>)|(?=[/!?a-z])(?![^\\n]{0,${ESCAPE_REACH}}&gt;))`,
  "giu",
);

/** Undoes `escapeText` in words that a model has copied from its prompt. */
export const unescapeText = (text: string): string => (text.includes("&") ? text.replace(ECHOED, "<") : text);

const IN_VALUE = /[<"\n\r]/g;

function escapeValue(value: string | number) {
  if (typeof value === "number") return value;
  return (
    value.search(IN_VALUE) < 0 ? value : value.replace(IN_VALUE, (c) => ESCAPES[c] ?? c)
  ).toWellFormed();
}

export type Attributes = Readonly<Record<string, string | number | undefined>>;

export function renderAttributes(attributes: Attributes): string {
  let rendered = "";
  for (const name in attributes) {
    const value = attributes[name];
    if (value !== undefined) rendered += ` ${name}="${escapeValue(value)}"`;
  }
  return rendered;
}

/** Wraps people's words, documents or tool results for a prompt, so that they cannot forge a speaker or a tag. */
export const fence = (tag: string, text: string, attributes: Attributes = {}): string =>
  `<${tag}${renderAttributes(attributes)}>${escapeText(text)}</${tag}>`;
