import { readFileSync } from "node:fs";
import { writeCard } from "greenroom/cards";
import { expect, test } from "vitest";
import { standInModel, startServe } from "../../../tests/support/cli.ts";
import {
  agree,
  expectAccessible,
  open,
  POLL,
  ready,
  sees,
  type,
} from "../../../tests/support/console-page.ts";

const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
const go = (page, name) => page.getByRole("link", { name, exact: true }).click();
const shows = (page, selector, texts) =>
  expect.poll(() => page.locator(selector).allInnerTexts(), POLL).toEqual(texts);
const reads = (page, ...texts) => shows(page, ".row .bubble", texts);
const fileOf = (name, content) => ({ name, mimeType: "application/json", buffer: Buffer.from(content) });

async function addCard({ url, token }, name, greetings) {
  const body = writeCard({ name, roleplay: true, greetings });
  const headers = { authorization: `Bearer ${token}` };
  return (await fetch(`${url}/api/cards`, { method: "POST", headers, body })).json();
}

/** Drags a finger across the last message. */
async function drag(page, by) {
  const { x, y } = await page.locator(".row .bubble").last().boundingBox();
  const touch = await page.context().newCDPSession(page);
  const at = (offset) => [{ x: x + 100 + offset, y: y + 10 }];
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
  for (let step = 1; step <= 10; step++)
    await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at((by * step) / 10) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("two stories, with swipes, an edit and a branch, outlast a restart", async () => {
  const replies = [
    "The ice holds till March.",
    "Ask the harbour master.",
    "He knows.",
    "South, then.",
    "Welcome back.",
  ];
  const prompts = [];
  const env = await standInModel((prompt) => [replies[prompts.push(prompt) - 1]]);
  const first = await startServe({ env });
  await addCard(first, "Wren", ["A door creaks.", "Ahoy, {{user}}."]);
  const page = await open(first.link, { hasTouch: true }, (blank) =>
    blank.addInitScript(() => localStorage.setItem("greenroom.character", "Wren")),
  );

  await reads(page, "A door creaks.");
  await press(page, "Story settings");
  await page.getByLabel("Name", { exact: true }).fill("Harbour");
  await page.getByLabel("Your name").fill("Ann");
  await page.getByLabel("Who you play").fill("Fears the sea.");
  await page.getByLabel("Author's note").fill("A storm is coming.");
  await press(page, "Save");
  await sees(page, "Saved");
  await page.keyboard.press("Escape");
  await type(page, "When do we sail?");
  await press(page, "Write another take");
  await reads(page, "A door creaks.", "When do we sail?", "Ask the harbour master.");
  expect(prompts[0]).toMatch(/About Ann: Fears the sea.*A storm is coming/s);
  await press(page, "Continue");
  await shows(page, ".takes", ["1 / 2", "3 / 3"]);
  await reads(page, "A door creaks.", "When do we sail?", "Ask the harbour master. He knows.");
  await page.getByRole("button", { name: "Continue" }).waitFor();
  await page.locator(".composer textarea").press("ArrowLeft");
  await shows(page, ".takes", ["1 / 2", "2 / 3"]);
  // So far that the browser would take it for a swipe to the page before.
  await drag(page, 600);
  await reads(page, "A door creaks.", "When do we sail?", "The ice holds till March.");

  const mine = page.locator(".row.mine");
  await press(mine, "Edit this message");
  await page.keyboard.type(" Tonight?");
  await page.keyboard.press("Control+Enter");
  await mine.locator('[aria-label="Edit this message"]:focus').waitFor();
  await press(mine, "Branch from here");
  await page.getByRole("heading", { name: "Harbour (branch)" }).waitFor();
  await type(page, "Or we walk.");
  const branched = ["A door creaks.", "When do we sail? Tonight?", "Or we walk.", "South, then."];
  await reads(page, ...branched);

  await go(page, "Stories");
  await page.getByLabel("Name", { exact: true }).fill("Lighthouse");
  await press(page, "Begin");
  await press(page, "Next take");
  await reads(page, "Ahoy, Ann.");

  first.child.kill("SIGKILL");
  await sees(page, "Reconnecting");
  await startServe({ ...first, env });
  await page.reload();
  await reads(page, "Ahoy, Ann.");
  await go(page, "Stories");
  await shows(page, ".resume", ["Lighthouse", "Harbour (branch)", "Harbour"]);
  await press(page, "Open Harbour (branch)");
  await reads(page, ...branched);

  await go(page, "Stories");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export Harbour")]);
  await press(page, "Delete Harbour");
  await agree(page);
  await shows(page, ".resume", ["Lighthouse", "Harbour (branch)"]);
  await page.getByLabel("Drop in").setInputFiles(fileOf("notes.jsonl", "not a chat"));
  await page.getByRole("alert").waitFor();
  await expectAccessible(page, "stories");
  const hidden = JSON.stringify({ name: "Ann", is_user: true, is_system: true, mes: "Psst." });
  await page
    .getByLabel("Drop in")
    .setInputFiles(fileOf("Restored.jsonl", readFileSync(await download.path(), "utf8") + hidden));
  await sees(page, "Hidden messages were left out: 1.");
  await press(page, "Open Restored");
  await reads(page, "A door creaks.", "When do we sail? Tonight?", "The ice holds till March.");
  await shows(page, ".takes", ["1 / 2", "1 / 3"]);

  await press(page, "Story settings");
  const entries = { 0: { key: ["lantern"], content: "The lantern is cursed." } };
  await page.getByLabel("Attach a lorebook").setInputFiles(fileOf("Coast.json", JSON.stringify({ entries })));
  await sees(page, "1 entry");
  await page.locator(".composer textarea").fill("I lift the lantern.");
  await press(page, "Send");
  await sees(page, "Welcome back.");
  expect(prompts.at(-1)).toMatch(/The lantern is cursed/);
  await expectAccessible(page, "story");
  await press(page, "Remove Coast");
  await agree(page);
  await shows(page, ".story-settings li", []);
});

test("a scene of three streams each speaker, takes calls and events, stops, and is there after a reload", async () => {
  const may = Promise.withResolvers();
  const replies = [
    ["Tansy, you had it."],
    ["I hung it on its nail by the door. ", may.promise, "I swear."],
    ["Those are no wolves."],
    ["Once there was an inn at the edge of a wood. ", new Promise(() => {})],
  ];
  const env = await standInModel(async function* () {
    if (replies.length === 0) return yield { finish_reason: "content_filter" };
    // In a group, words stream only once a header has said that they are a reply.
    yield "<reply/>";
    for (const piece of replies.shift()) yield (await piece) ?? "";
  });
  const server = await startServe({ env });
  for (const name of ["Bram", "Tansy", "Corvin"]) await addCard(server, name);
  const page = await open(server.link);
  await go(page, "Scenes");
  for (const name of ["Bram", "Tansy", "Corvin"]) await page.getByRole("checkbox", { name }).check();
  await page.getByLabel("Your name").fill("Ann");
  await press(page, "Begin");

  await type(page, "Bram, where is the key?");
  await shows(page, ".draft :is(.avatar, .byline, .bubble)", [
    "T",
    "Tansy",
    "I hung it on its nail by the door.",
  ]);
  may.resolve();
  await sees(page, "I swear.");
  await page.getByRole("button", { name: "Stop" }).waitFor({ state: "detached" });
  await page.getByRole("radio", { name: "World event" }).check();
  await type(page, "Something howls behind Corvin.");
  await sees(page, "Those are no wolves.");
  await press(page, "Bram");
  await shows(page, ".draft .bubble", ["Once there was an inn at the edge of a wood."]);

  await page.reload();
  await press(page, "Stop");
  await sees(page, "(interrupted)");
  await press(page, "Tansy");
  await page.locator(".row", { hasText: "Tansy" }).getByRole("alert").waitFor();
  await expectAccessible(page, "scene");

  await press(page, "All scenes");
  await press(page, "Open Bram, Tansy, Corvin");
  await ready(page);
  await shows(page, ".byline strong, .event, .bubble", [
    ...[
      "Ann",
      "Bram, where is the key?",
      "Bram",
      "Tansy, you had it.",
      "Tansy",
      "I hung it on its nail by the door. I swear.",
    ],
    ...[
      "Something howls behind Corvin.",
      "Corvin",
      "Those are no wolves.",
      "Bram",
      "Once there was an inn at the edge of a wood.",
    ],
  ]);
  await press(page, "All scenes");
  await press(page, "Delete Bram, Tansy, Corvin");
  await agree(page);
  await sees(page, "No scenes yet.");
});
