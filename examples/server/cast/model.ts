import { createCharacter, GreenroomError, type Model, memoryStore, type Store } from "greenroom";
import { defineCollection, type Write } from "greenroom/core";
import { openaiModel } from "greenroom/openai";
import { z } from "zod";
import { MIRA } from "../mira.ts";

const TEST_MS = 60_000;

const baseURL = z
  .url({ protocol: /^https?$/, error: "expected an address such as http://localhost:11434/v1", abort: true })
  .max(2_000)
  .transform((text) => new URL(text))
  // The address is shown again, so it may not hold a secret.
  .refine((url) => !(url.search || url.username || url.password), "may not hold a query or a password")
  .transform((url) => url.origin + url.pathname.replace(/(\/chat\/completions)?\/*$/, ""));

export const connectionSchema = z.strictObject({
  baseURL,
  model: z.string().trim().min(1).max(200),
  apiKey: z
    .string()
    .trim()
    .max(4_000)
    .regex(/^[ -~]*$/, "holds a line break or a character outside ASCII")
    .optional()
    .describe("Left out, the stored key stays if the base URL is the same. Empty removes it."),
});

export type Connection = z.output<typeof connectionSchema>;

export interface ModelSettings {
  readonly connection?: Connection;
  /** The connection is kept, and not used. */
  readonly rehearse: boolean;
}

const records = defineCollection<ModelSettings>("console-model");

/** Undefined until someone has chosen. */
export const readModelSettings = async (store: Store): Promise<ModelSettings | undefined> =>
  (await records.get(store, "model"))?.value;

export const putModelSettings = (settings: ModelSettings): Write => records.put("model", settings);

/** A stored key goes only to the address that it was set with. */
export function withStoredKey(given: Connection, stored: Connection | undefined): Connection {
  const kept = stored?.baseURL === given.baseURL ? stored.apiKey : undefined;
  return { ...given, apiKey: (given.apiKey ?? kept) || undefined };
}

/** It follows no redirect, which could take the key elsewhere. */
export const connectModel = (connection: Connection): Model =>
  openaiModel({ ...connection, fetch: (url, init) => fetch(url, { ...init, redirect: "error" }) });

export const modelOf = (settings: ModelSettings | undefined): Model | undefined =>
  settings?.connection && !settings.rehearse ? connectModel(settings.connection) : undefined;

/** Takes one real turn, since a service that answers may still serve a model that cannot follow the protocol. */
export async function testModel(model: Model, signal: AbortSignal) {
  const deadlines = { firstPartMs: TEST_MS, totalMs: TEST_MS };
  const mira = createCharacter({ persona: MIRA, model, store: memoryStore(), learning: false, deadlines });
  const startedAt = performance.now();
  const turn = mira.hear("Hello! Can you hear me?", { respond: "always", signal });
  const outcome = await turn.outcome.finally(() => mira.close());
  if (outcome.status === "replied")
    return { text: outcome.text, durationMs: Math.round(performance.now() - startedAt) };
  const said = { message: "The model did not reply.", hint: "Try again, or try another model." };
  throw new GreenroomError("provider_error", outcome.status === "failed" ? outcome.error : said);
}
