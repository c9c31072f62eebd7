import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { encodeWav } from "@greenroom/core";
import { tone } from "./tone.mjs";

const LANGUAGES = "auto en zh ja ko yue all_zh all_ja all_ko all_yue auto_yue".split(" ");

export const sendJson = (response, status, body) =>
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));

function isGoodReference(path) {
  const wav = existsSync(path) && readFileSync(path);
  const seconds = wav && (wav.length - 44) / wav.readUInt32LE(28);
  return seconds >= 3 && seconds <= 10;
}

/** Stands in for api_v2.py. Set `fault` to "zeros", "abort" or "hang". */
export function gptSovitsApi(root) {
  const api = { weights: {}, switches: [], spoken: [], fault: undefined, handle };

  async function tts(body, response) {
    const missing = ["text", "text_lang", "ref_audio_path", "prompt_lang"].find((name) => !body[name]);
    if (missing) return sendJson(response, 400, { message: `${missing} is required` });
    if (typeof (body.speed_factor ?? 1) !== "number")
      return sendJson(response, 422, { detail: [{ msg: "not a number" }] });
    if (![body.text_lang, body.prompt_lang].every((language) => LANGUAGES.includes(language))) {
      return sendJson(response, 400, { message: "text_lang is not supported" });
    }
    if (!isGoodReference(resolve(root, body.ref_audio_path))) {
      if (body.streaming_mode) return response.writeHead(200).end();
      return sendJson(response, 400, {
        message: "tts failed",
        Exception: `${body.ref_audio_path} is not 3 to 10 s`,
      });
    }
    const audio = api.fault === "zeros" ? tone(1_000, { hz: 0 }) : tone(300, { sampleRate: 32_000 });
    const wav = Buffer.from(encodeWav(audio));
    if (body.streaming_mode) wav.writeUInt32LE(0, 40);
    response.writeHead(200, { "content-type": "audio/wav" }).write(wav.subarray(0, 4_045));
    await setTimeout(20);
    // Weights are read while it speaks, so a switch in the middle would show.
    api.spoken.push({ ...body, ...api.weights });
    if (api.fault === "abort") response.destroy();
    else if (api.fault !== "hang") response.end(wav.subarray(4_045));
  }

  async function handle(request, response) {
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    if (request.method === "POST" && pathname === "/tts") return tts(await json(request), response);
    if (pathname === "/docs") return response.end("<html>");
    const part = request.method === "GET" && /^\/set_(gpt|sovits)_weights$/.exec(pathname)?.[1];
    if (!part) return sendJson(response, 404, { detail: "Not Found" });
    const path = searchParams.get("weights_path");
    if (!existsSync(resolve(root, path))) {
      return sendJson(response, 400, {
        message: `change ${part} weight failed`,
        Exception: `No such file: '${path}'`,
      });
    }
    api.weights[part] = path;
    api.switches.push(path);
    sendJson(response, 200, { message: "success" });
  }

  return api;
}
