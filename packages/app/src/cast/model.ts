import { GreenroomError, type Model, type Store } from "greenroom";
import { defineCollection, type Embedder, type Write } from "greenroom/core";
import type { Vault } from "greenroom/media";
import { openaiEmbedder, openaiModel } from "greenroom/openai";
import { z } from "zod";
import type { OtherModels } from "../config.ts";
import { apiKeySchema } from "../vault.ts";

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
  contextTokens: z.int().min(1).optional().describe("The size of the model's context, if it is known."),
  api: z
    .enum(["chat", "responses"])
    .optional()
    .describe("Left out, it is chosen by the model and the service."),
  body: z
    .record(z.string(), z.json())
    .optional()
    .describe("Further fields for each request. They are shown again."),
  apiKey: apiKeySchema
    .optional()
    .describe("Left out, a key that is stored for this base URL is used. Empty removes it."),
});

export type Connection = Omit<z.output<typeof connectionSchema>, "apiKey"> & {
  readonly sealedKey?: string | undefined;
};

/** What a connection besides the main one can be for. */
export const ROLES = ["fallback", "learning", "embedder"] as const;
export type ModelRole = (typeof ROLES)[number];

export interface ModelSettings extends Partial<Readonly<Record<ModelRole | "connection", Connection>>> {
  /** The connection is kept, and not used. */
  readonly rehearse: boolean;
}

const records = defineCollection<ModelSettings>("console-model");

/** Undefined until someone has chosen. */
export const readModelSettings = async (store: Store): Promise<ModelSettings | undefined> =>
  (await records.get(store, "model"))?.value;

export const putModelSettings = (settings: ModelSettings): Write => records.put("model", settings);

const keyOf = (baseURL: string) => `the key for ${baseURL}`;

/** A stored key goes only to the address that it was set with. */
export function sealConnection(
  vault: Vault,
  { apiKey, ...given }: z.output<typeof connectionSchema>,
  settings: ModelSettings | undefined,
  slot: ModelRole | "connection" = "connection",
): Connection {
  if (apiKey) return { ...given, sealedKey: vault.seal(keyOf(given.baseURL), apiKey) };
  const stored = ([slot, "connection", ...ROLES] as const)
    .map((each) => settings?.[each])
    .find((each) => each?.baseURL === given.baseURL);
  return { ...given, sealedKey: apiKey === undefined ? stored?.sealedKey : undefined };
}

/** A key that cannot be decrypted fails each call and not the start, so that the console can take a new one. */
function withKey<Port>(
  vault: Vault,
  { sealedKey, baseURL }: Connection,
  method: keyof Port,
  connect: (apiKey?: string) => Port,
): Port {
  try {
    return connect(sealedKey && vault.open(keyOf(baseURL), sealedKey));
  } catch (error) {
    const fail = () => {
      throw error;
    };
    return { ...connect(), [method]: fail };
  }
}

export function connectModel(vault: Vault, connection: Connection, retries?: number): Model {
  const { sealedKey: _, ...service } = connection;
  return withKey(vault, connection, "stream", (apiKey) => openaiModel({ ...service, apiKey, retries }));
}

export function connectEmbedder(vault: Vault, connection: Connection, retries?: number): Embedder {
  const { baseURL, model, body } = connection;
  return withKey(vault, connection, "embed", (apiKey) =>
    openaiEmbedder({ baseURL, model, body, apiKey, retries }),
  );
}

export const modelOf = (vault: Vault, settings: ModelSettings | undefined): Model | undefined =>
  settings?.connection && !settings.rehearse ? connectModel(vault, settings.connection) : undefined;

export const otherModelsOf = (
  vault: Vault,
  { fallback, learning, embedder }: Partial<ModelSettings> = {},
): OtherModels => ({
  fallback: fallback && connectModel(vault, fallback),
  learning: learning && connectModel(vault, learning),
  embedder: embedder && connectEmbedder(vault, embedder),
});

/** A local service may first have to load the model. */
const TRIAL_MS = 120_000;

/** One small request. Throws what the service answers. */
export async function tryOut(port: Model | Embedder, left = new AbortController().signal): Promise<void> {
  const signal = AbortSignal.any([left, AbortSignal.timeout(TRIAL_MS)]);
  const content = "Say OK.";
  try {
    if ("embed" in port) await port.embed([content], { signal });
    else for await (const _ of port.stream({ messages: [{ role: "user", content }], signal })) break;
  } catch (cause) {
    if (!signal.aborted) throw cause;
    const message = `The service did not answer within ${TRIAL_MS / 1_000} seconds.`;
    throw new GreenroomError("timeout", { message, hint: "Check its log.", reason: "model_slow" });
  }
}
