import { goLive } from "greenroom/media";
import { reply } from "greenroom/testing";
import { expect, test } from "vitest";
import { ANN, stage } from "./support/voice-rig.ts";

async function onAir(steps) {
  const rig = stage(steps);
  const [cues, sent] = [[], []];
  let host = {};
  const channel = {
    name: "chat",
    start(given) {
      host = given;
      return () => {};
    },
    send: async ({ text }) => void sent.push(text),
  };
  const stop = await goLive(rig.mira, {
    ...rig.output,
    channel,
    avatar: { show: (cue) => cues.push(cue) },
  });
  const comment = (text) =>
    host.hear({ room: { id: "live", kind: "group" }, from: ANN, text, voice: true }, { respond: "always" });
  return { ...rig, cues, sent, stop, comment };
}

test("the next turn waits for playback, and not a moment longer", async () => {
  const { comment, clock, model, spoken, cues, sent, all } = await onAir([
    reply("[joy] Welcome in.\n\nSit down."),
    reply("Hi."),
  ]);
  comment("Hello");
  await clock.advance(100);
  comment("Me too");
  await clock.advance(1_850);
  expect([model.requests.length, sent]).toEqual([1, []]);
  await clock.advance(1_000);
  expect(spoken).toEqual(["Welcome in.", "Sit down.", "Hi."]);
  expect(all("caption")[2].at - all("caption")[0].at).toBe(2_000);
  expect([sent.at(-1), cues]).toEqual([
    "Hi.",
    expect.arrayContaining([{ type: "expression", emotion: "happy" }]),
  ]);
});

test("other rooms stay off the air, and going off ends the sound", async () => {
  const { comment, clock, mira, spoken, stop, all, audioMs } = await onAir([
    reply("A secret."),
    reply("A long goodbye."),
  ]);
  await mira.hear("Psst").outcome;
  comment("Hello");
  await clock.advance(100);
  await stop();
  await clock.advance(3_000);
  expect([spoken, all("clear").length, audioMs()]).toEqual([["A long goodbye."], 1, 320]);
});
