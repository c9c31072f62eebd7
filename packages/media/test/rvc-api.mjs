import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { encodeWav } from "@greenroom/core";
import { sendJson } from "./gpt-sovits-api.mjs";
import { converted } from "./tone.mjs";

const KEYS = "f0up_key f0method index_rate filter_radius resample_sr rms_mix_rate protect".split(" ");

/** Stands in for rvc-python's server, whose model and parameters are global. Set `fault` to "error" or "hang". */
export function rvcApi(models = ["mika", "rin 2"]) {
  const api = { conversions: [], fault: undefined, handle };
  const state = {};

  async function convert({ audio_data }, response) {
    if (!state.model) return sendJson(response, 400, { detail: "No model loaded." });
    await setTimeout(10);
    api.conversions.push({ ...state });
    if (api.fault === "error")
      return sendJson(response, 500, { detail: "CUDA out of memory at /tmp/tmpab12.wav" });
    if (api.fault === "hang") return;
    response
      .writeHead(200, { "content-type": "audio/wav" })
      .end(encodeWav(converted(Buffer.from(audio_data, "base64"))));
  }

  async function handle(request, response) {
    const route = `${request.method} ${request.url}`;
    if (route === "GET /models") return sendJson(response, 200, { models });
    if (route === "POST /convert") return convert(await json(request), response);
    if (route === "POST /params") {
      const { params } = await json(request);
      for (const key of KEYS) if (key in params) state[key] = params[key];
      return sendJson(response, 200, { message: "Parameters updated successfully" });
    }
    if (!route.startsWith("POST /models/")) return sendJson(response, 404, { detail: "Not Found" });
    const name = decodeURIComponent(route.slice("POST /models/".length));
    if (!models.includes(name)) return sendJson(response, 400, { detail: `Model ${name} not found.` });
    state.model = name;
    sendJson(response, 200, { message: "loaded" });
  }

  return api;
}
