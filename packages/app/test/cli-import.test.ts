import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createCharacter } from "greenroom";
import { estimateTokens } from "greenroom/core";
import { scriptedModel } from "greenroom/testing";
import { expect, onTestFinished, test } from "vitest";
import { runCli, scratchFolder } from "../../../tests/support/cli.ts";
import { openStore } from "../src/config.ts";

const chat = (count) =>
  Array.from(
    { length: count },
    (_, at) =>
      `1/2/25, ${10 + Math.floor(at / 60)}:${`${at % 60}`.padStart(2, "0")} - ${["Zoe", "Kit", "Mira"][at % 3]}: The beans in row ${at} need water`,
  ).join("\n");

test("a group's past is stored once, and learned only when asked, at about the cost that was said", async () => {
  const prompts = [];
  const service = createServer(async (request, response) => {
    prompts.push(await text(request));
    const chunk = {
      choices: [{ index: 0, delta: { content: '{"facts":[],"impressions":[]}' }, finish_reason: "stop" }],
    };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  }).listen(0, "127.0.0.1");
  await once(service, "listening");
  onTestFinished(() => service.close().closeAllConnections());
  const env = {
    GREENROOM_MODEL: "stand-in",
    OPENAI_BASE_URL: `http://127.0.0.1:${service.address().port}/v1`,
  };
  const command = ["import", "-", "--data", scratchFolder(), "--room", "plot", "--as", "Kit"];
  const run = (count, ...flags) => runCli([...command, ...flags], { input: chat(count), env });

  expect(await run(50)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/"1\/2\/25".*--date-order/s),
  });
  const first = await run(50, "--date-order", "dmy");
  expect(first.stdout).toMatch(
    /50 messages of 3 people, from Sat Feb 01 2025.*about 2 model call.*Added 50 /s,
  );
  expect(prompts).toEqual([]);

  const second = await run(120, "--date-order", "dmy", "--learn");
  expect(second).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/about 3 model call.*Added 70 .* 50 were there/s),
  });
  expect(second.stdout).toContain(`Learning made ${prompts.length} model call`);
  expect(prompts.filter((prompt) => prompt.includes("need water"))).toHaveLength(3);
  expect([0, 119].map((row) => prompts.filter((prompt) => prompt.includes(`row ${row} `)).length)).toEqual([
    1, 1,
  ]);
  const said = Number(/and ([\d,]+) input tokens/.exec(second.stdout)[1].replace(",", ""));
  const sent = estimateTokens(prompts.filter((prompt) => prompt.includes("need water")).join(""));
  expect(said / sent).toBeCloseTo(1, 0);
});

test("a past of several commits keeps its order, when part of it is there already", async () => {
  const data = scratchFolder();
  const command = ["import", "-", "--data", data, "--room", "plot", "--date-order", "dmy"];
  await runCli(command, { input: chat(290) });
  const { stdout } = await runCli(command, { input: chat(450) });
  const [, id] = /Added 160 .* of (\S+); 290 were there/.exec(stdout);
  const mira = createCharacter({
    id,
    persona: { name: "Mira" },
    model: scriptedModel([]),
    store: openStore(data),
    background: "manual",
  });
  onTestFinished(() => mira.close());
  const stored = await mira.history.list({ room: "plot", limit: 1_000 });
  expect(stored.map(({ text }) => Number(/\d+/.exec(text)))).toEqual([...Array(450).keys()]);
});
