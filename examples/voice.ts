// A spoken exchange. With --real it uses flite and pocketsphinx; without, a hum and a fixed transcript.
import { Readable } from "node:stream";
import { createCharacter, memoryStore } from "greenroom";
import type { Synthesizer, Transcriber } from "greenroom/core";
import { createLiveVoice, energyDetector, flite, pocketsphinx, type VoiceEvent } from "greenroom/media";
import { reply, scriptedModel } from "greenroom/testing";

const QUESTION = "what is the weather like today";
const real = process.argv.includes("--real");
const hum = {
  sampleRate: 16_000,
  samples: Int16Array.from({ length: 6_400 }, (_, at) => 8_000 * Math.sin(at / 12)),
};
const voice: Synthesizer = real ? flite() : { speak: () => Readable.from([hum]) };
const transcriber: Transcriber = real ? pocketsphinx() : { transcribe: async () => QUESTION };

const mira = createCharacter({
  persona: { name: "Mira", description: "A dry-witted lighthouse keeper." },
  model: scriptedModel([reply("[sad] Fog again, all day. *sighs* Bring a **lamp**.")]),
  store: memoryStore(),
  learning: false,
});

const played = Promise.withResolvers<void>();
const speakers: Int16Array[] = [];

function onEvent(event: VoiceEvent) {
  if (event.type === "audio") speakers.push(event.samples);
  if (event.type === "clear") speakers.length = 0;
  if (event.type === "transcript") console.log("Ann:", event.text);
  if (event.type === "caption") console.log("Mira:", event.text);
  if (event.type === "expression") console.log(`(${event.emotion})`);
  if (event.type === "error") console.error(event.error);
  if (event.type === "state" && event.state === "idle") played.resolve();
}

const microphone = voice.speak(QUESTION);
// Silero, the default when it is installed, would not take the hum for speech.
const detector = real ? undefined : energyDetector();

const call = createLiveVoice({
  character: mira,
  room: { id: "call", kind: "direct" },
  from: { id: "u1", name: "Ann" },
  voice,
  transcriber,
  detector,
  onEvent,
});
for await (const { samples } of microphone) await call.push(samples);
await call.finish();

await played.promise;
await call.close();
await mira.close();
