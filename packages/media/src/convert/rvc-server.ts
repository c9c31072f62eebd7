import { checkOptions, durationSchema } from "@greenroom/core";
import * as z from "zod";
import { baseUrlSchema, exchangeError, request } from "../system/server.ts";
import { createLock, withTimeout } from "../system/waiting.ts";
import type { ConversionSettings, Converter } from "./converter.ts";

export interface RvcServerOptions {
  /** Default: `http://127.0.0.1:5050`. */
  readonly baseURL?: string;
  /** Default: `rmvpe`. */
  readonly f0Method?: "rmvpe" | "harvest" | "crepe" | "pm";
  /** Default: 30 seconds. */
  readonly pieceMs?: number;
  /** For each piece. Default: four minutes. */
  readonly timeoutMs?: number;
}

const optionsSchema = z.strictObject({
  baseURL: baseUrlSchema.default("http://127.0.0.1:5050"),
  f0Method: z.enum(["rmvpe", "harvest", "crepe", "pm"]).default("rmvpe"),
  pieceMs: z.int().min(1_000).max(600_000).default(30_000),
  timeoutMs: durationSchema.default(240_000),
});

const Models = z.object({ models: z.array(z.string()) });

/** The server remembers parameters, so each is always sent, or the last caller's would apply. */
const paramsOf = ({ pitch = 0, indexRate = 0.5, protect = 0.33 }: ConversionSettings) => ({
  f0up_key: pitch,
  index_rate: indexRate,
  protect,
});

/** RVC through the server of `rvc-python`. It has one model loaded, so conversions take turns. */
export function rvcServer(options: RvcServerOptions = {}): Converter {
  const { baseURL, f0Method, pieceMs, timeoutMs } = checkOptions("rvcServer", optionsSchema, options);
  const install = "Run `pip install rvc-python`, then `python -m rvc_python api -p 5050 -md MODELS`.";
  const server = { name: "The rvc-python server", install, baseURL };
  const lock = createLock();

  async function exchange<Result>(
    given: AbortSignal | undefined,
    talk: (signal: AbortSignal) => Promise<Result>,
  ) {
    try {
      return await talk(withTimeout(given, timeoutMs));
    } catch (thrown) {
      throw exchangeError(server, thrown, given);
    }
  }

  return {
    name: "rvc-python",
    pieceMs,
    models: (call) =>
      exchange(call?.signal, async (signal) => {
        return Models.parse(await (await request(server, "/models", { signal })).json()).models;
      }),
    async convert(wav, settings, call) {
      const release = await lock(call?.signal);
      return exchange(call?.signal, async (signal) => {
        const post = async (path: string, json: object) =>
          new Uint8Array(await (await request(server, path, { json, signal })).arrayBuffer());
        await post(`/models/${encodeURIComponent(settings.model)}`, {});
        await post("/params", { params: { f0method: f0Method, ...paramsOf(settings) } });
        const audio = Buffer.from(wav.buffer, wav.byteOffset, wav.byteLength);
        return post("/convert", { audio_data: audio.toString("base64") });
      }).finally(release);
    },
  };
}
