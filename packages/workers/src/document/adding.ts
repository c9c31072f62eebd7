import {
  audienceKeys,
  canRead,
  defineTool,
  GreenroomError,
  readAll,
  type ToolContext,
  type ToolOptions,
  type ToolSpec,
} from "@greenroom/core";
import {
  type Added,
  type AddOptions,
  checkFileSize,
  describeDocument,
  type FileSource,
  type Knowledge,
  readOptionsShape,
} from "@greenroom/rag";
import * as z from "zod";

/** Who may add documents, and who confirms it. */
export type AddingPolicy = Pick<
  ToolOptions<z.ZodType, unknown>,
  "access" | "approvers" | "requiresConfirmation"
>;

/** A larger file is left to the ingestion job, and the room is told when that ends. */
const AT_ONCE_BYTES = 512 * 1_024;

const CHANGES: Record<Added["change"], string> = {
  added: "Added",
  replaced: "Replaced",
  unchanged: "Already there:",
};

const title = z.string().max(300).optional();
const replaces = z.string().optional().describe("The id of this room's document that it replaces");

export async function readAttachment(fileId: string, { files }: ToolContext) {
  const { name, mediaType, size } = await files.get(fileId);
  checkFileSize(name, size);
  return { name, mediaType, bytes: await readAll(await files.read(fileId)) };
}

const addOptionsOf = (
  { characterId, room, messageId, signal, progress }: ToolContext,
  carrier?: string,
): AddOptions => ({
  origin: { characterId, room, messageIds: [messageId, carrier ?? messageId] },
  signal,
  onProgress: progress,
});

const reportOf = (added: Added) => ({
  id: added.id,
  result: `${CHANGES[added.change]} ${describeDocument(added)}`,
});

async function take(knowledge: Knowledge, source: FileSource, context: ToolContext, carrier?: string) {
  const options = addOptionsOf(context, carrier);
  if (source.bytes.length <= AT_ONCE_BYTES) return reportOf(await knowledge.addFile(source, options));
  const staged = await knowledge.stage(source, options);
  await context.startJob(knowledge.ingestJob, staged);
  return { id: staged.documentId, result: `"${source.name}" is being indexed.` };
}

/** Replacing destroys the old version, so like deleting it is for owners, whoever may add. */
async function checkReplacing(
  knowledge: Knowledge,
  id: string | undefined,
  context: ToolContext,
): Promise<void> {
  if (id === undefined) return;
  const { characterId, room, audience, requesterIsOwner } = context;
  const old = await knowledge.get(id, { audience });
  if (requesterIsOwner && old && canRead([audienceKeys.room(characterId, room.id)], old.audience)) return;
  throw new GreenroomError("not_allowed", {
    message: "Only an owner can replace a document, and only one that was added in this room.",
    hint: "Add it as a new document instead.",
  });
}

export function addingTools(knowledge: Knowledge, policy: AddingPolicy, timeoutMs: number): ToolSpec[] {
  const effect = { ...policy, timeoutMs, mutatesData: true, idempotent: true, direct: true };
  return [
    defineTool({
      ...effect,
      name: "add_document",
      description:
        "Add an attached file to this room's documents. Give the last three only if it proved ambiguous.",
      input: z.object({ fileId: z.string(), title, replaces, ...readOptionsShape }),
      async run({ fileId, replaces: id, ...labels }, context) {
        await checkReplacing(knowledge, id, context);
        const carrier = await context.files.messageOf(fileId);
        const report = await take(
          knowledge,
          { id, ...labels, ...(await readAttachment(fileId, context)) },
          context,
          carrier,
        );
        // If the file's message was erased meanwhile, the erasure may have passed before the document was there.
        await context.files.get(fileId).catch(async (error) => {
          if (error?.code === "not_found") await knowledge.remove(report.id);
          throw error;
        });
        return report;
      },
    }),
    defineTool({
      ...effect,
      name: "add_text",
      description: "Add a text to this room's documents.",
      input: z.object({ title, text: z.string() }),
      run: async (source, context) => reportOf(await knowledge.add(source, addOptionsOf(context))),
    }),
    defineTool({
      ...effect,
      name: "import_url",
      description: "Add a web page, or a file at a web address, to this room's documents.",
      input: z.object({ url: z.string().max(2_048), title, ...readOptionsShape }),
      run: async (source, context) => take(knowledge, await knowledge.download(source, context), context),
    }),
  ];
}
