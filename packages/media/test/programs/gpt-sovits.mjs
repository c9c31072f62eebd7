import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parse } from "yaml";
import { gptSovitsApi } from "../gpt-sovits-api.mjs";
import { hang } from "./main.mjs";

const { env } = process;
const read = (path) => readFileSync(path, "utf8");
const needs = (object, names) => {
  for (const name of names.split(" ")) assert(object[name] !== undefined, `${name} is missing`);
};

function clipNames(extra) {
  needs(env, `inp_text inp_wav_dir exp_name opt_dir i_part all_parts _CUDA_VISIBLE_DEVICES ${extra}`);
  assert.match(env.is_half, /^(True|False)$/);
  return read(env.inp_text)
    .split("\n")
    .map((line) => {
      assert.match(line, /^[^|]+\|[^|]+\|(zh|ja|en|ko|yue)\|[^|]+$/);
      assert(existsSync(join(env.inp_wav_dir, line.split("|")[0])), "a clip is missing");
      return line.split("|")[0];
    });
}

function writeShard(name, extra) {
  const shard = join(env.opt_dir, name);
  if (!existsSync(shard)) writeFileSync(shard, clipNames(extra).join("\trow\n"));
}

function writeFeatures(folder, extra) {
  mkdirSync(join(env.opt_dir, folder), { recursive: true });
  for (const name of clipNames(extra)) writeFileSync(join(env.opt_dir, folder, `${name}.pt`), "tensor");
}

function trainSovits(flag, file) {
  const config = JSON.parse(read(file));
  const { train, data, version } = config;
  assert.equal(flag, "--config");
  needs(
    train,
    "seed batch_size text_low_lr_rate pretrained_s2D if_save_latest if_save_every_weights gpu_numbers",
  );
  needs(train, "grad_ckpt lora_rank fp16_run");
  assert(existsSync(train.pretrained_s2G) && config.model.version === version && version === env.version);
  const inputs = [
    "2-name2text.txt",
    "4-cnhubert",
    `logs_s2_${version}`,
    ...(/Pro/.test(version) ? ["7-sv_cn"] : []),
  ];
  for (const input of inputs) assert(existsSync(join(data.exp_dir, input)), `${input} is missing`);
  for (let epoch = 1; epoch <= train.epochs; epoch++) {
    console.log(`INFO:voice:====> Epoch: ${epoch}`);
    const weights = join(config.save_weight_dir, `${config.name}_e${epoch}_s${epoch * 12}.pth`);
    if (epoch % train.save_every_epoch === 0) writeFileSync(weights, `sovits ${epoch}`);
  }
}

function trainGpt(flag, file) {
  const { train, ...config } = parse(read(file));
  assert(flag === "--config_file" && env.hz === "25hz" && existsSync(config.pretrained_s1));
  needs(train, "batch_size if_save_every_weights if_save_latest if_dpo precision");
  needs(config, "optimizer output_dir");
  assert(
    read(config.train_semantic_path).startsWith("item_name\tsemantic_audio\n") &&
      read(config.train_phoneme_path),
  );
  for (let epoch = 1; epoch <= train.epochs; epoch++) {
    process.stdout.write(`\rEpoch ${epoch - 1}: 100%|███| 4/4`);
    const weights = join(train.half_weights_save_dir, `${train.exp_name}-e${epoch}.ckpt`);
    if (epoch % train.save_every_n_epoch === 0) writeFileSync(weights, `gpt ${epoch}`);
  }
}

const SCRIPTS = {
  "1-get-text.py": () => writeShard("2-name2text-0.txt", "bert_pretrained_dir"),
  "2-get-hubert-wav32k.py": () => writeFeatures("4-cnhubert", "cnhubert_base_dir"),
  "2-get-sv.py": () => writeFeatures("7-sv_cn", "sv_path"),
  "3-get-semantic.py": () => writeShard("6-name2semantic-0.tsv", "pretrained_s2G s2config_path"),
  "s2_train.py": trainSovits,
  "s2_train_v3_lora.py": trainSovits,
  "s1_train.py": trainGpt,
};

export default async function python(args, { failAt, hangAt }) {
  assert(existsSync("GPT_SoVITS"), "run from the repository's root");
  const [script, ...rest] = args[0] === "-s" ? args.slice(1) : args;
  const name = basename(script);
  if (name === hangAt) await hang();
  if (name === "api_v2.py") {
    assert(name !== failAt, "No module named 'torch'");
    assert.deepEqual(rest.slice(0, 3), ["-a", "127.0.0.1", "-p"]);
    await setTimeout(300);
    return createServer(gptSovitsApi(process.cwd()).handle).listen(Number(rest[3]), "127.0.0.1");
  }
  if (name !== failAt) return SCRIPTS[name](...rest);
  // A script logs its failure, leaves an empty shard, and exits with 0.
  if (name === "1-get-text.py") writeFileSync(join(env.opt_dir, "2-name2text-0.txt"), "\n");
  console.log(`RuntimeError: CUDA out of memory in ${env.opt_dir}/x.pt`);
}
