import { checkOptions, defineWorker, type Model, type WorkerSpec } from "@greenroom/core";
import type { Knowledge, Profile, WebSearch } from "@greenroom/rag";
import * as z from "zod";
import { KEYWORDS } from "../keywords.ts";
import { answerQuestion } from "./pipeline.ts";
import { knowledgeTools, webTool } from "./tools.ts";

/** Options of {@link knowledgeWorker}: the knowledge base, and what to do when it has no answer. */
export interface KnowledgeWorkerOptions {
  readonly knowledge: Knowledge;
  /**
   * What it does when the documents fall short, even after a rewrite: `"refuse"` (the default), `"ask"` the
   * requester for more detail, search the `"web"`, or `"confirm-web"`, which has the requester approve that first.
   */
  readonly fallback?: "refuse" | "ask" | "web" | "confirm-web";
  /**
   * From `searxngSearch` or `tavilySearch`. Used only if `fallback` says so. A question that forbids the web is not
   * sent there, and results are checked as passages are.
   */
  readonly web?: WebSearch;
  /** Defaults to `"deep"`. */
  readonly profile?: Profile;
  /** False saves a model call: quotes and figures are still checked, but not whether they bear out each claim. */
  readonly verify?: boolean;
  /** Defaults to `"knowledge"`. Its tools are named after it, so a character may have several. */
  readonly name?: string;
  /** Say here what the documents are about, so that the character knows when to ask. */
  readonly description?: string;
  /** Defaults to the character's. */
  readonly model?: Model;
  /** Defaults to 45 seconds. */
  readonly timeoutMs?: number;
}

const searchable = (what: string) =>
  z.custom((value) => typeof Object(value).search === "function", `expected ${what}`);

export const knowledgeSchema = searchable("the result of createKnowledge");

const optionsSchema = z
  .strictObject({
    knowledge: knowledgeSchema,
    fallback: z.enum(["refuse", "ask", "web", "confirm-web"]).optional(),
    web: searchable("searxngSearch({ … }) or tavilySearch({ … })").optional(),
    profile: z.enum(["precise", "deep"]).optional(),
    verify: z.boolean().optional(),
    name: z.string().optional(),
    description: z.string().optional(),
    model: z.unknown().optional(),
    timeoutMs: z.number().optional(),
  })
  .refine(({ fallback, web }) => web || !fallback?.endsWith("web"), {
    path: ["web"],
    error: "this fallback needs it",
  });

/** Answers from documents and tables, with citations that were checked, or reports that it cannot. */
export function knowledgeWorker(options: KnowledgeWorkerOptions): WorkerSpec {
  checkOptions("knowledgeWorker", optionsSchema, options);
  const { knowledge, fallback = "refuse", profile = "deep", verify = true, name = "knowledge" } = options;
  const { model, timeoutMs = 45_000 } = options;
  const tools = knowledgeTools(name, knowledge, profile, timeoutMs);
  const web =
    options.web && fallback.endsWith("web") ? webTool(name, options.web, fallback !== "web") : undefined;
  return defineWorker({
    name,
    keywords: name === "knowledge" ? KEYWORDS.knowledge : undefined,
    description:
      options.description ??
      "Answers a question from the documents, with checked citations, and can count and add up rows of tables. Give it the whole question.",
    tools: [...Object.values(tools), ...(web ? [web] : [])],
    model,
    timeoutMs,
    result: z.string().min(1),
    run: ({ text }, context) =>
      answerQuestion({ tools, web, verify, asks: fallback === "ask" }, text, context),
  });
}
