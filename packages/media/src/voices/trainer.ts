import { readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { checkOptions, type Progress } from "@greenroom/core";
import * as z from "zod";
import {
  BASE_WEIGHTS,
  type GptSovitsInstall,
  type GptSovitsWeights,
  INSTALL_HINT,
  installShape,
  PRETRAINED,
  pythonOf,
  type VoiceLanguage,
} from "../speech/gpt-sovits-install.ts";
import { engineFailed, engineMissing } from "../system/errors.ts";
import { hasContent, statOf, writeWhole } from "../system/files.ts";
import { runProgram } from "../system/program.ts";
import { type Stage, sovitsConfigOf, stagesOf, type TrainingRun } from "./training-stages.ts";
import { asListField } from "./transcripts.ts";

export interface TrainingSet {
  readonly language: VoiceLanguage;
  /** WAV files in one folder, each with its words. */
  readonly clips: readonly { readonly path: string; readonly text: string }[];
}

/** Trains a voice model from a person's recordings. */
export interface Trainer {
  /** Resolves to weights that lie in `folder`. Given the same folder again, finished stages are skipped. */
  train(
    set: TrainingSet,
    options: { folder: string; signal?: AbortSignal; progress?(progress: Progress): void },
  ): Promise<GptSovitsWeights>;
}

export interface GptSovitsTrainerOptions extends GptSovitsInstall {
  /** Default: `v2Pro`. */
  readonly version?: keyof typeof BASE_WEIGHTS;
  /** Default: 8, or 2 for v3 and v4. */
  readonly sovitsEpochs?: number;
  /** Default: 15. */
  readonly gptEpochs?: number;
  /** Default: 4, which fits 8 GB of video memory. */
  readonly batchSize?: number;
  /** The number of the GPU. Default: 0. */
  readonly gpu?: number;
  /** Half precision. Turn it off on a CPU, and on GTX 10 and 16 cards. Default: true. */
  readonly half?: boolean;
}

const optionsSchema = z.strictObject({
  ...installShape,
  version: z.enum(["v2", "v2Pro", "v2ProPlus", "v3", "v4"]).default("v2Pro"),
  sovitsEpochs: z.int().positive().optional(),
  gptEpochs: z.int().positive().default(15),
  batchSize: z.int().positive().default(4),
  gpu: z.int().min(0).default(0),
  half: z.boolean().default(true),
});

const environmentOf = ({ version, folder, gpu, half }: TrainingRun, { clips }: TrainingSet) => ({
  version,
  inp_text: join(folder, "clips.list"),
  inp_wav_dir: dirname(clips[0]?.path ?? folder),
  exp_name: "voice",
  opt_dir: folder,
  i_part: "0",
  all_parts: "1",
  _CUDA_VISIBLE_DEVICES: String(gpu),
  // It is evaluated as Python.
  is_half: half ? "True" : "False",
  bert_pretrained_dir: `${PRETRAINED}/chinese-roberta-wwm-ext-large`,
  cnhubert_base_dir: `${PRETRAINED}/chinese-hubert-base`,
  sv_path: `${PRETRAINED}/sv/pretrained_eres2netv2w24s4ep4.ckpt`,
  pretrained_s2G: BASE_WEIGHTS[version].sovits,
  s2config_path: sovitsConfigOf(version),
  hz: "25hz",
});

/** Without its base weights a stage trains from nothing, and says so only in its log. */
async function assertInstalled({ root, version }: TrainingRun): Promise<void> {
  for (const file of Object.values(BASE_WEIGHTS[version])) {
    if (await statOf(join(root, file))) continue;
    throw engineMissing(`GPT-SoVITS lacks its pretrained ${basename(file)}.`, INSTALL_HINT);
  }
}

/** Runs a stage unless an earlier attempt finished it. Resolves to what it made. */
async function runStage(
  stage: Stage,
  run: TrainingRun,
  set: TrainingSet,
  { signal, progress }: Parameters<Trainer["train"]>[1],
): Promise<string> {
  const { phase, script, epochs } = stage;
  const receipt = join(run.folder, `${phase}.done`);
  if (await hasContent(receipt)) return readFile(receipt, "utf8");
  progress?.({ phase });
  const onLine = (line: string) => {
    const done = epochs?.finishedIn(line);
    if (done !== undefined) progress?.({ phase, done, total: epochs?.total });
  };
  const args = ["-s", script, ...(await stage.prepare())];
  const log = await runProgram(pythonOf(run, environmentOf(run, set)), args, { signal, onLine });
  const made = await stage.collect();
  if (!made) {
    const reason = log.findLast((line) => /error/i.test(line)) ?? log.at(-1) ?? "";
    throw engineFailed(
      `GPT-SoVITS made nothing in its stage "${phase}"`,
      reason,
      "Check the clips and the GPU.",
    );
  }
  await writeWhole(receipt, new TextEncoder().encode(made));
  return made;
}

/**
 * Fine-tunes GPT-SoVITS by running the scripts that its own web page runs. Every epoch's weights stay on disk until
 * training ends. Untrained voices use the client's `baseWeights`, whatever `version` says here.
 */
export function gptSovitsTrainer(options: GptSovitsTrainerOptions): Trainer {
  const settings = checkOptions("gptSovitsTrainer", optionsSchema, options);
  return {
    async train(set, call) {
      const run = { ...settings, folder: call.folder };
      await assertInstalled(run);
      const lines = set.clips.map(
        ({ path, text }) => `${basename(path)}|voice|${set.language}|${asListField(text)}`,
      );
      await writeFile(join(run.folder, "clips.list"), lines.join("\n"));
      const { features, sovits, gpt } = stagesOf(run);
      for (const stage of features) await runStage(stage, run, set, call);
      return { sovits: await runStage(sovits, run, set, call), gpt: await runStage(gpt, run, set, call) };
    },
  };
}
