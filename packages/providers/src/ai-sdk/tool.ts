import {
  defineTool,
  GreenroomError,
  type JsonSchema,
  type StandardSchema,
  type ToolContext,
  type ToolOptions,
  type ToolSpec,
  VIEWABLE_TYPE,
} from "@greenroom/core";

/** A tool from the AI SDK's `tool()`, as {@link aiSdkTool} takes it. */
export interface AiSdkTool {
  readonly description?: unknown;
  readonly inputSchema: unknown;
  readonly needsApproval?: unknown;
  readonly execute?: (input: never, options: never) => unknown;
  readonly toModelOutput?: (options: never) => unknown;
}

/** What {@link aiSdkTool} needs besides the tool: its name, whether it mutates data, and any option of `defineTool`. */
export type AiSdkToolOptions = Omit<ToolOptions<StandardSchema, unknown>, "input" | "run" | "description"> & {
  readonly description?: string;
};

/** What the AI SDK's `jsonSchema()` and `zodSchema()` make. */
interface OwnSchema {
  readonly jsonSchema: JsonSchema;
  validate?(value: unknown): Checked | PromiseLike<Checked>;
}
type Checked = { success: true; value: unknown } | { success: false; error: Error };

function inputOf(given: unknown): { input: StandardSchema; parameters?: JsonSchema } {
  if ("~standard" in Object(given)) return { input: given as StandardSchema };
  const schema: OwnSchema = typeof given === "function" ? given() : Object(given);
  async function validate(value: unknown) {
    const checked = (await schema.validate?.(value)) ?? { success: true, value };
    return checked.success ? { value: checked.value } : { issues: [{ message: checked.error.message }] };
  }
  return { input: { "~standard": { version: 1, vendor: "ai", validate } }, parameters: schema.jsonSchema };
}

/** A tool that streams gives its result last. */
async function resultOf(returned: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(returned))) return returned;
  let last: unknown;
  for await (last of returned as AsyncIterable<unknown>);
  return last;
}

/** What `toModelOutput` gives, in outline. A part's bytes are base64, bare or under `data.data`. */
type ModelOutput =
  | { type: "content"; value: { text?: string; mediaType?: string; filename?: string; data?: unknown }[] }
  | { type: "text" | "json" | "error-text" | "error-json"; value: unknown }
  | { type: "execution-denied"; reason?: string };

/** The text or JSON for the model. Images that come as bytes are shown to it, and other files are left out. */
async function forModel(output: ModelOutput, { files, showModel }: ToolContext): Promise<unknown> {
  if (output.type === "execution-denied") throw new Error(output.reason ?? "The tool refused.");
  if (output.type === "error-text" || output.type === "error-json")
    throw new Error(typeof output.value === "string" ? output.value : JSON.stringify(output.value));
  if (output.type !== "content") return output.value;
  const texts: string[] = [];
  for (const { text, mediaType = "", filename: name = "image", data } of output.value) {
    const given = typeof data === "string" ? data : Object(data).data;
    if (given && VIEWABLE_TYPE.test(mediaType)) {
      const bytes =
        typeof given === "string" ? Uint8Array.from(atob(given), (byte) => byte.charCodeAt(0)) : given;
      showModel(await files.save({ name, mediaType, bytes }));
    } else texts.push(text ?? "[A file is left out.]");
  }
  return texts.join("\n");
}

/**
 * An AI SDK tool as one of Greenroom's. Its `toolCallId` is the call's idempotency key, its `context` is the `data`
 * given to `hear`, and its `messages` are empty. Its `needsApproval` stands for `requiresConfirmation`. If it has
 * `toModelOutput`, the model gets that instead of the result.
 */
export function aiSdkTool(tool: AiSdkTool, options: AiSdkToolOptions): ToolSpec {
  const { execute, toModelOutput, needsApproval, description } = tool ?? {};
  if (typeof execute !== "function") {
    throw new GreenroomError("invalid_options", {
      message: `The AI SDK tool "${options?.name}" has no \`execute\`.`,
      hint: "Only a tool that runs on your server can be wrapped.",
    });
  }
  return defineTool({
    description: description as string,
    ...inputOf(tool.inputSchema),
    requiresConfirmation:
      typeof needsApproval === "function"
        ? (input, { messageId, data }) =>
            needsApproval(input, { toolCallId: messageId, messages: [], context: data })
        : (needsApproval as boolean | undefined),
    ...options,
    async run(input, call) {
      const { idempotencyKey: toolCallId, signal: abortSignal, data: context } = call;
      const output = await resultOf(
        execute(input as never, { toolCallId, abortSignal, messages: [], context } as never),
      );
      if (!toModelOutput) return output;
      return forModel((await toModelOutput({ toolCallId, input, output } as never)) as ModelOutput, call);
    },
  });
}
