// Wires up cloning and conversion. No engine starts until it is used, so this runs without any of them.
import { createCharacter, memoryStore } from "greenroom";
import {
  applio,
  createVoices,
  demucs,
  flite,
  gptSovits,
  gptSovitsTrainer,
  whisperCpp,
} from "greenroom/media";
import { scriptedModel } from "greenroom/testing";
import { rvcWorker, voiceWorker } from "greenroom/workers";

const store = memoryStore();

const install = { root: "engines/GPT-SoVITS", python: "/opt/conda/envs/GPTSoVits/bin/python" };
const sovits = gptSovits({ launch: install });
const voices = createVoices({
  store,
  directory: "data/voices",
  presets: { slt: flite() },
  gptSovits: sovits,
  trainer: gptSovitsTrainer(install),
});
const voice = voiceWorker({ voices, transcriber: whisperCpp({ model: "models/ggml-base.bin" }) });

const rvc = rvcWorker({
  store,
  converter: applio({ root: "engines/Applio", python: "/opt/conda/envs/applio/bin/python" }),
  separator: demucs(),
  directory: "data/conversions",
});

const mira = createCharacter({
  persona: { name: "Mira", description: "A dry-witted lighthouse keeper." },
  model: scriptedModel([]),
  store,
  workers: [voice, rvc],
});

console.log("Mira speaks as", await voices.boundTo(mira.id));
for (const { name, tools } of [voice, rvc]) console.log(name, tools.map((tool) => tool.name).join(" "));
await mira.close();
await sovits.close();
