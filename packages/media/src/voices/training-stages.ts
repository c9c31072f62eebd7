import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { BASE_WEIGHTS } from "../speech/gpt-sovits-install.ts";
import { filesUnder, ifMissing, makeFolder, removeAll } from "../system/files.ts";

export interface TrainingRun {
  readonly root: string;
  readonly python: string;
  readonly folder: string;
  readonly version: keyof typeof BASE_WEIGHTS;
  readonly sovitsEpochs?: number;
  readonly gptEpochs: number;
  readonly batchSize: number;
  readonly gpu: number;
  readonly half: boolean;
}

export interface Stage {
  readonly phase: string;
  readonly script: string;
  readonly epochs?: { readonly total: number; finishedIn(line: string): number | undefined };
  /** Resolves to the script's arguments. */
  prepare(): Promise<string[]>;
  /** The path of what it made. Its scripts log a failure and exit with 0, so only this tells. */
  collect(): Promise<string | undefined>;
}

const PREPARE = "GPT_SoVITS/prepare_datasets";
const PHONEMES = "2-name2text.txt";
const SEMANTICS = "6-name2semantic.tsv";

const isPro = (version: string) => version.includes("Pro");

export const sovitsConfigOf = (version: string): string =>
  `GPT_SoVITS/configs/s2${isPro(version) ? version : ""}.json`;

/** A stage that writes its table as shard 0, which the caller has to merge. */
function tableStage(phase: string, script: string, table: string, header = ""): Stage {
  const shard = table.replace(/\.\w+$/, "-0$&");
  return {
    phase,
    script: `${PREPARE}/${script}`,
    // A shard left by a failed attempt would make the script skip its work.
    prepare: () => removeAll(shard).then(() => []),
    async collect() {
      const rows = (await readFile(shard, "utf8").catch(ifMissing))?.trim();
      if (rows) await writeFile(table, `${header}${rows}\n`);
      return rows && table;
    },
  };
}

const folderStage = (phase: string, script: string, output: string): Stage => ({
  phase,
  script: `${PREPARE}/${script}`,
  prepare: async () => [],
  collect: async () => ((await filesUnder(output)).length > 0 ? output : undefined),
});

async function weightsIn(folder: string, name: RegExp): Promise<string | undefined> {
  const file = (await filesUnder(folder)).find((candidate) => name.test(candidate));
  return file && join(folder, file);
}

function numberIn(line: string, pattern: RegExp): number | undefined {
  const digits = pattern.exec(line)?.[1];
  return digits ? Number(digits) : undefined;
}

function sovitsStage({ root, folder, version, batchSize, gpu, half, sovitsEpochs }: TrainingRun): Stage {
  const isLora = version === "v3" || version === "v4";
  const epochs = sovitsEpochs ?? (isLora ? 2 : 8);
  const [output, file] = [join(folder, "sovits"), join(folder, "s2.json")];
  const base = BASE_WEIGHTS[version].sovits;
  return {
    phase: "sovits",
    script: `GPT_SoVITS/s2_train${isLora ? "_v3_lora" : ""}.py`,
    epochs: { total: epochs, finishedIn: (line) => numberIn(line, /====> Epoch: (\d+)/) },
    async prepare() {
      const config = JSON.parse(await readFile(join(root, sovitsConfigOf(version)), "utf8"));
      Object.assign(config.train, {
        batch_size: batchSize,
        epochs,
        text_low_lr_rate: 0.4,
        pretrained_s2G: base,
        pretrained_s2D: base.replace("s2G", "s2D"),
        if_save_latest: true,
        if_save_every_weights: true,
        // Each epoch is a point that a restart goes on from.
        save_every_epoch: 1,
        gpu_numbers: String(gpu),
        grad_ckpt: false,
        lora_rank: 32,
        fp16_run: half,
      });
      config.model.version = version;
      config.data.exp_dir = folder;
      Object.assign(config, { s2_ckpt_dir: folder, save_weight_dir: output, name: "voice", version });
      await Promise.all([makeFolder(output), makeFolder(join(folder, `logs_s2_${version}`))]);
      await writeFile(file, JSON.stringify(config));
      return ["--config", file];
    },
    collect: () => weightsIn(output, new RegExp(`^voice_e${epochs}_.*\\.pth$`)),
  };
}

function gptStage({ root, folder, version, batchSize, half, gptEpochs: epochs }: TrainingRun): Stage {
  const [output, file] = [join(folder, "gpt"), join(folder, "s1.yaml")];
  return {
    phase: "gpt",
    script: "GPT_SoVITS/s1_train.py",
    // Lightning counts from 0, so the epoch under way is the number finished.
    epochs: { total: epochs, finishedIn: (line) => numberIn(line, /^Epoch (\d+):/) },
    async prepare() {
      const yaml = await import("yaml");
      const config = yaml.parse(await readFile(join(root, "GPT_SoVITS/configs/s1longer-v2.yaml"), "utf8"));
      Object.assign(config.train, {
        batch_size: batchSize,
        epochs,
        save_every_n_epoch: 1,
        if_save_every_weights: true,
        if_save_latest: true,
        if_dpo: false,
        half_weights_save_dir: output,
        exp_name: "voice",
        ...(!half && { precision: "32" }),
      });
      Object.assign(config, {
        pretrained_s1: BASE_WEIGHTS[version].gpt,
        train_semantic_path: join(folder, SEMANTICS),
        train_phoneme_path: join(folder, PHONEMES),
        output_dir: join(folder, `logs_s1_${version}`),
      });
      await makeFolder(output);
      await writeFile(file, yaml.stringify(config));
      return ["--config_file", file];
    },
    collect: () => weightsIn(output, new RegExp(`^voice-e${epochs}\\.ckpt$`)),
  };
}

export function stagesOf(run: TrainingRun): { features: Stage[]; sovits: Stage; gpt: Stage } {
  const at = (name: string) => join(run.folder, name);
  const features = [
    tableStage("phonemes", "1-get-text.py", at(PHONEMES)),
    folderStage("features", "2-get-hubert-wav32k.py", at("4-cnhubert")),
    ...(isPro(run.version) ? [folderStage("speaker", "2-get-sv.py", at("7-sv_cn"))] : []),
    tableStage("semantics", "3-get-semantic.py", at(SEMANTICS), "item_name\tsemantic_audio\n"),
  ];
  return { features, sovits: sovitsStage(run), gpt: gptStage(run) };
}
