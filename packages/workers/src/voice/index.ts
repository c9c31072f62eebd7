import { defineWorker, type WorkerSpec } from "@greenroom/core";
import { needs } from "../config/needs.ts";
import { startedJobs } from "../config/started-jobs.ts";
import { KEYWORDS } from "../keywords.ts";
import {
  addVoiceClips,
  buildVoiceReference,
  cloneVoice,
  cloningJob,
  createVoice,
  removeVoiceClips,
} from "./cloning-tools.ts";
import { bindVoice, listVoices, speakText, transcribeAudio } from "./speaking-tools.ts";
import {
  listRecordingClips,
  listRoomAudio,
  type StudioOptions,
  sliceRecording,
  slicingJob,
} from "./studio-tools.ts";
import { cancelVoiceJob, deleteVoice, getVoice, trainingJob, trainVoice } from "./training-tools.ts";

/** Options of {@link voiceWorker}: the voices and speech engines that it uses. */
export type VoiceWorkerOptions = StudioOptions;

const IN_ONE_STEP =
  "To clone a voice, use clone_voice. The steps that follow are for someone who wants to choose the clips.";
const BY_STEPS =
  "To clone a voice by steps: slice_recording, which reports later; then create_voice, add_voice_clips, build_voice_reference and bind_voice.";

function describe({ voices, transcriber }: VoiceWorkerOptions): string {
  const verbs = ["lists", voices.canClone && "clones", voices.canTrain && "trains"]
    .filter(Boolean)
    .join(", ");
  const hears = transcriber ? ", transcribes audio and video," : ",";
  const lacks = voices.canClone ? "" : " Cloning one needs GPT-SoVITS, which your owner has yet to install.";
  return `Reads text aloud into a file${hears} and ${verbs} and changes your voices.${lacks}`;
}

/**
 * Speaks and transcribes files, and clones, trains and binds voices. It offers no tool whose engine is missing.
 *
 * Transcribing needs a `transcriber`, cloning needs `gptSovits`, and training a `trainer`. A recording's clips belong
 * to its room and are erased with its message. So are their copies in a voice, with what was trained on them. Every
 * room can use a voice, so an isolated room cannot add clips to one.
 */
export function voiceWorker(options: VoiceWorkerOptions): WorkerSpec {
  needs("voiceWorker", options, { voices: "createVoices({ store, directory })" });
  const { voices, transcriber } = options;
  const [slicing, cloning, training] = [slicingJob(options), cloningJob(options), trainingJob(voices)];
  const slicings = startedJobs(voices.store, slicing);
  const clonings = startedJobs(voices.store, cloning);
  const trainings = startedJobs(voices.store, training);
  const studio = [
    ...(transcriber ? [cloneVoice(options, clonings)] : []),
    sliceRecording(options, slicings),
    listRecordingClips(),
    createVoice(voices),
    addVoiceClips(voices),
    removeVoiceClips(voices),
    buildVoiceReference(voices),
    ...(voices.canTrain ? [trainVoice(voices, trainings)] : []),
    cancelVoiceJob(voices, trainings, slicings, clonings),
  ];
  return defineWorker({
    name: "voice",
    keywords: KEYWORDS.voice,
    description: describe(options),
    instructions: voices.canClone ? [...(transcriber ? [IN_ONE_STEP] : []), BY_STEPS].join(" ") : undefined,
    /** @limit A run of the voice worker */
    timeoutMs: 300_000,
    jobs: [slicing, cloning, training],
    erase: (sources, characterId) => voices.erase(sources, characterId),
    tools: [
      listVoices(voices),
      bindVoice(voices),
      speakText(voices),
      ...(transcriber ? [transcribeAudio(voices, transcriber)] : []),
      listRoomAudio(slicings),
      ...(voices.canClone ? studio : []),
      // A speaker may withdraw consent after the engine has gone.
      getVoice(voices, trainings),
      deleteVoice(voices, trainings),
    ],
  });
}
