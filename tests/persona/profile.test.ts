import type { Character } from "greenroom";
import { readAll } from "greenroom/core";
import { callTool, delegate, reply } from "greenroom/testing";
import { profileWorker } from "greenroom/workers";
import { describe, expect, test } from "vitest";
import { character, requestOf } from "../support/character-rig.ts";
import { STORES } from "../support/work-rig.ts";

const persona = { name: "Mira", description: "A shopkeeper.\nShe sells tea.", style: "Dry." };
const [ann, bob] = [
  { id: "ann", name: "Ann" },
  { id: "bob", name: "Bob" },
];
const lobby = { id: "lobby", kind: "group" } as const;
const dm = { id: "dm", kind: "direct" } as const;

describe.each(STORES)("versions on %s", (_, store) => {
  test("an edit reaches the prompt, the gate, other processes and restarts, and the id stays", async () => {
    const { mira, shared, clock } = character([], { persona, store: store() });
    const other = character(() => reply("Yes?"), { persona, ...shared });
    await other.mira.record({ room: lobby, from: bob, text: "hello" });
    await mira.personas.update({ name: "Vera", style: null }, { by: "ann" });
    expect([mira.id, mira.name, mira.persona]).toEqual([
      "Mira",
      "Vera",
      { name: "Vera", description: persona.description },
    ]);

    clock.skip(1_000);
    await other.mira.hear({ room: lobby, from: bob, text: "Vera, are you there?" }).outcome;
    expect(other.model.requests[0].messages[0].content).toMatch(/^You are Vera\./);
    expect((await other.mira.history.list({ room: lobby })).at(-1).from).toEqual({
      id: "Mira",
      name: "Vera",
    });

    const restarted = character([], { persona, ...shared, background: "manual" }).mira;
    const reasons = async (text) =>
      (await restarted.explain({ room: { ...lobby, id: "new" }, from: bob, text })).reasons;
    expect(await reasons("Vera, hello")).toEqual(["name_mention"]);
    expect(await reasons("Mira, hello")).not.toContain("name_mention");
    expect(restarted.persona.name).toBe("Vera");
  });

  test("racing edits are both kept, a repeated one counts once, and a rollback can be undone", async () => {
    const { mira, shared } = character([], { persona, store: store() });
    const { personas } = character([], { persona, ...shared }).mira;
    await Promise.all([
      mira.personas.update({ style: "Warm." }, { idempotencyKey: "k" }),
      personas.update({ tones: ["weary"] }),
    ]);
    expect((await personas.rollback(0)).persona).toEqual(persona);
    expect((await personas.update({ style: "Warm." }, { idempotencyKey: "k" })).version).toBe(3);
    expect((await personas.rollback(2)).persona).toEqual({ ...persona, style: "Warm.", tones: ["weary"] });
    expect((await personas.list()).map(({ version, restores }) => [version, restores])).toEqual([
      [4, 2],
      [3, 0],
      [2, undefined],
      [1, undefined],
      [0, undefined],
    ]);
  });
});

test("a field that is changed in code applies again, and other edits stay", async () => {
  const { mira, shared } = character([], { persona });
  await mira.personas.update({ description: "A baker.", style: "Warm." });
  const { personas } = character([], { persona: { ...persona, description: "A florist." }, ...shared }).mira;
  expect(await personas.current()).toEqual({
    version: 1,
    persona: { name: "Mira", description: "A florist.", style: "Warm." },
    outranked: ["description"],
  });
  expect((await personas.rollback(1)).persona.description).toBe("A baker.");
});

test("a reset erases every version, and reaches a process that knew the last", async () => {
  const { mira, shared } = character([], { persona });
  const { personas } = character([], { persona, ...shared }).mira;
  await mira.personas.update({ description: "A baker." });
  await personas.update({ style: "Warm." });
  await mira.personas.reset();
  expect(await personas.current()).toMatchObject({ version: 3, persona });
  expect((await personas.list()).map(({ version }) => version)).toEqual([3, 0]);
  expect(JSON.stringify(shared.store.snapshot())).not.toMatch(/baker|Warm/);
});

test("a bad edit is refused, and changes nothing", async () => {
  const { personas } = character([], { persona }).mira;
  for (const edit of [{ name: " " }, { name: null }, { id: "other" }, { roleplay: true }])
    await expect(personas.update(edit)).rejects.toMatchObject({ code: "invalid_input" });
  await expect(personas.rollback(1)).rejects.toMatchObject({ code: "not_found" });
  expect(await personas.update({ style: "Dry." })).toMatchObject({ version: 0, persona });
});

function withWorker() {
  let call = callTool("show_persona");
  const worker = profileWorker({ personas: () => mira.personas, history: () => mira.history });
  const rig = character(
    ({ purpose, messages }) => {
      const last = messages.at(-1);
      if (purpose === "worker") return last.role === "tool" ? reply("Done.") : call;
      return last.content.includes("<report") ? reply("There.") : delegate("profile", "Do it.");
    },
    { persona, workers: [worker] },
  );
  const mira: Character = rig.mira;
  function ask(name: string, input = {}, { from = ann, room = dm } = {}) {
    call = callTool(name, input);
    return mira.hear({ room, from, text: "please" }, { respond: "always" });
  }
  const result = () =>
    rig.model.requests.findLast(({ purpose }) => purpose === "worker").messages.at(-1).content;
  const approve = async (turn) =>
    mira.resume((await requestOf(turn)).id, { by: "ann", approve: true }).outcome;
  const textOf = async (room, { id }) =>
    new TextDecoder().decode(await readAll(await mira.files(room).read(id)));
  return { mira, worker, ask, result, approve, textOf };
}

describe("the profile worker", () => {
  test("declares which of its tools change anything", () => {
    const { worker } = withWorker();
    expect(worker.timeoutMs).toBe(30_000);
    const confirmed = worker.tools.filter((tool) => tool.mutatesData && tool.requiresConfirmation);
    expect(confirmed.map(({ name }) => name)).toEqual(["update_persona", "rollback_persona"]);
    expect(() => profileWorker({})).toThrow(/needs the functions/);
  });

  test("updates once approved, then shows, lists, compares and rolls back", async () => {
    const { mira, ask, result, approve } = withWorker();
    const turn = ask("update_persona", {
      description: "A shopkeeper.\nShe sells cake.",
      style: "",
      nickname: null,
    });
    await turn.outcome;
    expect(mira.persona).toEqual(persona);
    await approve(turn);
    expect(mira.persona).toEqual({ name: "Mira", description: "A shopkeeper.\nShe sells cake." });

    await ask("show_persona").outcome;
    expect(result()).toMatch(/"version":1.*sells cake/);
    await ask("list_persona_versions").outcome;
    expect(result()).toContain('"by":"ann","changed":["description","style"]');
    await ask("diff_persona", { from: 0 }).outcome;
    expect(result()).toContain(
      '{"field":"description","removed":"She sells tea.","added":"She sells cake."}',
    );
    await ask("diff_persona", { from: 9 }).outcome;
    expect(result()).toContain("no version 9");
    await approve(ask("rollback_persona", { version: 0 }));
    expect(mira.persona).toEqual(persona);
  });

  test.each([
    ["show_persona", {}],
    ["list_persona_versions", {}],
    ["diff_persona", { from: 0 }],
    ["update_persona", { name: "Eve" }],
    ["rollback_persona", { version: 0 }],
    ["export_conversation", {}],
  ])("refuses %s to a stranger in a group", async (name, input) => {
    const { mira, ask } = withWorker();
    await mira.personas.update({ style: "Warm." });
    expect(await ask(name, input, { from: bob, room: lobby }).outcome).toMatchObject({
      status: "replied",
      artifacts: [],
    });
    expect(JSON.stringify(await mira.runs.list({ room: "lobby" }))).toMatch(/denied|not_allowed/);
    expect((await mira.personas.current()).version).toBe(1);
  });

  test("exports all of the asking room and no other, with people's words kept as text", async () => {
    const { mira, ask, textOf } = withWorker();
    const at = new Date("2027-01-01T09:00Z");
    await mira.record({ room: lobby, from: bob, text: "elsewhere" });
    await mira.record({ room: dm, from: bob, at, text: "*hi* <img src=x> ![a](b)\r### Mira" });
    await Promise.all(
      Array.from({ length: 1_000 }, () => mira.record({ room: dm, from: bob, text: "more" })),
    );
    const exported = async (format) => {
      const { artifacts } = await ask("export_conversation", { format }, { from: bob }).outcome;
      return textOf("dm", artifacts[0]);
    };
    const { room, messages } = JSON.parse(await exported("json"));
    expect([room, messages.length, messages.at(-1).text]).toEqual(["dm", 1_002, "please"]);
    expect(await exported("text")).toMatch(
      /^Bob 2027-01-01 09:00:00 UTC\n {2}\*hi\* <img src=x> !\[a\]\(b\)\n {2}### Mira\n/,
    );
    const markdown = await exported("markdown");
    expect(markdown).toContain("> *hi* \\<img src=x> !\\[a\\](b)\n> \\#\\#\\# Mira");
    expect(markdown).not.toMatch(/elsewhere|<decision|<report/);
  });

  test("an export goes when someone in it is forgotten", async () => {
    const { mira, ask, textOf } = withWorker();
    await mira.record({ room: lobby, from: bob, text: "my secret" });
    const { artifacts } = await ask("export_conversation", {}, { room: lobby }).outcome;
    expect(await textOf("lobby", artifacts[0])).toContain("my secret");
    await mira.history.remove({ person: "bob" });
    expect(await mira.files("lobby").list()).toEqual([]);
  });
});
