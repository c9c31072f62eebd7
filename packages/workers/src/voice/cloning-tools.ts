import { defineJob, defineTool, GreenroomError, type Room, type RoomFiles, sourceKey } from "@greenroom/core";
import { JOB_ATTEMPTS, readRecording, VOICE_LANGUAGES, type VoiceClip, type Voices } from "@greenroom/media";
import * as z from "zod";
import type { StartedJobs } from "../config/started-jobs.ts";
import { type Place, placeOf } from "./room-audio.ts";
import { ENGINE_TIMEOUT_MS, voiceId } from "./speaking-tools.ts";
import {
  clipAt,
  noSeparator,
  type StudioOptions,
  secondsOf,
  slice,
  sliceInput,
  slicingInput,
} from "./studio-tools.ts";

export const describeClip = ({ id, durationMs, text }: VoiceClip) => ({
  id,
  seconds: secondsOf(durationMs),
  text,
});

const clipIds = z.array(z.string()).min(1).max(600).describe("Ids from get_voice");

const newVoice = z.strictObject({
  name: z.string().trim().min(1).max(64),
  language: z.enum(VOICE_LANGUAGES).describe("The language of its recordings"),
  speaker: z.string().trim().min(1).max(200).describe("Whose voice it is"),
  consent: z
    .string()
    .trim()
    .min(1)
    .max(2_000)
    .describe("How they agreed, as the requester put it. Ask; never invent it"),
});

function refuseIfIsolated({ isolated }: Room): void {
  if (!isolated) return;
  const message = "Nothing leaves an isolated room, and every room can use a voice.";
  throw new GreenroomError("not_allowed", { message, hint: "Send the recording in another room." });
}

/** Has `add` copy clips of a room into a voice, from which they are erased with the message that brought them. */
async function copyClips<Added>(
  { voices, files, place }: { voices: Voices; files: RoomFiles; place: Place },
  clips: readonly { text: string; fileId: string }[],
  add: (clips: Parameters<Voices["addClips"]>[1]) => Promise<Added>,
): Promise<Added> {
  const { characterId, roomId } = place;
  const fileId = clips[0]?.fileId;
  const messageId = fileId && (await files.messageOf(fileId));
  const source = messageId && sourceKey(characterId, { roomId, messageId });
  const added = await add(
    clips.map(({ text, fileId }) => ({ text, source, read: () => files.read(fileId) })),
  );
  // If the message was erased meanwhile, the erasure may have passed before the clips were there.
  if (fileId && messageId)
    await files.get(fileId).catch(async (error) => {
      if (error?.code === "not_found") await voices.erase([{ roomId, messageId }], characterId);
      throw error;
    });
  return added;
}

export const cloningJob = (options: StudioOptions) =>
  defineJob({
    name: "voice-cloning",
    input: slicingInput.extend({ ...newVoice.shape, use: z.boolean(), recordedBy: z.string() }),
    attempts: JOB_ATTEMPTS,
    timeoutMs: 3_600_000,
    async run({ name, language, speaker, consent: statement, recordedBy, use, ...input }, job) {
      const { files, clips } = await slice(options, input, job);
      const { voices } = options;
      const { voice } = await copyClips({ voices, files, place: input.place }, clips, (copies) =>
        voices.clone({ name, language, consent: { speaker, statement, recordedBy } }, copies, job),
      );
      if (use) await voices.bind(input.place.characterId, voice.id);
      return { summary: `The voice "${voice.id}" is ready${use ? ", and you now speak in it" : ""}.` };
    },
  });

type Clonings = StartedJobs<z.infer<ReturnType<typeof cloningJob>["input"]>>;

export const cloneVoice = ({ voices, separator }: StudioOptions, clonings: Clonings) =>
  defineTool({
    name: "clone_voice",
    description:
      "Clone a person's voice from a recording in one step, and record that this person agreed to it.",
    input: sliceInput.extend({
      ...newVoice.shape,
      use: z.boolean().default(true).describe("False to go on speaking in the present voice"),
    }),
    mutatesData: true,
    async run(input, context) {
      refuseIfIsolated(context.room);
      if (input.hasMusic && !separator) throw noSeparator();
      await Promise.all([voices.checkCloning(), context.files.get(input.attachmentId)]);
      const asked = { ...input, recordedBy: context.requester.id, place: placeOf(context) };
      await clonings.start(context, context.room.id, asked);
      return { status: "started" };
    },
  });

export const createVoice = (voices: Voices) =>
  defineTool({
    name: "create_voice",
    description: "Begin cloning a person's voice, and record that this person agreed to it.",
    input: newVoice,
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
    async run(input, context) {
      const { room, files, signal } = context;
      refuseIfIsolated(room);
      const recorded = await readRecording(files, input.recordingId);
      const chosen = input.clips ?? recorded.map(({ text }, at) => ({ number: at + 1, text }));
      const clips = chosen.map(({ number, text }) => {
        const clip = clipAt(recorded, number);
        return { text: text ?? clip.text, fileId: clip.fileId };
      });
      const { voice, rejected } = await copyClips(
        { voices, files, place: placeOf(context) },
        clips,
        (copies) => voices.addClips(input.voiceId, copies, { signal }),
      );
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
