export { audible, durationMsOf, isSilent, joinSamples, toSample } from "./pcm.ts";
export { bytesOfSamples, createSampleReader, decodeWav, encodeWav } from "./wav.ts";
