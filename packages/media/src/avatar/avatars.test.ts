import { memoryStore } from "@greenroom/agent";
import { expect, test } from "vitest";
import { folderWith } from "../../test/kit.mjs";
import { createAvatars } from "./avatars.ts";

const settings = (references, rest) => ({
  Version: 3,
  FileReferences: { Moc: "a.moc3", Textures: ["t/a.png"], ...references },
  ...rest,
});
const model = (folder, name, content, files = []) => ({
  [`${folder}/${name}.model3.json`]: content,
  ...Object.fromEntries(["a.moc3", "t/a.png", ...files].map((file) => [`${folder}/${file}`, ""])),
});
const avatarsIn = (files) => createAvatars({ store: memoryStore(), directory: folderWith(files) });

const MAO = settings(
  {
    Expressions: [
      { Name: "exp_07", File: "./e/7.exp3.json" },
      { Name: "Glad", File: "e\\glad.exp3.json" },
      { Name: "Angry", File: "../other/angry.exp3.json" },
    ],
    Motions: {
      Idle: [{ File: "sway.motion3.json" }],
      Pray: [{ File: "gone.motion3.json" }, { File: "sway.motion3.json" }],
    },
  },
  { Groups: [{ Target: "Parameter", Name: "LipSync", Ids: ["ParamA"] }] },
);
const MAO_FILES = ["e/7.exp3.json", "e/glad.exp3.json", "脸红.exp3.json", "sway.motion3.json"];

test.each([
  ["as exported", JSON.stringify(MAO)],
  ["saved by Notepad", `\ufeff${JSON.stringify(MAO, null, "\t").replaceAll("\n", "\r\n")}`],
])("a model %s gives its own names, and a first mapping from them", async (_, content) => {
  const avatars = avatarsIn({
    ...model("mao/runtime", "Mao", content, MAO_FILES),
    "mao/other/angry.exp3.json": "",
  });
  expect(await avatars.get("Mao")).toMatchObject({
    model: {
      file: "mao/runtime/Mao.model3.json",
      expressions: ["exp_07", "Glad", "脸红"],
      motions: ["Idle:0", "Pray:1"],
      lipSync: ["ParamA"],
      problems: [],
    },
    mapping: { emotions: { happy: "Glad", shy: "脸红" }, gestures: { pray: "Pray:1" } },
  });
});

test("choices are laid over guesses, and must name something that the model has", async () => {
  const avatars = avatarsIn(model("mao", "Mao", MAO, MAO_FILES));
  await avatars.map("Mao", { emotions: { sad: "exp_07" } });
  expect((await avatars.map("Mao", { emotions: { shy: null } })).emotions).toEqual({
    happy: "Glad",
    sad: "exp_07",
  });
  const error = { code: "not_found", hint: "Choose one of: Idle:0, Pray:1." };
  await expect(avatars.map("Mao", { gestures: { heart: "Idle:9" } })).rejects.toMatchObject(error);
});

test("broken models are listed with the cause, and are never worn", async () => {
  const avatars = avatarsIn({
    ...model("a", "Cut", '{"Version": 3,'),
    ...model("b", "Twin", settings({ Moc: "gone.moc3" })),
    ...model("c", "Twin", settings()),
    ...model("d", "Last", settings()),
    "__MACOSX/c/._Twin.model3.json": "",
  });
  expect((await avatars.list()).map(({ id, problems }) => [id, ...problems])).toEqual([
    ["Cut", "Its settings are not UTF-8 JSON. Look for a comment, a trailing comma or a missing end."],
    ["b-Twin", "gone.moc3 is missing."],
    ["c-Twin"],
    ["Last"],
  ]);
  await expect(avatars.bind("mira", "b-Twin")).rejects.toThrow("gone.moc3 is missing");
  await avatars.bind("mira", "Last");
  expect([(await avatars.of("mira")).model.id, (await avatars.of("rin")).model.id]).toEqual([
    "Last",
    "c-Twin",
  ]);
});

test("a deep model is whole, and its expressions are found however a copy respelled their files", async () => {
  const Expressions = [{ Name: "glad", File: "Café.exp3.json" }];
  const directory = folderWith({
    "a/b/c/d/e/m.model3.json": { FileReferences: { Moc: "m.moc3", Textures: ["t/0.png"], Expressions } },
    "a/b/c/d/e/m.moc3": "",
    "a/b/c/d/e/t/0.png": "",
    "a/b/c/d/e/cafe\u0301.exp3.json": "",
  });
  const [{ problems, expressionFiles }] = await createAvatars({ store: memoryStore(), directory }).list();
  expect([problems, expressionFiles]).toEqual([[], { glad: "cafe\u0301.exp3.json" }]);
});
