export const HIDDEN_TEXT = "Hidden text was left out.";

const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
/** React sends the late parts of a page hidden, under such ids, and a script moves them into place. */
const STREAMED = /^S:[\da-f]+$/;

/** Tells, of a page's elements in order, those that no reader gets to see. A closed tab or answer is not one. */
export function createHiddenCheck(): (tag: string, attributes: Record<string, string>) => boolean {
  const controlled = new Set<string>();
  return (tag, { hidden, style = "", id = "", role, "aria-controls": controls }) => {
    for (const target of controls?.match(/\S+/g) ?? []) controlled.add(target);
    if (hidden === undefined ? !HIDING_STYLE.test(style) : hidden === "until-found") return false;
    const isRevealed = role === "tabpanel" || controlled.has(id) || STREAMED.test(id);
    return !isRevealed && tag !== "body" && tag !== "html";
  };
}
