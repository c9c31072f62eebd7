import { renderAttributes } from "../base/fence.ts";
import type { Decision } from "./decision.ts";
import { type ActionName, FIELDS, type FieldName, fieldsOf, LENGTHS, REACTIONS, specOf } from "./table.ts";

/** A decision as the tag protocol writes it. The parser reads it back. */
export function renderHeader(decision: Decision): string {
  const { action, input } = decision;
  const fields = fieldsOf(action).filter((field) => field !== "input" && decision[field] !== undefined);
  const attributes = renderAttributes(
    Object.fromEntries(fields.map((field) => [field, String(decision[field])])),
  );
  // JSON is full of double quotes, so it goes in single ones, with its own escapes for what would end them.
  const json = input && JSON.stringify(input).replaceAll("'", "\\u0027").replaceAll("<", "\\u003c");
  return `<decision action="${action}"${attributes}${json ? ` input='${json}'` : ""}/>`;
}

const CHOICES: Partial<Record<FieldName, readonly string[]>> = { length: LENGTHS, reaction: REACTIONS };

/** The tag grammar of these actions, as the prompt states it. */
export function describeActions(actions: readonly ActionName[]): string {
  const shown = (action: ActionName) => fieldsOf(action).filter((field) => field !== "reference");
  const described = new Map<readonly string[], ActionName>();
  const lines = actions.map((action) => {
    const { purpose, needs, reasons } = specOf(action);
    const fields = shown(action).map((field) => (needs.includes(field) ? field : `[${field}]`));
    const earlier = reasons && described.get(reasons);
    if (reasons && !earlier) described.set(reasons, action);
    const codes = reasons ? ` Reasons: ${earlier ? `as for ${earlier}` : reasons.join(", ")}.` : "";
    return `- ${action} (${fields.join(", ")}): ${purpose}${codes}`;
  });
  const glossary = [...new Set(actions.flatMap(shown))].map(
    (field) => `- ${field}: ${FIELDS[field]}${CHOICES[field] ? ` (${CHOICES[field].join(", ")})` : ""}`,
  );
  return `Actions, with their attributes ([optional]):\n${lines.join("\n")}\n\nAttributes (separate list items with commas):\n${glossary.join("\n")}`;
}
