import {
  checkOptions,
  clip,
  defineTool,
  defineWorker,
  GreenroomError,
  type Model,
  tokenize,
  tokenizeQuery,
  type WorkerSpec,
} from "@greenroom/core";
import { type Knowledge, readOptionsShape } from "@greenroom/rag";
import * as z from "zod";
import { KEYWORDS } from "../keywords.ts";
import { knowledgeSchema } from "../knowledge/worker.ts";
import { type AddingPolicy, addingTools, readAttachment } from "./adding.ts";

/** Options of {@link documentWorker}: the knowledge base, and who may add to it. */
export interface DocumentWorkerOptions {
  readonly knowledge: Knowledge;
  /** By default only owners may add, and each addition is confirmed. Deleting always stays that way. */
  readonly adding?: AddingPolicy;
  /** Defaults to the character's. */
  readonly model?: Model;
  /** Defaults to 120 seconds. */
  readonly timeoutMs?: number;
}

const MOST_LISTED = 30;
const EXCERPT_LENGTH = 1_000;
/** Of the worker's time, for one addition. The usual half is less than a download alone may take. */
const ADDING_SHARE = 0.9;

const optionsSchema = z.strictObject({
  knowledge: knowledgeSchema,
  adding: z.partialRecord(z.enum(["access", "approvers", "requiresConfirmation"]), z.unknown()).optional(),
  model: z.unknown().optional(),
  timeoutMs: z.number().optional(),
});

const listDocuments = (knowledge: Knowledge) =>
  defineTool({
    name: "list_documents",
    description: "List the documents that this room can read, newest first.",
    input: z.object({ titled: z.string().optional().describe("Only those with these words in the title") }),
    mutatesData: false,
    direct: true,
    async run({ titled = "" }, { audience }) {
      const wanted = tokenizeQuery(titled);
      const all = await knowledge.list({ audience });
      const matching = all.filter(({ title }) => wanted.every((term) => tokenize(title).includes(term)));
      const documents = matching
        .slice(0, MOST_LISTED)
        .map(({ id, title, status, error }) => ({ id, title, status, error: error?.message }));
      return { total: matching.length, documents };
    },
  });

const previewDocument = (knowledge: Knowledge) =>
  defineTool({
    name: "preview_document",
    description: "Show how an attached file would be read, without adding it.",
    input: z.object({ fileId: z.string(), ...readOptionsShape }),
    mutatesData: false,
    async run({ fileId, ...options }, context) {
      const file = { ...options, ...(await readAttachment(fileId, context)) };
      const { passages, tables, ...about } = await knowledge.preview(file, context);
      const excerpt = clip(passages.map(({ text }) => text).join("\n"), EXCERPT_LENGTH);
      return { ...about, excerpt, tables: tables.map(({ sample: _, ...schema }) => schema) };
    },
  });

const deleteDocument = (knowledge: Knowledge) =>
  defineTool({
    name: "delete_document",
    description: "Delete a document for good.",
    // An id says nothing to whoever approves the call, so the title must be there, and be true.
    input: z.object({ id: z.string(), title: z.string().describe("Its title, exactly as listed") }),
    mutatesData: true,
    async run({ id, title }, { audience }) {
      if ((await knowledge.get(id, { audience }))?.title !== title) {
        const message = `This room has no document with the id "${id}" and the title "${title}".`;
        throw new GreenroomError("not_found", { message, hint: "Take both from list_documents." });
      }
      await knowledge.remove(id);
      return `Deleted "${title}".`;
    },
  });

/**
 * Lists, previews, adds, imports and deletes documents. What is added in a room belongs to that room. A file over 512
 * KiB is added by a background job, and the room is told when that ends.
 */
export function documentWorker(options: DocumentWorkerOptions): WorkerSpec {
  checkOptions("documentWorker", optionsSchema, options);
  const { knowledge, adding = {}, model, timeoutMs = 120_000 } = options;
  return defineWorker({
    name: "document",
    keywords: KEYWORDS.document,
    description:
      "Lists, previews, adds, imports and deletes documents. It does not answer questions about them.",
    instructions: "If a file is ambiguous, ask the requester which reading is right. Never guess.",
    tools: [
      listDocuments(knowledge),
      previewDocument(knowledge),
      ...addingTools(knowledge, adding, Math.ceil(ADDING_SHARE * timeoutMs)),
      deleteDocument(knowledge),
    ],
    jobs: [knowledge.ingestJob],
    erase: knowledge.erase,
    model,
    timeoutMs,
  });
}
