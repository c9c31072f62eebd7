import { createCharacter, memoryStore } from "greenroom";
import { openaiModel } from "greenroom/openai";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { type LlamaServer, startLlamaServer } from "./support/llama-server.ts";

let server: LlamaServer;
beforeAll(async () => {
  server = await startLlamaServer();
});
afterAll(() => server?.stop());

const message = {
  id: "m1",
  room: { id: "dm", kind: "direct" },
  from: { id: "ann", name: "Ann" },
  text: "Hello?",
};

/** A character on the random model, with everything that the model wrote. */
function start(protocol, { maxTokens = 20_000, onPart = async () => {} }) {
  const model = openaiModel({ model: "random", baseURL: server.baseURL, maxTokens });
  const written: string[] = [];
  async function* stream(request) {
    for await (const part of model.stream(request)) {
      if (part.type === "text") written.push(part.text);
      await onPart();
      yield part;
    }
  }
  const persona = { name: "Mira", description: "A dry-witted shopkeeper." };
  const mira = createCharacter({
    persona,
    model: { stream },
    store: memoryStore(),
    protocol,
    learning: false,
  });
  onTestFinished(() => mira.close());
  const history = async () => (await mira.history.list({ room: message.room.id })).map(({ text }) => text);
  return { mira, written, history };
}

describe.each(["tags", "tools"])("in the %s protocol", (protocol) => {
  test("no gibberish reaches the room", async () => {
    const { mira, written, history } = start(protocol, { maxTokens: 200 });
    const turn = mira.hear(message);
    const events = await Array.fromAsync(turn);

    expect(written.join("").length).toBeGreaterThan(100);
    expect(events.filter(({ type }) => type === "text")).toEqual([]);
    expect(await turn.outcome).toMatchObject({
      status: "failed",
      error: { code: expect.stringMatching(/^(parse_error|illegal_action)$/) },
    });
    expect(await history()).toEqual([message.text]);
  });

  test("an abort interrupts the turn and frees the server's slot", async () => {
    const controller = new AbortController();
    let wasBusy = false;
    const { mira, history } = start(protocol, {
      async onPart() {
        wasBusy = await server.isBusy();
        controller.abort();
      },
    });
    const turn = mira.hear(message, { signal: controller.signal });

    expect(await turn.outcome).toMatchObject({ status: "interrupted" });
    expect(wasBusy).toBe(true);
    await expect.poll(server.isBusy, { timeout: 30_000 }).toBe(false);
    expect(await server.tokensWritten()).toBeLessThan(20_000);
    expect(await history()).toEqual([message.text]);
  });
});
