import { type Line, senderOf, tokenize } from "@greenroom/core";
import { usesName } from "../heuristics/repeats.ts";
import { isCode, traceableTerms, traceWords } from "../heuristics/tracing.ts";
import { REMINDING_WORDS } from "../heuristics/wording.ts";

/** The `earlier` lines that a promise has taken words from, given that it answers `batch`. It is erased with them. */
export function linesQuotedBy(what: string, batch: readonly Line[], earlier: readonly Line[]): Line[] {
  const askers = batch.flatMap((line) => senderOf(line) ?? []);
  const common = new Set(tokenize([...REMINDING_WORDS, ...askers.map(({ name }) => name)].join("\n")));
  const terms = [...traceableTerms(what)].filter((term) => !common.has(term));
  const asked = new Set(batch.flatMap(({ text }) => tokenize(text)));
  const borrowed = terms.filter((term) => !asked.has(term));

  // If the asker gave the subject, one word in a bystander's line is chance, and must not cost them their reminder.
  function mayBeQuoted(line: Line): boolean {
    const sender = senderOf(line);
    if (borrowed.length === terms.length || askers.some(({ id }) => id === sender?.id)) return true;
    if (sender && usesName(what, sender.name, true)) return true;
    const held = new Set(tokenize(line.text));
    const shared = borrowed.filter((term) => held.has(term));
    return shared.length > 1 || shared.some(isCode);
  }
  const quoted = traceWords(what, [...common, ...asked], earlier.filter(mayBeQuoted));
  // A code that is in no line may come from a file.
  const said = new Set(quoted.flatMap(({ text }) => tokenize(text)));
  const mayQuoteFile = borrowed.some((term) => isCode(term) && !said.has(term));
  return [...quoted, ...earlier.filter(({ attachments }) => mayQuoteFile && attachments)];
}
