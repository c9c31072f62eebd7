import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { copyFile, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  type Bytes,
  bytesOfSamples,
  decodeWav,
  durationMsOf,
  encodeWav,
  isSilent,
  type JobContext,
  joinSamples,
  type Pcm,
} from "@greenroom/core";
import { decodeAudio, type FfmpegOptions } from "../audio/ffmpeg.ts";
import { collect } from "../audio/pieces.ts";
import { invalidInput, notFound } from "../system/errors.ts";
import { makeFolder, removeAll, statOf, writeWhole } from "../system/files.ts";
import { inJobFolder } from "../system/job-folder.ts";
import type { ClonedVoice, Shelf, VoiceClip, VoiceRecord } from "./shelf.ts";
import { CLIP_RATE, LONGEST_CLIP_MS } from "./slice.ts";
import type { Trainer } from "./trainer.ts";
import { asListField, faultOf } from "./transcripts.ts";

export interface NewClip {
  /** Any ordinary audio of up to ten seconds. */
  read(): Promise<Bytes>;
  readonly text: string;
  /** The `sourceKey` of the message that brought it, with which `erase` removes it. */
  readonly source?: string | undefined;
}

/** @limit The shortest reference for a cloned voice */
const SHORTEST_REFERENCE_MS = 3_000;
const SHORTEST_TRAINING_MS = 5_000;

const totalMs = (clips: readonly VoiceClip[]) => clips.reduce((sum, { durationMs }) => sum + durationMs, 0);

/** GPT-SoVITS caches audio by path, so other samples must have another name. */
async function keep(pcm: Pcm, text: string, pathOf: (name: string) => string): Promise<VoiceClip> {
  const id = createHash("sha256").update(bytesOfSamples(pcm.samples)).digest("hex").slice(0, 12);
  await writeWhole(pathOf(`${id}.wav`), encodeWav(pcm));
  return { id, text, durationMs: durationMsOf(pcm) };
}

async function readClip({ read }: NewClip, options: FfmpegOptions): Promise<Pcm | string> {
  const parts: Int16Array[] = [];
  let ms = 0;
  for await (const chunk of decodeAudio(await read(), { ...options, sampleRate: CLIP_RATE })) {
    parts.push(chunk.samples);
    ms += durationMsOf(chunk);
    if (ms > LONGEST_CLIP_MS + 1) return "it is longer than ten seconds";
  }
  const samples = joinSamples(parts);
  return isSilent(samples) ? "it is silent" : { sampleRate: CLIP_RATE, samples };
}

/** Resolves to the positions of the clips that were left out, each with the reason. */
export async function addClips(shelf: Shelf, id: string, clips: readonly NewClip[], options: FfmpegOptions) {
  const voice = await shelf.get(id);
  const added = new Map<string, VoiceClip>();
  const origins: [source: string, clipId: string][] = [];
  const rejected: { position: number; reason: string }[] = [];
  for (const [position, clip] of clips.entries()) {
    const text = asListField(clip.text);
    const read = faultOf(text, voice.language) ?? (await readClip(clip, options));
    if (typeof read === "string") {
      rejected.push({ position, reason: read });
      continue;
    }
    const kept = await keep(read, text, (name) => shelf.pathOf(voice, "clips", name));
    added.set(kept.id, kept);
    if (clip.source) origins.push([clip.source, kept.id]);
  }
  const changed = await shelf.change(voice, (now) => {
    const sources = { ...now.sources };
    for (const [source, clipId] of origins) sources[source] = [...new Set(sources[source]).add(clipId)];
    return { clips: [...now.clips.filter((clip) => !added.has(clip.id)), ...added.values()], sources };
  });
  return { voice: changed as ClonedVoice, rejected };
}

function clipsOf({ clips }: ClonedVoice, ids: readonly string[]): VoiceClip[] {
  return ids.map((id) => {
    const clip = clips.find((candidate) => candidate.id === id);
    if (!clip)
      throw notFound(
        "clip",
        id,
        clips.map((other) => other.id),
      );
    return clip;
  });
}

export async function removeClips(shelf: Shelf, id: string, ids: readonly string[]): Promise<ClonedVoice> {
  const voice = await shelf.get(id);
  const paths = clipsOf(voice, ids).map((clip) => shelf.pathOf(voice, "clips", `${clip.id}.wav`));
  const changed = await shelf.change(voice, ({ clips }) => ({
    clips: clips.filter((clip) => !ids.includes(clip.id)),
  }));
  await Promise.all(paths.map(removeAll));
  return changed;
}

/**
 * Erases the clips that came from these messages, and all that may hold them: the reference, the weights and any
 * training under way. Files go first, so that after a crash the record still leads here.
 */
export async function eraseClips(shelf: Shelf, voice: VoiceRecord, erased: readonly string[]) {
  const ids = erased.flatMap((source) => voice.sources?.[source] ?? []);
  for (const name of await readdir(shelf.pathOf(voice)).catch(() => []))
    if (name !== "clips") await removeAll(shelf.pathOf(voice, name));
  for (const id of ids) await removeAll(shelf.pathOf(voice, "clips", `${id}.wav`));
  return shelf.change(voice, ({ clips, sources = {} }) => ({
    clips: clips.filter(({ id }) => !ids.includes(id)),
    sources: Object.fromEntries(Object.entries(sources).filter(([source]) => !erased.includes(source))),
    reference: undefined,
    weights: undefined,
  }));
}

/** The longest clip or, if that is too short, as many of the longest as it takes. */
function bestForReference({ clips }: ClonedVoice): VoiceClip[] {
  const chosen: VoiceClip[] = [];
  for (const clip of clips.toSorted((first, second) => second.durationMs - first.durationMs)) {
    if (totalMs(chosen) < SHORTEST_REFERENCE_MS) chosen.push(clip);
  }
  return chosen;
}

export async function buildReference(
  shelf: Shelf,
  id: string,
  ids?: readonly string[],
): Promise<ClonedVoice> {
  const voice = await shelf.get(id);
  const clips = ids?.length ? clipsOf(voice, ids) : bestForReference(voice);
  const ms = totalMs(clips);
  if (ms < SHORTEST_REFERENCE_MS || ms > LONGEST_CLIP_MS) {
    const message = `A reference lasts 3 to 10 seconds, and these clips make ${(ms / 1000).toFixed(1)}.`;
    throw invalidInput(message, "Choose other clips, or add some to the voice.", "too_little_speech");
  }
  const read = (clip: VoiceClip) =>
    collect(decodeWav(createReadStream(shelf.pathOf(voice, "clips", `${clip.id}.wav`))));
  const samples = joinSamples((await Promise.all(clips.map(read))).map((pcm) => pcm.samples));
  const text = clips.map((clip) => clip.text).join(" ");
  const reference = await keep({ sampleRate: CLIP_RATE, samples }, text, (name) => shelf.pathOf(voice, name));
  const changed = await shelf.change(voice, () => ({ reference }));
  const { reference: old } = voice;
  if (old && old.id !== reference.id) await removeAll(shelf.pathOf(voice, `${old.id}.wav`));
  return changed;
}

export function assertTrainable({ name, clips, reference }: ClonedVoice): void {
  if (totalMs(clips) < SHORTEST_TRAINING_MS) {
    throw invalidInput(
      `"${name}" has under five seconds of clips.`,
      "Add clips; a minute or more is best.",
      "too_little_speech",
    );
  }
  if (!reference) throw invalidInput(`"${name}" has no reference.`, "Build its reference first.");
}

/** The voice keeps speaking with its old weights until the new ones are in place. */
export async function train(
  shelf: Shelf,
  trainer: Trainer,
  id: string,
  job: JobContext,
): Promise<ClonedVoice> {
  const voice = await shelf.get(id);
  assertTrainable(voice);
  return inJobFolder(shelf.pathOf(voice), job, async (folder) => {
    const list = join(folder, "clips.json");
    const copyOf = (clip: VoiceClip) => join(folder, "clips", `${clip.id}.wav`);
    // The set is fixed on the first attempt, so that clips changed meanwhile cannot mix with finished stages. It is
    // kept here, where an erasure reaches it, and not in the job's cursor.
    if (!(await statOf(list))) {
      await removeAll(folder);
      await makeFolder(join(folder, "clips"));
      for (const clip of voice.clips)
        await copyFile(shelf.pathOf(voice, "clips", `${clip.id}.wav`), copyOf(clip));
      await writeWhole(list, Buffer.from(JSON.stringify(voice.clips)));
    }
    const chosen: VoiceClip[] = JSON.parse(await readFile(list, "utf8"));
    const clips = chosen.map((clip) => ({ path: copyOf(clip), text: clip.text }));
    const made = await trainer.train({ language: voice.language, clips }, { ...job, folder });
    if (!(await statOf(list)))
      throw invalidInput(`Clips of "${voice.name}" were erased while it was trained.`, "Train it again.");
    const stamp = crypto.randomUUID().slice(0, 8);
    const weights = { gpt: `${stamp}.ckpt`, sovits: `${stamp}.pth` };
    for (const part of ["gpt", "sovits"] as const) {
      await writeWhole(shelf.pathOf(voice, weights[part]), createReadStream(made[part]), job.signal);
    }
    const changed = await shelf.change(voice, () => ({ weights }));
    for (const old of Object.values(voice.weights ?? {})) await removeAll(shelf.pathOf(voice, old));
    return changed;
  });
}
