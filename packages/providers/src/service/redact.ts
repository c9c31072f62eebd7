const QUOTE_LENGTH = 300;
const GAP = "…";

/** Validation errors end with the value that they refused. */
const ECHOED_VALUE = /(["']input["']\s*:|input_value=|\bValue: |\bText: ).*/s;
const KEY_SHAPED = /\bBearer \S+|\bsk-[\w*-]+|(?<![\w-])[\w-]*[A-Za-z\d]{24}[\w-]*/g;

/** One line with no escapes, so that a text matches its echo however often that was serialised. */
const flatten = (text: string) =>
  text
    .replace(/\\+/g, "\\")
    .replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/(\\[nrt]|\s)+/g, " ")
    .replaceAll("\\", "")
    .trim();

/** How many characters in a row make an echo and not a coincidence. Scripts beyond ASCII say more in fewer. */
const echoLength = (start: string) => (start > "\x7f" ? 6 : 20);

function hideEchoes(quote: string, sent: readonly string[]): string {
  const all = sent.join("\n");
  const hidden = new Uint8Array(quote.length);
  for (let at = 0; at < quote.length; at++) {
    const end = at + echoLength(quote.charAt(at));
    if (end <= quote.length && all.includes(quote.slice(at, end))) hidden.fill(1, at, end);
  }
  for (const text of sent) {
    if (text.length < 4) continue;
    for (let at = quote.indexOf(text); at >= 0; at = quote.indexOf(text, at + 1)) {
      hidden.fill(1, at, at + text.length);
    }
  }
  return quote.replace(/./gs, (unit, at: number) => (!hidden[at] ? unit : hidden[at - 1] ? "" : GAP));
}

/** A short quote of a service's error, without keys and without whatever it repeats of the texts sent. */
export function redact(detail: string, secrets: readonly string[], sent: readonly string[]): string {
  const keyless = secrets
    .toSorted((a, b) => b.length - a.length)
    .reduce((text, secret) => text.replaceAll(secret, GAP), detail);
  // The first cut bounds the work. Only the second may be seen, since a cut can make an echo too short to find.
  const quote = flatten(keyless)
    .slice(0, 2 * QUOTE_LENGTH)
    .replace(ECHOED_VALUE, GAP);
  return hideEchoes(quote, sent.map(flatten)).replace(KEY_SHAPED, GAP).slice(0, QUOTE_LENGTH);
}
