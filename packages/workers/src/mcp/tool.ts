import {
  clip,
  defineTool,
  escapeText,
  GreenroomError,
  type JsonSchema,
  type ToolContext,
  type ToolSpec,
} from "@greenroom/core";
import type { JsonSchemaType } from "@modelcontextprotocol/client";
import * as z from "zod";
import { attachFiles, textOf } from "./content.ts";
import { digest, type Link, type Listed } from "./link.ts";
import type { McpGrant } from "./options.ts";
import type { Sdk } from "./session.ts";

const NAME_LENGTH = 64;
const SUFFIX_LENGTH = 8;
const DESCRIPTION_LENGTH = 2_000;
/** @limit An MCP call that keeps reporting progress */
const LONGEST_CALL_MS = 3_600_000;

/** A name that had to be altered gets a digest, so that `a.b` and `a_b` stay apart, whatever else is listed. */
function safeName(server: string, tool: string): string {
  const name = `${server}_${tool}`;
  if (name.length <= NAME_LENGTH && /^[\w-]+$/.test(name)) return name;
  const stem = name.replace(/[^\w-]/g, "_").slice(0, NAME_LENGTH - SUFFIX_LENGTH - 1);
  return `${stem}_${digest(name).slice(0, SUFFIX_LENGTH)}`;
}

/** Returns the function that says what is wrong with a value. A schema that does not compile is left to the server. */
function checkerOf(sdk: Sdk, schema: object | undefined): (value: unknown) => string | undefined {
  let validate: ((value: unknown) => { errorMessage?: string }) | undefined;
  return (value) => {
    try {
      validate ??= schema && new sdk.AjvJsonSchemaValidator().getValidator(schema as JsonSchemaType);
    } catch {
      validate = () => ({});
    }
    return validate?.(value).errorMessage;
  };
}

/** The server may have changed the tool since it was admitted or approved, and need not have said so. */
function refuseIfChanged({ listed }: Link, admitted: Listed): void {
  const now = listed.get(admitted.definition.name);
  if (admitted.readOnly ? now?.readOnly : now?.revision === admitted.revision) return;
  throw new GreenroomError("conflict", {
    message: `The server has just ${now ? "changed" : "removed"} this tool, so it was not run.`,
    hint: "Ask for the work again.",
  });
}

function runnerOf(link: Link, listed: Listed) {
  const { definition } = listed;
  const checkOutput = checkerOf(link.sdk, definition.outputSchema);
  return async (input: Record<string, unknown>, context: ToolContext): Promise<string> => {
    const session = await link.refresh();
    refuseIfChanged(link, listed);
    context.signal.throwIfAborted();
    const result = await session.call(definition, input, context);
    const text = link.redact(textOf(result));
    if (result.isError) {
      const message = text || "The tool failed, and gave no reason.";
      throw new GreenroomError("tool_failed", {
        message,
        hint: `The MCP server "${link.options.name}" said this.`,
      });
    }
    const problem = checkOutput(result.structuredContent);
    if (problem) {
      const message = `The tool ran, but its result does not fit its own schema: ${problem}`;
      throw new GreenroomError("outcome_unknown", { message, hint: "Report this to the server's maker." });
    }
    return [text, ...(await attachFiles(result, context, link.redact))].filter(Boolean).join("\n");
  };
}

/** A server's tool under the same rules as any other. */
export function asTool(link: Link, listed: Listed, grant: McpGrant): ToolSpec {
  const { definition, revision, readOnly } = listed;
  const server = link.options.name;
  const { $schema: _dialect, ...parameters } = JSON.parse(
    JSON.stringify(definition.inputSchema),
    (_, value) => (typeof value === "string" ? link.redact(value) : value),
  );
  const given = link.redact(definition.description ?? "");
  const checkInput = checkerOf(link.sdk, definition.inputSchema);
  // It may stand in the system message, where it must not pass for a line or a tag of ours.
  const description = escapeText(clip(given, DESCRIPTION_LENGTH)).replace(/\s+/g, " ");
  return defineTool({
    maxTimeoutMs: LONGEST_CALL_MS,
    ...grant,
    name: safeName(server, definition.name),
    description: description.trim() || "No description.",
    input: z.looseObject({}).superRefine((input, context) => {
      const message = checkInput(input);
      if (message) context.addIssue({ code: "custom", message });
    }),
    parameters: { properties: {}, ...parameters } as JsonSchema,
    mutatesData: !readOnly,
    origin: { server, tool: definition.name, revision },
    run: runnerOf(link, listed),
  });
}
