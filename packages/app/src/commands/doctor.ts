import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Command } from "commander";
import { type Character, type ErrorInfo, GreenroomError } from "greenroom";
import { defineCollection, toError } from "greenroom/core";
import type { Cast } from "../cast/cast.ts";
import type { OpenChannel } from "../cast/channels.ts";
import { tryOut } from "../cast/model.ts";
import { isOnPath, settleModels, storePath, variable, withVariables } from "../config.ts";
import { openServer, type ServerFlags, withServerFlags } from "../open-server.ts";
import { loadConfig } from "../project/load-config.ts";
import { sampleFiles } from "../sample-files.ts";
import { missing, modelsOf } from "../studio/engine-routes.ts";
import { printable } from "../terminal/printable.ts";

const CHANNEL_MS = 15_000;
const ENGINE_MS = 30_000;

/** Gives what it found, or `{ absent }` with how to add a part that is optional. Throws what is wrong. */
type Check = [name: string, run: () => Promise<string | { absent: string }>];

const probes = defineCollection<null>("doctor");

const throwing = (error: ErrorInfo): never => {
  throw new GreenroomError(error.code, error);
};

function storeCheck({ workspace }: Cast, { data, database }: ServerFlags, isNew: boolean): Check {
  async function run() {
    await workspace.store.commit([probes.put("probe", null)]);
    await workspace.store.commit([probes.delete("probe")]);
    if (database) return "Postgres";
    return isNew
      ? `${resolve(data)}, which is new and empty. If you have one, name it with --data.`
      : resolve(data);
  }
  return ["Store", run];
}

/** Postgres keeps files in the database, so only a SQLite store can be parted from them. */
function fileChecks(characters: readonly Character[], { data, database }: ServerFlags): Check[] {
  async function run() {
    const { sampled, lost } = await sampleFiles(characters);
    if (lost === 0) return sampled > 0 ? `Found all of a sample of ${sampled}.` : "None in the sample.";
    return throwing({
      code: "storage_error",
      message: `The store refers to files that are missing: ${lost} of a sample of ${sampled}.`,
      hint: `Copy what is in the backup's "-files" folder into ${resolve(storePath(data))}-files.`,
    });
  }
  return database ? [] : [["Files", run]];
}

function modelChecks({ model, workspace }: Cast): Check[] {
  const { fallbacks, learning, documentEmbedder } = settleModels(workspace.config, workspace.models.others);
  const others = {
    ...Object.fromEntries(fallbacks.map((each, at) => [at > 0 ? `Fallback ${at + 1}` : "Fallback", each])),
    "Learning model": [learning].flat()[0],
    Embedder: documentEmbedder,
  };
  const absent = "Connect one in the console, or set GREENROOM_MODEL. Until then a few rules answer.";
  return [
    ["Model", async () => (model ? tryOut(model).then(() => model.name ?? "It answers.") : { absent })],
    ...Object.entries(others).flatMap(([name, port]): Check[] =>
      port ? [[name, () => tryOut(port).then(() => "It answers.")]] : [],
    ),
  ];
}

function channelChecks({ channels, members }: Cast): Check[] {
  const until = Date.now() + CHANNEL_MS;
  async function run(open: OpenChannel) {
    while (channels.stateOf(open).status === "connecting" && Date.now() < until) await delay(50);
    const state = channels.stateOf(open);
    if (state.status === "connected")
      return state.account ? `Connected as ${state.account.name}.` : "Connected.";
    if (state.status === "elsewhere") return "A running server has it. Its Channels panel shows the state.";
    const message = `The platform did not answer within ${CHANNEL_MS / 1_000} seconds.`;
    return throwing(
      state.status === "down"
        ? state.error
        : { code: "timeout", message, hint: "Check its address and the network." },
    );
  }
  const all = members.flatMap(({ id }) => channels.of(id));
  if (all.length === 0) return [["Channels", async () => ({ absent: "Connect one in the console." })]];
  return all.map((open) => [`Channel ${open.name} of ${open.characterId}`, () => run(open)]);
}

function engineChecks({ workspace, links }: Cast): Check[] {
  const { engines, speech } = workspace.media;
  const signal = AbortSignal.timeout(ENGINE_MS);
  const program = (name: string, use: string): Check => [
    name,
    async () => (isOnPath(name) ? "Installed." : { absent: `Install it ${use}.` }),
  ];
  const ifSet = (engine: unknown, check: Check) => (engine ? [check] : []);
  const answers = (isUp: unknown, reason: Parameters<typeof missing>[0]) =>
    isUp ? "Ready." : throwing(missing(reason));
  async function speak() {
    if (!speech.voice) return { absent: "Install flite or espeak-ng, or set GREENROOM_SPEECH_MODEL." };
    for await (const _ of speech.voice.speak("Hello.", { signal })) break;
    return "It speaks.";
  }
  async function listen() {
    if (!speech.transcriber) return { absent: "Install pocketsphinx, or set GREENROOM_TRANSCRIPTION_MODEL." };
    await speech.transcriber.transcribe({ sampleRate: 16_000, samples: new Int16Array(16_000) }, { signal });
    return "It listens.";
  }
  return [
    ["Voice", speak],
    ["Hearing", listen],
    program("ffmpeg", "to take audio that is not WAV"),
    ...ifSet(!variable("GREENROOM_OCR"), program("tesseract", "to read scans")),
    ...ifSet(engines.settings.gptSovits, [
      "GPT-SoVITS",
      async () => answers((await engines.voices.engines()).cloning === "ready", "no_gpt_sovits"),
    ]),
    ...ifSet(engines.converter, ["RVC", async () => answers(await modelsOf(engines.converter), "no_rvc")]),
    ...ifSet(engines.separator, ["Demucs", async () => answers(isOnPath("demucs"), "no_separator")]),
    ...links.map(
      ({ name, server, error }): Check => [
        `MCP server ${name}`,
        async () => (error ? throwing(error) : `${server?.tools.length} tools.`),
      ],
    ),
  ];
}

async function describe([name, run]: Check): Promise<string> {
  try {
    const found = await run();
    return typeof found === "string" ? `ok    ${name}: ${found}` : `none  ${name}: ${found.absent}`;
  } catch (thrown) {
    process.exitCode = 1;
    const { message, hint } = toError(thrown, "provider_error", "Check its settings and its log.");
    return `FAIL  ${name}: ${message}\n      ${variable("GREENROOM_MODEL") ? withVariables(hint) : hint}`;
  }
}

/** It starts the characters as `serve` does, so a message that a channel brings meanwhile is not lost. */
async function doctor(flags: ServerFlags): Promise<void> {
  const isNew = !existsSync(storePath(flags.data));
  const { server, cast, start, close } = openServer(await loadConfig(flags.config), flags);
  try {
    await start();
    const checks = [
      storeCheck(cast, flags, isNew),
      ...fileChecks(server.characters.list(), flags),
      ...modelChecks(cast),
      ...channelChecks(cast),
      ...engineChecks(cast),
    ];
    for (const line of checks.map(describe)) console.log(printable(await line));
  } finally {
    await close();
  }
}

export function define(command: Command): void {
  withServerFlags(command).action(doctor);
}
