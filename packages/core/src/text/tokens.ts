import { isWide } from "../locale/splitting.ts";

/** A rough count, for where no tokenizer is at hand: one token for an ideograph, and one for four other characters. */
export function estimateTokens(text: string): number {
  let quarters = 0;
  for (let at = 0; at < text.length; at++) quarters += isWide(text.charCodeAt(at)) ? 4 : 1;
  return Math.ceil(quarters / 4);
}
