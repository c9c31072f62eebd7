import { type Citation, placeLabel } from "@greenroom/core";
import type { Claim } from "./prompts.ts";

const FIGURE = /\d+(?:[.,]\d+)*/g;

/** Models change case, spacing and quotation marks when they copy. */
const lettersOf = (text: string) =>
  text
    .replaceAll("&lt;", "<")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

const figuresOf = (text: string): string[] => text.normalize("NFKC").match(FIGURE) ?? [];

/** With a point, and with a comma, as the decimal mark. */
const valuesOf = (figure: string): number[] =>
  [figure.replace(/,(?=\d{3}(?!\d))/g, ""), figure.replace(/\.(?=\d{3}(?!\d))/g, "").replace(",", ".")]
    .map(Number)
    .filter(Number.isFinite);

/** Whether `claimed` is `known` as it stands, rounded to some decimals, or as a percentage. */
function agrees(claimed: number, known: number, isPercentage: boolean): boolean {
  const decimals = String(claimed).split(".")[1]?.length ?? 0;
  const slack = decimals > 0 || isPercentage ? 0.5 / 10 ** decimals : 0;
  return [known, ...(isPercentage && known <= 1 ? [known * 100] : [])].some(
    (value) => Math.abs(value - claimed) <= slack,
  );
}

function inventedFigure(text: string, source: string): string | undefined {
  const written = figuresOf(source);
  // 01.02.2024 and 1,2,3 are several figures.
  const known = written.flatMap((figure) =>
    valuesOf(figure).length ? valuesOf(figure) : figure.split(/[.,]/).map(Number),
  );
  return figuresOf(text).find((figure) => {
    const isPercentage = text.normalize("NFKC").replaceAll(" ", "").includes(`${figure}%`);
    const isKnown = (claimed: number) => known.some((value) => agrees(claimed, value, isPercentage));
    return !written.includes(figure) && !valuesOf(figure).some(isKnown);
  });
}

/** Why a claim does not stand, by what can be told with no model. Undefined if it does. */
export function faultOf(
  { text, support }: Claim,
  evidence: readonly Citation[],
  question: string,
): string | undefined {
  if (support.length === 0) return `"${text}" cites nothing.`;
  let source = question;
  for (const { id, quote } of support) {
    const cited = evidence.find((piece) => piece.id === id);
    if (!cited) return `"${text}" cites ${id}, which is not among the evidence.`;
    const isQuoted = lettersOf(quote) !== "" && lettersOf(cited.text).includes(lettersOf(quote));
    if (!isQuoted) return `"${quote}" is not in ${id}.`;
    source += `\n${placeLabel(cited)}\n${cited.text}`;
  }
  const figure = inventedFigure(text, source);
  return figure && `The figure ${figure} is not in the evidence that "${text}" cites.`;
}
