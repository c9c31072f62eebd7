import {
  type Answer,
  check,
  GreenroomError,
  type Handoff,
  type InputField,
  idSchema,
  type Json,
  messageTextSchema,
  type OpenRequest,
  parseWith,
  roomFiles,
  type ToolSpec,
} from "@greenroom/core";
import * as z from "zod";
import { withDeadline } from "../deadline.ts";
import { isOwner, NO_OWNER, scopeOf } from "./calls/permissions.ts";
import type { HandoffDeps } from "./execute.ts";
import type { RunRecord } from "./runs/records.ts";
import type { RunStore } from "./runs/run-store.ts";

export type AuthorizeDeps = Pick<HandoffDeps, "runs" | "permissions">;

/** @limit An `approvers` function, which then counts as refusing */
const APPROVERS_DEADLINE_MS = 10_000;

const notAllowed = (message: string, hint: string) => new GreenroomError("not_allowed", { message, hint });

export const answerSchema: z.ZodType<Answer> = z.object({
  by: idSchema,
  approve: z.boolean().optional(),
  reason: messageTextSchema.max(1_000).optional(),
  input: z.record(z.string(), z.json()).optional(),
});

async function mayApprove(
  { runs, permissions }: AuthorizeDeps,
  run: RunRecord,
  tool: ToolSpec,
  input: Json,
  id: string,
) {
  const person = { id, isOwner: isOwner(permissions, run.handoff, id) };
  const { approvers } = tool;
  if (approvers === "owner") return person.isOwner;
  if (approvers === "requester") return id === run.handoff.requester.id;
  // Arguments that no longer fit the schema cannot run, so there is nothing for the predicate to guard.
  const parsed = await parseWith(tool.input, run.steps.at(-1)?.input ?? input);
  if ("problem" in parsed) return person.isOwner;
  try {
    const { clock, closing: signal } = runs;
    const context = { ...scopeOf(permissions, run), input: parsed.value };
    const deadline = { clock, signal, ms: APPROVERS_DEADLINE_MS, what: "The check" };
    return (await withDeadline(() => approvers(person, context), deadline)) === true;
  } catch (cause) {
    const message = `It could not be checked who may approve "${tool.name}".`;
    throw new GreenroomError("not_allowed", {
      message,
      hint: "Its `approvers` threw or hung. Answer again.",
      cause,
    });
  }
}

/** Throws unless this person may give this answer. The requester may always withdraw, and an owner decline. */
export async function authorize(
  deps: AuthorizeDeps,
  run: RunRecord,
  request: OpenRequest,
  { by, approve }: Answer,
) {
  const { permissions } = deps;
  if (by === run.characterId)
    throw notAllowed("A character cannot answer a request.", "Pass a person's id as `by`.");
  await permissions.refreshOwners?.();
  const isRequester = by === request.requester.id;
  if (approve === false && (isRequester || isOwner(permissions, run.handoff, by))) return;
  if (request.kind === "input") {
    if (isRequester) return;
    throw notAllowed("Only the person who asked for the work may answer this.", "Ask them to answer.");
  }
  if (approve === undefined) {
    const hint = "Pass `approve: true` or `approve: false`.";
    throw new GreenroomError("invalid_input", { message: "The answer neither approves nor declines.", hint });
  }
  const entry = permissions.registry.tool(request.tool);
  if (entry?.worker.name !== run.worker) {
    const message = `"${run.worker}" has no tool "${request.tool}" in this process.`;
    throw new GreenroomError("not_found", { message, hint: "Answer where the tool exists, or decline." });
  }
  if (await mayApprove(deps, run, entry.tool, request.input, by)) return;
  if (entry.tool.approvers === "owner" && permissions.owners.length === 0) {
    throw notAllowed(`Only an owner may approve "${request.tool}". ${NO_OWNER.message}`, NO_OWNER.hint);
  }
  throw notAllowed(
    `This person may not approve or decline "${request.tool}".`,
    "The tool's `approvers` says who may.",
  );
}

/** Whether this person may approve the request, or fill it in. False too if `approvers` fails. */
export const mayAnswer = (
  deps: AuthorizeDeps,
  run: RunRecord,
  request: OpenRequest,
  by: string,
): Promise<boolean> =>
  authorize(deps, run, request, { by, approve: true }).then(
    () => true,
    (error) => (error?.code === "not_allowed" || error?.code === "not_found" ? false : Promise.reject(error)),
  );

/** People type into chats and forms, so a number may come as text and a choice in another case. */
function schemaOf({ kind, options = [] }: InputField): z.ZodType<Json> {
  const text = messageTextSchema.trim().min(1);
  if (kind === "number")
    return z.union([z.number(), text.regex(z.regexes.number).transform(Number)], "must be a number");
  if (kind !== "choice") return text;
  const chosen = (typed: string) =>
    options.includes(typed)
      ? typed
      : (options.find((option) => option.toLowerCase() === typed.toLowerCase()) ?? typed);
  return text.transform(chosen).pipe(z.enum(options));
}

/** The values that an answer gives for a request's fields. Throws if one is missing or wrong. */
export async function readValues(
  { store, characterId, clock }: RunStore,
  { fields, roomId }: Extract<OpenRequest, { kind: "input" }>,
  { input = {}, by }: Answer,
  { requester, messageId }: Pick<Handoff, "requester" | "messageId">,
): Promise<Json> {
  const shape = fields.map(
    (field) => [field.name, field.optional ? schemaOf(field).optional() : schemaOf(field)] as const,
  );
  const hint = "Give `input` a value for each of the request's fields.";
  const values = check(z.object(Object.fromEntries(shape)), input, { what: "answer", hint });
  const files = roomFiles(store, { characterId, roomId, now: () => clock.now(), personId: by });
  for (const { name, kind, accept } of fields) {
    if (kind !== "attachment" || values[name] === undefined) continue;
    // Tools see the files that their requester does, so anyone else's upload has to count as sent.
    const file = await files.get(String(values[name]), by === requester.id ? {} : { sentIn: messageId });
    if (!accept?.length || accept.some((prefix) => file.mediaType.startsWith(prefix))) continue;
    const message = `"${file.name}" is ${file.mediaType}, and ${name} takes ${accept.join(" or ")}.`;
    throw new GreenroomError("invalid_input", { message, hint: "Attach a file of that type." });
  }
  return values;
}
