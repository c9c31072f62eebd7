import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import type { Command } from "commander";
import { GreenroomError, type Model } from "greenroom";
import type { Embedder } from "greenroom/core";
import { openaiEmbedder, openaiModel, openaiReranker } from "greenroom/openai";
import {
  createKnowledge,
  type Knowledge,
  type KnowledgeOptions,
  type OcrEngine,
  tesseractOcr,
  visionOcr,
} from "greenroom/rag";
import { sqliteStore } from "greenroom/sqlite";
import type { Config } from "./project/define-config.ts";

// The only place that reads the environment.

/** An empty variable is an unset one, as it is in a compose file or a `.env`. */
export const variable = (name: string) => process.env[name]?.trim() || undefined;

const invalid = (message: string, hint: string, cause?: unknown) =>
  new GreenroomError("invalid_options", { message, hint, cause });

export const withDataFlag = (command: Command): Command =>
  command.option("--data <dir>", "the folder that holds everything it stores", ".greenroom");

export const withModelFlags = (command: Command): Command =>
  command.option("--rehearse", "use the rehearsal model, whatever the environment says").addHelpText(
    "after",
    `
Environment:
  GREENROOM_MODEL   the model's name; with none of these three, a rehearsal model answers
  OPENAI_BASE_URL   any OpenAI-compatible service, such as http://localhost:11434/v1
  OPENAI_API_KEY    its key, if it needs one
  GREENROOM_CONTEXT_TOKENS   the size of its context, if you know it`,
  );

/** Undefined when nothing is configured. Half of a configuration is an error. */
function configuredModel({ rehearse }: { rehearse?: boolean }): Model | undefined {
  const [model, baseURL, apiKey] = ["GREENROOM_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY"].map(variable);
  if (rehearse || !(model || baseURL || apiKey)) return undefined;
  const orRehearse = "To go on without a language model, add --rehearse.";
  if (!model) {
    const set = apiKey ? "OPENAI_API_KEY" : "OPENAI_BASE_URL";
    throw invalid(
      `${set} is set, but GREENROOM_MODEL is not.`,
      `Set it to the name of a model. ${orRehearse}`,
    );
  }
  if (!baseURL && !apiKey) {
    throw invalid(
      "GREENROOM_MODEL is set, but nothing says where that model is served.",
      `Set OPENAI_API_KEY for OpenAI, or OPENAI_BASE_URL for another service. ${orRehearse}`,
    );
  }
  const context = variable("GREENROOM_CONTEXT_TOKENS");
  try {
    return openaiModel({ model, baseURL, apiKey, contextTokens: context ? Number(context) : undefined });
  } catch (cause) {
    if (!(cause instanceof GreenroomError)) throw cause;
    const message = cause.message
      .replace("baseURL", "OPENAI_BASE_URL")
      .replace("apiKey", "OPENAI_API_KEY")
      .replace("contextTokens", "GREENROOM_CONTEXT_TOKENS");
    throw invalid(message, "Correct the variable.", cause);
  }
}

/** The model that the console cannot change: the environment's, or else the project's. */
export const chosenModel = (config: Config, flags: { rehearse?: boolean }): Model | undefined =>
  configuredModel(flags) ?? (flags.rehearse ? undefined : [config.model ?? []].flat()[0]);

/** The library's hints name its options, which are variables here. */
export const withVariables = (hint: string) =>
  hint
    .replace("`apiKey`", "OPENAI_API_KEY")
    .replace("`baseURL`", "OPENAI_BASE_URL")
    .replace("`model`", "GREENROOM_MODEL");

function inFolder<Result>(data: string, work: () => Result): Result {
  try {
    mkdirSync(data, { recursive: true, mode: 0o700 });
    return work();
  } catch (cause) {
    const message = `Cannot keep data in "${resolve(data)}" (${(cause as NodeJS.ErrnoException).code}).`;
    throw invalid(message, "Give --data a folder that you can write to.", cause);
  }
}

export const storePath = (data: string) => join(data, "greenroom.db");

/** Live2D's terms do not let us ship its code, so the operator supplies Cubism Core and the engine. */
export const LIVE2D_SCRIPTS = ["live2dcubismcore.min.js", "cubism.min.js"];

export const openStore = (data: string) => inFolder(data, () => sqliteStore(storePath(data)));

/** A random value, made on first use, in a file that only its owner can read. */
function keptSecret(data: string, name: string): string {
  const path = join(data, name);
  return inFolder(data, () => {
    const kept = existsSync(path) && readFileSync(path, "utf8").trim();
    const secret = kept || randomBytes(24).toString("base64url");
    if (!kept) writeFileSync(path, `${secret}\n`, { mode: 0o600 });
    return secret;
  });
}

/** A generated token is kept with the data, so that a restart signs nobody out. */
export function operatorToken(data: string): { token: string; generated: boolean } {
  const given = variable("GREENROOM_TOKEN");
  return { token: given ?? keptSecret(data, "token"), generated: !given };
}

/** What the keys in the store are encrypted with. No backup holds it. */
export const storeSecret = (data: string): string =>
  variable("GREENROOM_SECRET") ?? keptSecret(data, "secret");

export const withKnowledgeHelp = (command: Command): Command =>
  command.addHelpText(
    "after",
    `
Environment:
  GREENROOM_EMBEDDER   an embedding model at OPENAI_BASE_URL; without one, search is by words alone
  GREENROOM_RERANKER   a reranking model there
  GREENROOM_OCR        a vision model there to read scans, or "off"; by default Tesseract does, if it is installed
  GREENROOM_OCR_LANGUAGES   Tesseract's languages, such as eng+chi_sim; by default all that it has
  GREENROOM_IMPORT_HOSTS   hosts on a private network that pages may be imported from`,
  );

/** The model that a variable names, with its service. */
function searchModel(name: "GREENROOM_EMBEDDER" | "GREENROOM_RERANKER" | "GREENROOM_OCR") {
  const [model, baseURL, apiKey] = [name, "OPENAI_BASE_URL", "OPENAI_API_KEY"].map(variable);
  if (!model) return undefined;
  if (baseURL || apiKey) return { model, baseURL, apiKey };
  const message = `${name} is set, but nothing says where that model is served.`;
  throw invalid(message, "Set OPENAI_API_KEY for OpenAI, or OPENAI_BASE_URL for another service.");
}

function configuredEmbedder(): Embedder | undefined {
  const service = searchModel("GREENROOM_EMBEDDER");
  return service && openaiEmbedder(service);
}

/** The models that were chosen in the console, beside the main one. */
export interface OtherModels {
  readonly fallback?: Model | undefined;
  readonly learning?: Model | undefined;
  readonly embedder?: Embedder | undefined;
}

/** Which model does each job but answering, where the project, the console and the environment may each name one. */
export function settleModels(config: Config, others: OtherModels) {
  const embedder = others.embedder ?? config.embedder;
  return {
    fallbacks: [[config.model ?? []].flat().slice(1), others.fallback ?? []].flat(),
    learning: (typeof config.learning === "object" ? config.learning.model : undefined) ?? others.learning,
    embedder,
    /** GREENROOM_EMBEDDER is sent documents only, and never what people have said. */
    documentEmbedder: embedder ?? configuredEmbedder(),
  };
}

export const isOnPath = (program: string) =>
  (variable("PATH") ?? "")
    .split(delimiter)
    .some((folder) => ["", ".exe"].some((end) => existsSync(join(folder, program + end))));

function configuredOcr(): OcrEngine | undefined {
  if (variable("GREENROOM_OCR") === "off") return undefined;
  const service = searchModel("GREENROOM_OCR");
  if (service) return visionOcr({ model: openaiModel(service) });
  const languages = variable("GREENROOM_OCR_LANGUAGES")?.split(/[+,\s]+/);
  return languages || isOnPath("tesseract") ? tesseractOcr({ languages }) : undefined;
}

/** The knowledge base that every command shares. */
export function openKnowledge(store: KnowledgeOptions["store"], more: Partial<KnowledgeOptions>): Knowledge {
  const reranker = searchModel("GREENROOM_RERANKER");
  return createKnowledge({
    store,
    reranker: reranker && openaiReranker(reranker),
    urls: { allow: variable("GREENROOM_IMPORT_HOSTS")?.split(/[\s,]+/) },
    ocr: configuredOcr(),
    ...more,
  });
}
