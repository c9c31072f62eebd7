import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { memoryStore } from "greenroom";
import { durationMsOf, encodeWav, joinSamples, readAll } from "greenroom/core";
import {
  applio,
  convertAudio,
  createVoices,
  decodeAudio,
  demucs,
  flite,
  gptSovits,
  gptSovitsTrainer,
  pocketsphinx,
  rvcServer,
} from "greenroom/media";
import { sqliteStore } from "greenroom/sqlite";
import { rvcWorker, voiceWorker } from "greenroom/workers";
import { describe, expect, onTestFinished, test } from "vitest";
import { gptSovitsApi } from "../packages/media/test/gpt-sovits-api.mjs";
import {
  folderWith,
  install,
  installApplio,
  installGptSovits,
  isAlive,
  listen,
  tone,
} from "../packages/media/test/kit.mjs";
import { rvcApi } from "../packages/media/test/rvc-api.mjs";
import { ROOM, soon, workerRig } from "./support/voice-rig.ts";

const STRANGER = { room: { id: "other", kind: "direct" }, from: { id: "bob", name: "Bob" } };
const wavOf = (...parts) =>
  encodeWav({ sampleRate: 16_000, samples: joinSamples(parts.map(({ samples }) => samples)) });
const quiet = (ms) => tone(ms, { hz: 0 });

async function soundOf(bytes) {
  const chunks = await Array.fromAsync(decodeAudio(bytes, { sampleRate: 16_000 }));
  return { sampleRate: 16_000, samples: joinSamples(chunks.map(({ samples }) => samples)) };
}

/** Which of the source's, the converted voice's and the band's pitches sound at this moment. */
function pitchesAt({ samples }, ms) {
  const window = [...samples.subarray(16 * ms, 16 * (ms + 100))];
  const along = (hz, wave) =>
    window.reduce((sum, sample, at) => sum + sample * wave((2 * Math.PI * hz * at) / 16_000), 0);
  return [110, 220, 440].filter((hz) => Math.hypot(along(hz, Math.sin), along(hz, Math.cos)) / 800 > 1_000);
}

test("the voice worker's tools, from a recording to a trained voice and its deletion", async () => {
  const [store, directory, sovits] = [memoryStore(), folderWith(), installGptSovits()];
  const api = gptSovitsApi(sovits.root);
  const voices = createVoices({
    store,
    directory,
    presets: { slt: flite() },
    gptSovits: gptSovits({ baseURL: (await listen(api.handle)).baseURL }),
    trainer: gptSovitsTrainer({ root: sovits.root, python: sovits.command }),
  });
  const { use, jobOf, save, mira, model, unusedTools } = workerRig(
    voiceWorker({ voices, transcriber: pocketsphinx() }),
    { store },
  );
  const voiceId = "ann-s-voice";

  const said = await use("speak_text", {
    text: "*waves* What is the **weather** like today?",
    format: "mp3",
  });
  expect(said.outcome.artifacts).toMatchObject([{ name: "speech.mp3", mediaType: "audio/mpeg" }]);
  const attachment = { attachmentId: said.result.fileId };
  expect((await use("transcribe_audio", attachment)).result).toEqual({
    text: "what is the weather like today",
  });
  expect((await use("transcribe_audio", attachment, STRANGER)).error.code).toBe("not_found");

  const lines = [
    "you should take a coat with you when you leave the house this morning",
    "thank you very much",
    "what is the weather like today",
  ];
  const speech = await Promise.all(
    lines.map(async (line) => (await Array.fromAsync(flite().speak(line)))[0]),
  );
  const { id } = await save("me.wav", "audio/wav", wavOf(...speech.flatMap((part) => [quiet(2_000), part])));
  expect((await use("slice_recording", { attachmentId: id, hasMusic: true })).error.code).toBe(
    "engine_missing",
  );
  expect((await jobOf((await use("slice_recording", { attachmentId: id })).run)).result.summary).toContain(
    "3 clips",
  );
  const { recordingIds, files } = (await use("list_room_audio")).result;
  const [recordingId] = recordingIds;
  expect(files.map(({ name }) => name)).toEqual(["me.wav", "speech.mp3"]);
  const listed = await use("list_recording_clips", { recordingId, send: [2] });
  expect([listed.result.clips[1].text, listed.outcome.artifacts[0].name]).toEqual([lines[1], "clip-2.wav"]);

  const wanted = { name: "Ann's voice", language: "en", speaker: "Ann" };
  expect((await use("create_voice", wanted)).error.message).toContain("consent");
  expect(await use("create_voice", { ...wanted, consent: "It is my own." })).toMatchObject({
    confirmed: true,
    result: { voiceId },
  });
  expect((await use("bind_voice", { voiceId })).error.message).toContain("no reference");
  const clips = [{ number: 1, text: lines[0] }, { number: 2 }, { number: 3, text: "今天天气" }];
  expect((await use("add_voice_clips", { voiceId, recordingId, clips })).result).toMatchObject({
    added: 2,
    rejected: [{ number: 3 }],
  });
  expect((await use("build_voice_reference", { voiceId })).result.reference.text).toBe(lines[0]);
  expect((await use("add_voice_clips", { voiceId, recordingId })).result.total).toBe(3);
  const voice = (await use("get_voice", { voiceId })).result;
  expect(voice.consent).toMatchObject({ speaker: "Ann", statement: "It is my own.", recordedBy: "ann" });
  expect((await use("remove_voice_clips", { voiceId, clipIds: [voice.clips[1].id] })).result).toEqual({
    total: 2,
  });
  expect(await use("bind_voice", { voiceId })).toMatchObject({
    confirmed: true,
    result: { current: voiceId },
  });
  await use("speak_text", { text: "Hello." }, STRANGER);
  expect(api.spoken).toMatchObject([
    { text: "Hello.", prompt_text: lines[0], gpt: expect.stringContaining("s1v3") },
  ]);
  expect((await use("speak_text", { text: "Hello.", voiceId }, STRANGER)).error.code).toBe("not_allowed");

  sovits.behave({ hangAt: "s2_train.py" });
  const stopped = await use("train_voice", { voiceId });
  await soon(async () =>
    expect((await mira.jobs.get(stopped.run.jobIds[0])).progress).toEqual({ phase: "sovits" }),
  );
  await soon(() => expect(sovits.calls()).toHaveLength(5));
  expect((await use("get_voice", { voiceId })).result.training).toEqual({
    status: "running",
    progress: { phase: "sovits" },
  });
  expect([stopped.confirmed, (await use("cancel_voice_job", { voiceId })).result]).toEqual([
    true,
    { cancelled: 1 },
  ]);
  expect((await jobOf(stopped.run)).status).toBe("cancelled");
  await soon(() => expect(isAlive(sovits.calls()[4].pid)).toBe(false));

  sovits.behave({});
  expect((await jobOf((await use("train_voice", { voiceId })).run)).status).toBe("completed");
  expect((await use("list_voices")).result).toMatchObject({
    current: voiceId,
    cloned: [{ state: "trained" }],
    engines: { cloning: "ready" },
  });
  await Array.fromAsync(voices.of(mira.id).speak("Hello."));
  expect(readFileSync(api.weights.gpt, "utf8")).toBe("gpt 15");

  expect((await use("delete_voice", { voiceId })).confirmed).toBe(true);
  expect([readdirSync(directory), await voices.boundTo(mira.id), unusedTools()]).toEqual([[], "slt", []]);
  expect(JSON.stringify(model.requests)).not.toContain("greenroom test");
});

describe("the rvc worker", () => {
  const SONG = wavOf(tone(1_500), quiet(4_500), tone(1_000));

  async function served(options) {
    const [store, directory, api] = [memoryStore(), folderWith(), rvcApi()];
    const converter = rvcServer({ baseURL: (await listen(api.handle)).baseURL, pieceMs: 2_000 });
    const rig = workerRig(rvcWorker({ store, converter, directory, ...options }), { store });
    return { ...rig, api, directory, song: await rig.save("song.wav", "audio/wav", SONG) };
  }

  test("it asks for what is missing, is confirmed, and separates, converts and remixes in time", async () => {
    const { wish, answer, latestRun, jobOf, mira, model, api, directory, song } = await served({
      separator: demucs({ command: install("demucs").command }),
    });
    const replies = [];
    mira.on("reply.committed", (event) => replies.push(event));
    const asked = await wish({ action: "convert", pitch: 12, model: null });
    expect(asked.request.fields.map(({ name }) => name)).toEqual(["attachmentId", "model", "kind"]);
    const approval = await answer(asked, {
      input: { attachmentId: song.id, model: "Mika", kind: "with music" },
    });
    expect(approval.request).toMatchObject({
      tool: "convert_audio",
      input: { model: "mika", pitch: 12, separate: true },
    });
    expect(api.conversions).toEqual([]);
    await answer(approval);
    const job = await jobOf(await latestRun());
    expect(job).toMatchObject({ status: "completed", progress: { phase: "remixing", done: 7, total: 7 } });

    await soon(() => expect(replies.at(-1).artifacts).toMatchObject([{ name: "song (mika).mp3" }]));
    const sound = await soundOf(await mira.files(ROOM.id).read(job.result.artifacts[0].id));
    expect([1_300, 1_600, 4_000, 5_850, 6_050].map((ms) => pitchesAt(sound, ms))).toEqual([
      [110, 440],
      [110],
      [110],
      [110],
      [110, 440],
    ]);
    expect(Math.abs(durationMsOf(sound) - 7_000)).toBeLessThan(100);
    expect(api.conversions).toMatchObject([{ f0up_key: 12 }, { f0up_key: 12 }]);
    expect([readdirSync(directory), JSON.stringify(model.requests).includes("greenroom test")]).toEqual([
      [],
      false,
    ]);
  });

  test("it lists, reports and cancels, and does nothing for a stranger or without approval", async () => {
    const { wish, answer, latestRun, jobOf, model, api, directory, song, mira } = await served();
    const told = () => JSON.stringify(model.requests.at(-1).messages.slice(-3));
    const convert = { action: "convert", model: "mika", attachmentId: song.id };
    await wish({ action: "models" });
    expect(told()).toContain("rin 2");
    await wish({ ...convert, separate: true });
    expect((await latestRun()).error).toMatchObject({
      code: "engine_missing",
      hint: expect.stringContaining("demucs"),
    });
    await wish(convert, {
      ...STRANGER,
      attachments: [{ name: "a.wav", mediaType: "audio/wav", bytes: SONG }],
    });
    await answer(await wish(convert), { approve: false });
    expect(await mira.jobs.list({ name: "rvc-conversion" })).toEqual([]);

    api.fault = "hang";
    await answer(await wish(convert));
    const run = await latestRun();
    await soon(async () => expect((await mira.jobs.get(run.jobIds[0])).progress?.phase).toBe("converting"));
    await wish({ action: "status" });
    expect(told()).toMatch(/running.*converting/);
    await wish({ action: "cancel" });
    expect((await jobOf(run)).status).toBe("cancelled");
    await soon(() => expect(readdirSync(directory)).toEqual([]));
  });

  test("a conversion outlives kill -9, and repeats no finished piece", async () => {
    const [folder, { root, command, behave, calls }] = [folderWith(), installApplio()];
    const open = () => {
      const store = sqliteStore(join(folder, "mira.db"));
      const converter = applio({ root, python: command, pieceMs: 2_000 });
      return workerRig(rvcWorker({ store, converter, directory: join(folder, "work") }), { store });
    };
    const first = open();
    const { id } = await first.save(
      "talk.wav",
      "audio/wav",
      wavOf(tone(1_700), quiet(200), tone(1_700), quiet(200), tone(1_000)),
    );
    await first.mira.close();

    behave({ hangAtCall: 4 });
    const script = join(import.meta.dirname, "support/rvc-host.ts");
    const host = spawn(
      process.execPath,
      ["--conditions=greenroom-source", script, folder, root, command, id],
      { stdio: "inherit" },
    );
    onTestFinished(() => host.kill("SIGKILL"));
    await soon(() => expect(calls()).toHaveLength(4));
    host.kill("SIGKILL");
    await once(host, "exit");
    await soon(() => expect(isAlive(calls()[3].pid)).toBe(false));

    const second = open();
    const job = await second.jobOf(await second.latestRun());
    const sound = await soundOf(
      await readAll(await second.mira.files(ROOM.id).read(job.result.artifacts[0].id)),
    );
    expect([500, 2_500, 4_500].map((ms) => pitchesAt(sound, ms))).toEqual([[440], [440], [440]]);
    expect(calls().filter(({ args }) => !args.includes("--help"))).toHaveLength(4);
  });

  test.each([
    { fault: "silence", message: "gave no sound" },
    { fault: "short", message: "wrong length" },
    { fault: "garbage", message: "something other than audio" },
    { source: wavOf(quiet(500)), message: "no voice to convert" },
  ])("$message is a failure", async ({ fault, source = SONG, message }) => {
    const { root, command, behave } = installApplio();
    behave({ fault });
    const options = {
      folder: folderWith(),
      converter: applio({ root, python: command }),
      settings: { model: "mika" },
    };
    await expect(convertAudio(async () => source, options)).rejects.toThrow(message);
  });

  test("a range is cut out, and written in the format asked for", async () => {
    const converter = rvcServer({ baseURL: (await listen(rvcApi().handle)).baseURL });
    for (const format of ["wav", "flac", "ogg", "m4a"]) {
      const options = {
        folder: folderWith(),
        converter,
        settings: { model: "mika" },
        startSeconds: 5.5,
        endSeconds: 6.5,
        format,
      };
      const sound = await soundOf(readFileSync(await convertAudio(async () => SONG, options)));
      expect([Math.round(durationMsOf(sound) / 100), pitchesAt(sound, 100), pitchesAt(sound, 700)]).toEqual([
        10,
        [],
        [440],
      ]);
    }
    const capped = {
      folder: folderWith(),
      converter,
      settings: { model: "mika" },
      format: "wav",
      mostBytes: 99,
    };
    await expect(convertAudio(async () => SONG, capped)).rejects.toMatchObject({ code: "too_large" });
  });
});
