import type { Decision } from "./decision.ts";
import type { Capabilities } from "./frame.ts";
import { type ActionName, FIELDS, type FieldName, fieldsOf, LENGTHS, REACTIONS, specOf } from "./table.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", '"': "&quot;" };

/** An ampersand is escaped only where the parser would take it for an entity, so URLs read as written. */
const escapeValue = (value: string) =>
  value.toWellFormed().replace(/[<"]|&(?=(?:lt|gt|quot|apos|amp);)/g, (char) => ENTITIES[char] ?? char);

/** JSON is full of double quotes, so it goes in single ones, with its own escapes for what would end them. */
const escapeJson = (json: string) =>
  json.replace(/['<]|&(?=\w+;)/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);

/** A decision as the tag protocol writes it. The parser reads it back. */
export function renderHeader(decision: Decision): string {
  let header = `<decision action="${decision.action}"`;
  for (const field of fieldsOf(decision.action)) {
    const value = decision[field];
    if (value === undefined) continue;
    const quoted =
      field === "input" ? `'${escapeJson(JSON.stringify(value))}'` : `"${escapeValue(String(value))}"`;
    header += ` ${field}=${quoted}`;
  }
  return `${header}/>`;
}

const WRITTEN_AS: Partial<Record<FieldName, string>> = {
  length: LENGTHS.join(", "),
  reaction: REACTIONS.join(", "),
  input: "in single quotes",
};

/** The tag grammar of these actions, as the prompt states it. */
export function describeActions(actions: readonly ActionName[], { quote }: Capabilities = {}): string {
  const shown = (action: ActionName) =>
    fieldsOf(action).filter((field) => field !== "reference" && (field !== "quote" || quote));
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
    (field) => `- ${field}: ${FIELDS[field]}${WRITTEN_AS[field] ? ` (${WRITTEN_AS[field]})` : ""}`,
  );
  return `Actions, with their attributes ([optional]):\n${lines.join("\n")}\n\nAttributes (separate list items with commas):\n${glossary.join("\n")}`;
}
