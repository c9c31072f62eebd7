export { AUDIO_FORMATS, type AudioFormat, type DecodeOptions, decodeAudio } from "./audio/ffmpeg.ts";
export { type Avatars, type AvatarsOptions, createAvatars } from "./avatar/avatars.ts";
export type { Avatar, AvatarCue, AvatarState } from "./avatar/cues.ts";
export type { CueMapping, MappingChange } from "./avatar/mapping.ts";
export type { AvatarModel, Live2dModel } from "./avatar/model-files.ts";
export {
  type VtubeStudio,
  type VtubeStudioOptions,
  type VtubeStudioStatus,
  vtubeStudio,
} from "./avatar/vtube-studio.ts";
export { type ApplioOptions, applio } from "./convert/applio.ts";
export { type ConvertOptions, convertAudio } from "./convert/convert-audio.ts";
export {
  type ConversionSettings,
  type Converter,
  conversionSettings,
  type Separator,
} from "./convert/converter.ts";
export { type DemucsOptions, demucs } from "./convert/demucs.ts";
export { type RvcServerOptions, rvcServer } from "./convert/rvc-server.ts";
export { defaultDetector, energyDetector, sileroDetector, type VoiceDetector } from "./live/detectors.ts";
export type { VoiceEvent, VoiceOutput } from "./live/events.ts";
export { type GoLiveOptions, goLive } from "./live/go-live.ts";
export type { VoiceInput } from "./live/listener.ts";
export { createLiveVoice, type LiveVoice, type LiveVoiceOptions } from "./live/live-voice.ts";
export type { Resource, ResourceFile } from "./resources/catalogue.ts";
export {
  createResources,
  type ResourceStatus,
  type Resources,
  type ResourcesOptions,
} from "./resources/resources.ts";
export {
  createSecrets,
  readSecret,
  type SecretStatus,
  type Secrets,
  type SecretsOptions,
} from "./resources/secrets.ts";
export { type CommandOptions, commandSpeech, commandTranscriber } from "./speech/commands.ts";
export {
  type GptSovits,
  type GptSovitsOptions,
  type GptSovitsVoice,
  gptSovits,
} from "./speech/gpt-sovits.ts";
export {
  type GptSovitsInstall,
  type GptSovitsWeights,
  VOICE_LANGUAGES,
  type VoiceLanguage,
} from "./speech/gpt-sovits-install.ts";
export {
  espeak,
  flite,
  type LocalEngineOptions,
  piper,
  pocketsphinx,
  whisperCpp,
} from "./speech/local-engines.ts";
export { readScript, type Script, toSpeech } from "./speech/script.ts";
export { synthesize, transcribe } from "./speech/whole.ts";
export { inJobFolder, JOB_ATTEMPTS } from "./system/job-folder.ts";
export type { NewClip } from "./voices/cloning.ts";
export type { ClonedVoice, Consent, VoiceClip } from "./voices/shelf.ts";
export { listRecordings, makeRecording, type RecordedClip, readRecording } from "./voices/studio.ts";
export {
  type GptSovitsTrainerOptions,
  gptSovitsTrainer,
  type Trainer,
  type TrainingSet,
} from "./voices/trainer.ts";
export { createVoices, type NewVoice, type Voices, type VoicesOptions } from "./voices/voices.ts";
