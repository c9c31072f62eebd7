import * as z from "zod";
import type { Labels, Row } from "./ledger.ts";

/** What a model costs, in US dollars. Prices are applied when a report is made, also to earlier days. */
export interface Price {
  /** For a million tokens. */
  readonly input?: number;
  readonly output?: number;
  /** For a million tokens read from the cache, and written to it. Both default to `input`. */
  readonly cacheRead?: number;
  readonly cacheWrite?: number;
  /** For a million characters read aloud. */
  readonly characters?: number;
  /** For a minute of audio transcribed. */
  readonly minute?: number;
  /** For each call. */
  readonly call?: number;
}

export const pricesSchema = z.record(
  z.string(),
  z.partialRecord(
    z.enum(["input", "output", "cacheRead", "cacheWrite", "characters", "minute", "call"]),
    z.number().min(0).optional(),
  ),
);

/** From the list that ships in `@pydantic/genai-prices`, as it stood on that day. It is never fetched. */
async function listedPrice({ provider, model, day, longPrompt = 0 }: Labels): Promise<Price | undefined> {
  if (!provider || !model) return undefined;
  const { calcPrice } = await import("@pydantic/genai-prices");
  // OpenAI-compatible services go by their host, and AI SDK providers by a name such as `anthropic.messages`.
  const where = { providerApiUrl: `https://${provider}`, timestamp: new Date(`${day}T12:00Z`) };
  const isNamed = /^[a-z-]+(\.[a-z-]+)?$/.test(provider);
  const found =
    calcPrice({}, model, where) ?? (isNamed && calcPrice({}, model, { ...where, providerId: provider }));
  if (!found) return undefined;
  const rate = (name: string, divisor = 1) => {
    const listed = found.model_price[name];
    const price =
      typeof listed === "object"
        ? (listed.tiers.findLast(({ start }) => longPrompt > start)?.price ?? listed.base)
        : listed;
    return price === undefined ? undefined : price / divisor;
  };
  return {
    input: rate("input_mtok"),
    output: rate("output_mtok"),
    cacheRead: rate("cache_read_mtok"),
    cacheWrite: rate("cache_write_mtok"),
    characters: rate("input_mchars"),
    minute: rate("audio_hours", 60),
    call: rate("requests_kcount", 1_000),
  };
}

function costAt(price: Price, used: Row["used"]): number {
  const { input = 0, output = 0, cacheRead = input, cacheWrite = input } = price;
  const { inputTokens = 0, cachedTokens = 0, cacheWriteTokens = 0, outputTokens = 0 } = used;
  const perMillion =
    Math.max(0, inputTokens - cachedTokens - cacheWriteTokens) * input +
    cachedTokens * cacheRead +
    cacheWriteTokens * cacheWrite +
    outputTokens * output +
    (used.characters ?? 0) * (price.characters ?? 0);
  return (
    perMillion / 1e6 +
    ((used.seconds ?? 0) / 60) * (price.minute ?? 0) +
    (used.calls ?? 0) * (price.call ?? 0)
  );
}

/** Gives the cost of a row, or undefined if its price is not known. The host's prices come before the list's. */
export function createPricing(given: Readonly<Record<string, Price>> = {}) {
  const listed = new Map<string, Price | undefined>();
  return async ({ labels, used }: Row): Promise<number | undefined> => {
    const { provider, model = "", day, longPrompt } = labels;
    if (Object.hasOwn(given, model)) return costAt(given[model] as Price, used);
    const key = JSON.stringify([provider, model, day, longPrompt]);
    if (!listed.has(key)) listed.set(key, await listedPrice(labels));
    const price = listed.get(key);
    // The list sells some speech by tokens that the service does not report. That is unknown, not free.
    return (price && costAt(price, used)) || undefined;
  };
}
