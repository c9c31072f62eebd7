import { check, GreenroomError, type Store, type Synthesizer, type Transcriber } from "greenroom/core";
import {
  createSecrets,
  espeak,
  flite,
  pocketsphinx,
  readSecret,
  type Secrets,
  type Vault,
} from "greenroom/media";
import { openaiSpeech, openaiTranscriber } from "greenroom/openai";
import { isOnPath, variable } from "../config.ts";
import { apiKeySchema } from "../vault.ts";

const KEY = "SPEECH_API_KEY";

type ReadKey = () => Promise<string | undefined>;

interface Engine<Port> {
  readonly name: string;
  readonly port: Port;
}

/** The key is looked up for each call, so that one set in the console counts at once. */
function serviceOf(readKey: ReadKey, model: string) {
  const ownURL = variable("GREENROOM_SPEECH_URL");
  // The language model's key goes to no other service than its own.
  const [baseURL, apiKey] = ownURL ? [ownURL] : [variable("OPENAI_BASE_URL"), variable("OPENAI_API_KEY")];
  if (baseURL || apiKey) return async () => ({ model, baseURL, apiKey: (await readKey()) ?? apiKey });
  throw new GreenroomError("invalid_options", {
    message: `Nothing says where the speech model "${model}" is served.`,
    hint: "Set OPENAI_API_KEY for OpenAI, or GREENROOM_SPEECH_URL for another service.",
  });
}

function localVoice(): Engine<Synthesizer> | undefined {
  const [hasFlite, hasEspeak] = [isOnPath("flite"), isOnPath("espeak-ng")];
  if (!hasEspeak) return hasFlite ? { name: "flite", port: flite() } : undefined;
  const [english, chinese] = [hasFlite ? flite() : espeak(), espeak({ voice: "cmn" })];
  return {
    name: hasFlite ? "flite" : "espeak-ng",
    port: {
      speak: (text, options) => (/\p{Script=Han}/u.test(text) ? chinese : english).speak(text, options),
    },
  };
}

function findVoice(readKey: ReadKey, model: string | undefined): Engine<Synthesizer> | undefined {
  if (!model) return localVoice();
  const [service, voice] = [serviceOf(readKey, model), variable("GREENROOM_VOICE") ?? "alloy"];
  const port: Synthesizer = {
    async *speak(text, options) {
      yield* openaiSpeech({ ...(await service()), voice }).speak(text, options);
    },
  };
  return { name: model, port };
}

function findTranscriber(readKey: ReadKey, model: string | undefined): Engine<Transcriber> | undefined {
  if (!model)
    return isOnPath("pocketsphinx_continuous") ? { name: "pocketsphinx", port: pocketsphinx() } : undefined;
  const service = serviceOf(readKey, model);
  return {
    name: model,
    port: {
      transcribe: async (audio, options) => openaiTranscriber(await service()).transcribe(audio, options),
    },
  };
}

function speechSecrets(store: Store, vault: Vault): Secrets {
  const secrets = createSecrets({ store, vault, names: { [KEY]: "The key of the speech service." } });
  const checked = (value: string) =>
    check(apiKeySchema.min(1), value, { what: "key", hint: "Give the key alone." });
  return { ...secrets, set: async (name, value) => secrets.set(name, checked(value)) };
}

export const readSpeechKey = (store: Store, vault: Vault) => readSecret(store, vault, KEY);

/** The models that the environment names, or else the programs on PATH. */
export function findSpeech(store: Store, vault: Vault) {
  const readKey = () => readSpeechKey(store, vault);
  const [speaking, listening] = ["GREENROOM_SPEECH_MODEL", "GREENROOM_TRANSCRIPTION_MODEL"].map(variable);
  const [voice, transcriber] = [findVoice(readKey, speaking), findTranscriber(readKey, listening)];
  const notice = [
    `Voice: ${voice?.name ?? "none. Install flite or espeak-ng, or set GREENROOM_SPEECH_MODEL."}`,
    `Hearing: ${transcriber?.name ?? "none. Install pocketsphinx and pocketsphinx-en-us, or set GREENROOM_TRANSCRIPTION_MODEL."}`,
  ].join("\n");
  return {
    voice: voice?.port,
    transcriber: transcriber?.port,
    secrets: speaking || listening ? speechSecrets(store, vault) : undefined,
    notice,
  };
}
