import { defineTool, GreenroomError } from "@greenroom/core";
import { readRecording, VOICE_LANGUAGES, type VoiceClip, type Voices } from "@greenroom/media";
import * as z from "zod";
import { ENGINE_TIMEOUT_MS, voiceId } from "./speaking-tools.ts";
import { clipAt, secondsOf } from "./studio-tools.ts";

export const describeClip = ({ id, durationMs, text }: VoiceClip) => ({
  id,
  seconds: secondsOf(durationMs),
  text,
});

const clipIds = z.array(z.string()).min(1).max(600).describe("Ids from get_voice");

export const createVoice = (voices: Voices) =>
  defineTool({
    name: "create_voice",
    description: "Begin cloning a person's voice, and record that this person agreed to it.",
    input: z.strictObject({
      name: z.string().trim().min(1).max(64),
      language: z.enum(VOICE_LANGUAGES).describe("The language of its recordings"),
      speaker: z.string().trim().min(1).max(200).describe("Whose voice it is"),
      consent: z
        .string()
        .trim()
        .min(1)
        .max(2_000)
        .describe("How they agreed, as the requester put it. Ask; never invent it"),
    }),
    mutatesData: true,
    async run({ name, language, speaker, consent: statement }, { requester }) {
      const { id } = await voices.create({
        name,
        language,
        consent: { speaker, statement, recordedBy: requester.id },
      });
      return { voiceId: id };
    },
  });

export const addVoiceClips = (voices: Voices) =>
  defineTool({
    name: "add_voice_clips",
    description: "Copy clips of a sliced recording into a cloned voice, which every room can use.",
    input: z.strictObject({
      voiceId,
      recordingId: z.string(),
      clips: z
        .array(
          z.strictObject({
            number: z.int(),
            text: z.string().max(500).optional().describe("Corrects its words"),
          }),
        )
        .min(1)
        .max(600)
        .optional()
        .describe("Leave out for all"),
    }),
    mutatesData: true,
    idempotent: true,
    timeoutMs: ENGINE_TIMEOUT_MS,
    async run(input, { room, files, signal }) {
      if (room.isolated) {
        const message = "Nothing leaves an isolated room, and every room can use a voice.";
        throw new GreenroomError("not_allowed", { message, hint: "Send the recording in another room." });
      }
      const recorded = await readRecording(files, input.recordingId);
      const chosen = input.clips ?? recorded.map(({ text }, at) => ({ number: at + 1, text }));
      const clips = chosen.map(({ number, text }) => {
        const clip = clipAt(recorded, number);
        return { text: text ?? clip.text, read: () => files.read(clip.fileId) };
      });
      const { voice, rejected } = await voices.addClips(input.voiceId, clips, { signal });
      return {
        added: clips.length - rejected.length,
        total: voice.clips.length,
        rejected: rejected.map(({ position, reason }) => ({ number: chosen[position]?.number, reason })),
      };
    },
  });

export const removeVoiceClips = (voices: Voices) =>
  defineTool({
    name: "remove_voice_clips",
    description:
      "Take clips out of a cloned voice. Its reference and its training stay until they are redone.",
    input: z.strictObject({ voiceId, clipIds }),
    mutatesData: true,
    run: async (input) => ({ total: (await voices.removeClips(input.voiceId, input.clipIds)).clips.length }),
  });

export const buildVoiceReference = (voices: Voices) =>
  defineTool({
    name: "build_voice_reference",
    description:
      "Join 3 to 10 seconds of a voice's clips into its reference. It can then speak, even untrained.",
    input: z.strictObject({ voiceId, clipIds: clipIds.optional().describe("Leave out for the longest") }),
    mutatesData: true,
    requiresConfirmation: false,
    idempotent: true,
    async run(input) {
      const { reference } = await voices.buildReference(input.voiceId, input.clipIds);
      return { reference: reference && describeClip(reference) };
    },
  });
