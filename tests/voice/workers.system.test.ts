import { readdirSync, readFileSync } from "node:fs";
import { memoryStore } from "greenroom";
import { createVoices, flite, gptSovits, gptSovitsTrainer, pocketsphinx } from "greenroom/media";
import { voiceWorker } from "greenroom/workers";
import { expect, test } from "vitest";
import { gptSovitsApi } from "../../packages/media/test/gpt-sovits-api.mjs";
import { folderWith, installGptSovits, isAlive, listen } from "../../packages/media/test/kit.mjs";
import { quiet, wavOf } from "../../packages/media/test/tone.mjs";
import { ANN, ROOM, STRANGER, soon, workerRig } from "../support/voice-rig.ts";

test("a voice loses what came of a recording when its message is erased", async () => {
  const [store, directory] = [memoryStore(), folderWith()];
  const engine = gptSovits({ baseURL: (await listen(gptSovitsApi().handle)).baseURL });
  const voices = createVoices({ store, directory, presets: { slt: flite() }, gptSovits: engine });
  const transcriber = { transcribe: async () => "this is how my voice sounds" };
  const { use, jobOf, mira } = workerRig(voiceWorker({ voices, transcriber }), { store });
  const wanted = { name: "Bo", language: "en", speaker: "Bo", consent: "Yes." };
  const lines = {
    m1: "you should take a coat with you when you leave the house this morning, and a hat too",
    m2: "the lighthouse has stood on this rock for more than two hundred years",
  };
  for (const [id, line] of Object.entries(lines)) {
    const bytes = wavOf(quiet(2_000), (await Array.fromAsync(flite().speak(line)))[0]);
    const attachments = [{ name: "me.wav", mediaType: "audio/wav", bytes }];
    await mira.hear({ id, room: ROOM, from: ANN, text: "Here.", attachments }, { respond: "never" }).outcome;
    const attachmentId = (await mira.history.list({ room: ROOM })).at(-1).attachments[0].id;
    await jobOf((await use("clone_voice", { ...wanted, attachmentId })).run);
  }
  const sounds = () => readdirSync(directory, { recursive: true }).filter((name) => name.endsWith(".wav"));
  const { clips, reference } = await voices.get("bo");
  expect(sounds().join()).toContain(reference.id);

  await mira.history.remove({ room: ROOM, id: "m1" });
  expect(await voices.get("bo")).toMatchObject({ clips: [clips.at(-1)], reference: { id: clips.at(-1).id } });
  expect(sounds().filter((name) => !name.includes(clips.at(-1).id))).toEqual([]);
  await mira.memory.forget({ person: ANN.id });
  expect([readdirSync(directory), await voices.boundTo(mira.id)]).toEqual([[], "slt"]);
});

test("the jobs that sliced a recording and trained on it keep none of its words once it is erased", async () => {
  const [store, sovits] = [memoryStore(), installGptSovits()];
  const voices = createVoices({
    store,
    directory: folderWith(),
    gptSovits: gptSovits({ baseURL: (await listen(gptSovitsApi(sovits.root).handle)).baseURL }),
    trainer: gptSovitsTrainer({ root: sovits.root, python: sovits.command }),
  });
  const transcriber = { transcribe: async () => "this is how my voice sounds" };
  const { use, jobOf, mira } = workerRig(voiceWorker({ voices, transcriber }), { store });
  const lines = [
    "you should take a coat with you when you leave the house this morning",
    "the lighthouse has stood on this rock for more than two hundred years",
  ];
  const speech = await Promise.all(
    lines.map(async (line) => (await Array.fromAsync(flite().speak(line)))[0]),
  );
  const bytes = wavOf(...speech.flatMap((part) => [quiet(2_000), part]));
  const attachments = [{ name: "me.wav", mediaType: "audio/wav", bytes }];
  await mira.hear({ id: "m1", room: ROOM, from: ANN, text: "Here.", attachments }, { respond: "never" })
    .outcome;
  const attachmentId = (await mira.history.list({ room: ROOM })).at(-1).attachments[0].id;
  const wanted = { name: "Bo", language: "en", speaker: "Bo", consent: "Yes.", attachmentId };
  await jobOf((await use("clone_voice", wanted)).run);
  expect((await jobOf((await use("train_voice", { voiceId: "bo" })).run)).status).toBe("completed");

  const holdsWords = () => JSON.stringify(store.snapshot()).includes("how my voice sounds");
  expect(holdsWords()).toBe(true);
  await mira.history.remove({ room: ROOM, id: "m1" });
  expect(holdsWords()).toBe(false);
});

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
  expect((await use("speak_text", { text: "Hello." }, STRANGER)).error?.code).toBe("not_allowed");
  await use("speak_text", { text: "Hello." });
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

  const atOnce = await use("clone_voice", { ...wanted, name: "Ann", consent: "Yes.", attachmentId: id });
  expect((await jobOf(atOnce.run)).result.summary).toContain("you now speak in it");
  await Array.fromAsync(voices.of(mira.id).speak("In one step."));
  expect([await voices.boundTo(mira.id), api.spoken.at(-1).text]).toEqual(["ann", "In one step."]);
  await voices.remove("ann");
  await voices.bind(mira.id, voiceId);

  expect((await use("delete_voice", { voiceId })).confirmed).toBe(true);
  expect([readdirSync(directory), await voices.boundTo(mira.id), unusedTools()]).toEqual([[], "slt", []]);
  expect(JSON.stringify(model.requests)).not.toContain("greenroom test");
});
