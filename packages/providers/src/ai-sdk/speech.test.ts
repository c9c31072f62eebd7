import { createOpenAI } from "@ai-sdk/openai";
import { encodeWav } from "@greenroom/core";
import { expect, test } from "vitest";
import { answers, refuses, serve } from "../testing/loopback.ts";
import { aiSdkSpeech, aiSdkTranscriber } from "./speech.ts";

const audio = { sampleRate: 24_000, samples: Int16Array.of(900, -900) };
const giving = (bytes) => ({
  specificationVersion: "v2",
  provider: "p",
  modelId: "m",
  doGenerate: async () => ({ audio: bytes }),
});

test("a real provider speaks and transcribes", async () => {
  const { baseURL, requests } = await serve(
    (response) => response.end(encodeWav(audio)),
    answers(200, { text: "Hello. " }),
    refuses(401, "Incorrect API key: k"),
  );
  const openai = createOpenAI({ baseURL, apiKey: "k" });
  const voice = aiSdkSpeech(openai.speech("tts-1"), { voice: "nova" });
  expect(await Array.fromAsync(voice.speak("Hello."))).toEqual([audio]);
  expect(await aiSdkTranscriber(openai.transcription("whisper-1")).transcribe(audio)).toBe("Hello.");
  expect(requests[0].body).toMatchObject({ input: "Hello.", voice: "nova", response_format: "wav" });
  expect(requests[1].body.file.name).toMatch(/\.wav$/);
  await expect(Array.fromAsync(voice.speak("Hello."))).rejects.toMatchObject({ code: "provider_error" });
});

test("audio may come as base64, or in a format that `decode` reads", async () => {
  const say = (bytes, options) => Array.fromAsync(aiSdkSpeech(giving(bytes), options).speak("Hi"));
  expect(await say(Buffer.from(encodeWav(audio)).toString("base64"))).toEqual([audio]);
  const mp3 = Buffer.from("ID3 and so on and so forth");
  await expect(say(mp3)).rejects.toMatchObject({ hint: expect.stringContaining("decodeAudio") });
  expect(await say(mp3, { outputFormat: "mp3", decode: () => ReadableStream.from([audio]) })).toEqual([
    audio,
  ]);
});
