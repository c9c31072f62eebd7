import { decodeWav, encodeWav } from "@greenroom/core";
import { expect, test } from "vitest";
import { answers, refuses, serve } from "../testing/loopback.ts";
import { openaiSpeech, openaiTranscriber } from "./speech.ts";

const audio = { sampleRate: 24_000, samples: Int16Array.of(900, -900, 500, -500) };
const wavOf = (pcm) => Buffer.from(encodeWav(pcm)).fill(0xff, 40, 44);
const sends = (bytes) => (response) => response.writeHead(200, { "content-type": "audio/wav" }).end(bytes);
const say = (baseURL, options) =>
  openaiSpeech({ baseURL, model: "tts", voice: "nova", ...options }).speak("Hello.");

test("the first audio comes while the service is still sending", async () => {
  const rest = Promise.withResolvers();
  const { baseURL, requests } = await serve(refuses(503, "busy"), async (response) => {
    response.write(wavOf(audio).subarray(0, 49));
    await rest.promise;
    response.end(wavOf(audio).subarray(49));
  });
  const chunks = [];
  for await (const { samples } of say(`${baseURL}/audio/speech`, { speed: 1.5 }))
    rest.resolve(chunks.push([...samples]));
  expect(chunks).toEqual([
    [900, -900],
    [500, -500],
  ]);
  expect([requests[1].url, requests[1].body]).toEqual([
    "/v1/audio/speech",
    { model: "tts", voice: "nova", speed: 1.5, input: "Hello.", response_format: "wav" },
  ]);
});

test.each([
  ["silence", sends(wavOf({ ...audio, samples: new Int16Array(99) })), "engine_failed", /no sound/],
  ["an empty body", sends(""), "engine_failed", /no sound/],
  ["MP3", sends("ID3 and so on and so forth"), "engine_failed", /not WAV/],
  [
    "an error inside a 200",
    answers(200, { error: { message: "unknown voice" } }),
    "provider_error",
    /unknown voice/,
  ],
  [
    "a cut stream",
    (response) => response.write(wavOf(audio), () => setTimeout(() => response.destroy(), 100)),
    "provider_error",
    /broke off/,
  ],
])("%s is a failure", async (_, answer, code, message) => {
  const { baseURL } = await serve(answer);
  await expect(Array.fromAsync(say(baseURL))).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

test("a transcription posts a form with a named WAV file, and posts it again after an outage", async () => {
  const { baseURL, requests } = await serve(refuses(503, "busy"), answers(200, { text: " Hello there. " }));
  const transcriber = openaiTranscriber({ baseURL, model: "whisper-1", apiKey: "k", language: "en" });
  expect(await transcriber.transcribe(audio)).toBe("Hello there.");
  const { file, ...fields } = requests[1].body;
  expect([requests[1].url, file.name, fields]).toEqual([
    "/v1/audio/transcriptions",
    "speech.wav",
    { model: "whisper-1", language: "en", response_format: "json" },
  ]);
  expect(await Array.fromAsync(decodeWav(await file.bytes()))).toEqual([audio]);
});

test("a list in `body` goes into the form as the API spells it", async () => {
  const { baseURL, requests } = await serve(answers(200, { text: "Hi." }));
  const body = { include: ["logprobs"], temperature: 0 };
  await openaiTranscriber({ baseURL, model: "gpt-4o-transcribe", apiKey: "k", body }).transcribe(audio);
  expect(requests[0].body).toMatchObject({ "include[]": "logprobs", temperature: "0" });
});
