import { defineTool, meteredTranscriber, meteredVoice, type Transcriber } from "@greenroom/core";
import { AUDIO_FORMATS, synthesize, transcribe, type Voices } from "@greenroom/media";
import * as z from "zod";
import { madeFrom } from "./room-audio.ts";

/**
 * For tools that wait on an engine: all of the worker's time but what it needs to report.
 * @limit A voice tool's wait for its engine
 */
export const ENGINE_TIMEOUT_MS = 270_000;

export const voiceId = z.string().min(1).max(200).describe("An id from list_voices");

export const listVoices = (voices: Voices) =>
  defineTool({
    name: "list_voices",
    description: "List the voices, and say which one the character speaks in.",
    input: z.strictObject({}),
    mutatesData: false,
    async run(_, { characterId }) {
      const { presets, cloned } = await voices.list();
      return {
        current: (await voices.boundTo(characterId)) ?? null,
        presets,
        cloned: cloned.map(({ id, language, reference, weights }) => ({
          id,
          language,
          state: weights ? "trained" : reference ? "untrained" : "needs_reference",
        })),
        engines: await voices.engines(),
      };
    },
  });

export const bindVoice = (voices: Voices) =>
  defineTool({
    name: "bind_voice",
    description: "Make the character speak in this voice from now on.",
    input: z.strictObject({ voiceId }),
    mutatesData: true,
    idempotent: true,
    async run(input, { characterId }) {
      await voices.bind(characterId, input.voiceId);
      return { current: await voices.boundTo(characterId) };
    },
  });

export const speakText = (voices: Voices) =>
  defineTool({
    name: "speak_text",
    description: "Read a text aloud, and send it as an audio file.",
    input: z.strictObject({
      /** @limit Characters that `speak_text` reads aloud */
      text: z.string().trim().min(1).max(4_000),
      voiceId: voiceId.optional().describe("Leave out for the character's own voice"),
      format: z.enum(["wav", "mp3", "ogg"]).default("wav"),
    }),
    mutatesData: false,
    direct: true,
    timeoutMs: ENGINE_TIMEOUT_MS,
    // A cloned voice is a real person's, so not everyone may put words in it.
    async access({ isOwner }, { input, characterId }) {
      if (isOwner || input.voiceId !== undefined) return isOwner;
      const [bound, { cloned }] = await Promise.all([voices.boundTo(characterId), voices.list()]);
      return !cloned.some(({ id }) => id === bound);
    },
    async run({ text, voiceId: id, format }, { characterId, files, attach, progress, signal, recordUsage }) {
      const voice = id ? await voices.voice(id) : voices.of(characterId);
      const bytes = await synthesize(meteredVoice(voice, recordUsage), text, {
        format,
        progress,
        signal,
        ffmpeg: voices.ffmpeg,
      });
      const file = await files.save({
        name: `speech.${format}`,
        mediaType: AUDIO_FORMATS[format].mediaType,
        bytes,
      });
      attach(file);
      return { fileId: file.id };
    },
  });

/** A longer one would be clipped before the character saw it, so the whole goes to the room as a file. */
const LONGEST_INLINE = 6_000;

export const transcribeAudio = ({ ffmpeg }: Voices, transcriber: Transcriber) =>
  defineTool({
    name: "transcribe_audio",
    description: "Write down the words in an audio or video file.",
    input: z.strictObject({ attachmentId: z.string() }),
    mutatesData: false,
    timeoutMs: ENGINE_TIMEOUT_MS,
    async run({ attachmentId }, { files, attach, progress, signal, recordUsage }) {
      const metered = meteredTranscriber(transcriber, recordUsage);
      const text = await transcribe(metered, await files.read(attachmentId), {
        ffmpeg,
        progress,
        signal,
      });
      if (text.length > LONGEST_INLINE) {
        const bytes = new TextEncoder().encode(text);
        attach(
          await madeFrom(files, attachmentId).save({
            name: "transcript.txt",
            mediaType: "text/plain",
            bytes,
          }),
        );
      }
      return { text };
    },
  });
