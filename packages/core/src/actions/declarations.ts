import type { JsonSchema } from "../base/json.ts";
import type { ToolDeclaration } from "../ports/model.ts";
import { type ActionName, FIELDS, type FieldName, fieldsOf, LENGTHS, REACTIONS, specOf } from "./table.ts";

// Ids are strings because some services refuse integer enums, and have no enum so that the declarations
// stay the same from turn to turn. The legal ids come at the end of the prompt.
function schemaOf(field: FieldName, action: ActionName): JsonSchema {
  const { reasons, manyTargets } = specOf(action);
  switch (field) {
    case "targets":
      return manyTargets ? { type: "array", items: { type: "string" } } : { type: "string" };
    case "reasons":
      return { type: "array", items: { type: "string", enum: reasons } };
    case "length":
      return { type: "string", enum: LENGTHS };
    case "reaction":
      return { type: "string", enum: REACTIONS };
    default:
      return { type: "string" };
  }
}

/** One OpenAI-style function for each action, sorted by name. */
export function declareActions(actions: readonly ActionName[]): ToolDeclaration[] {
  return actions.toSorted().map((name) => {
    const { purpose, needs } = specOf(name);
    const properties = Object.fromEntries(
      fieldsOf(name).map((field) => [field, { ...schemaOf(field, name), description: FIELDS[field] }]),
    );
    return {
      type: "function",
      function: { name, description: purpose, parameters: { type: "object", properties, required: needs } },
    };
  });
}
