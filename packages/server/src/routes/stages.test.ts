import { once } from "node:events";
import { createCharacter } from "@greenroom/agent";
import { reply, scriptedModel } from "@greenroom/agent/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { MIRA, startServer } from "../../test/rig.ts";
import { allRoutes } from "./index.ts";

async function watch(url, token) {
  const socket = new WebSocket(`${url.replace("http", "ws")}/api/stage`, {
    headers: { authorization: `Bearer ${token}` },
  });
  const frames = [];
  socket.on("message", (data, isBinary) => frames.push(isBinary ? { type: "audio" } : JSON.parse(data)));
  const closed = new Promise((resolve) => socket.on("close", resolve));
  await once(socket, "open");
  const captions = () => frames.flatMap(({ type, text }) => (type === "caption" ? text : []));
  return { frames, closed, captions, reads: (text) => vi.waitUntil(() => captions().includes(text), 10_000) };
}

test("a stage's token opens the stage's routes and no other, and no other token opens those", async () => {
  const { operator, as, store } = await startServer();
  const { token } = await operator.post(`${MIRA}/stages`, { room: "live" });
  expect(JSON.stringify([store.snapshot(), await operator.get(`${MIRA}/stages`)])).not.toContain(
    token.slice(-20),
  );
  for (const { method, path, access } of allRoutes()) {
    const filled = path.replace("{character}", "Mira").replace(/\{\w+\}/g, "live");
    const refused = access === "stage" ? [operator, as(`${token}x`)] : [as(token)];
    for (const caller of refused)
      expect([path, (await caller.send(method, filled)).status]).toEqual([path, 401]);
  }
  expect((await as(token).send("GET", "/api/stage/avatar")).status).toBe(204);
});

test("a room is voiced once for all who watch it, and not once they have gone", async () => {
  const spoken = [];
  const voice = {
    async *speak(text) {
      spoken.push(text);
      yield { sampleRate: 16_000, samples: new Int16Array(160).fill(9_000) };
    },
  };
  const { operator, url } = await startServer({ voice: () => voice });
  const { id, token } = await operator.post(`${MIRA}/stages`, { room: "live" });
  const viewers = [await watch(url, token), await watch(url, token)];
  await operator.say("private", "a secret");
  await operator.say("live", "hello");
  for (const { reads } of viewers) await reads("You said hello");
  expect(new Set(viewers[0].frames.map(({ type }) => type))).toEqual(
    new Set(["avatar", "state", "audio", "caption", "mouth"]),
  );

  expect((await operator.delete(`${MIRA}/stages/${id}`)).http).toBe(204);
  expect(await Promise.all(viewers.map(({ closed }) => closed))).toEqual([4401, 4401]);
  await operator.say("live", "again");
  expect([spoken, (await operator.get(`${MIRA}/stages`)).stages]).toEqual([["You said hello"], []]);
});

test("the show goes on with a replaced character, and in captions when the voice fails", async () => {
  const voice = {
    speak() {
      throw new Error("ENGINE DETAIL");
    },
  };
  const { operator, url, server, store, errors } = await startServer({ voice: () => voice });
  const viewer = await watch(url, (await operator.post(`${MIRA}/stages`, { room: "live" })).token);
  const next = createCharacter({
    persona: { name: "Mira" },
    model: scriptedModel([reply("New me.")]),
    store,
    learning: false,
  });
  onTestFinished(() => next.close());
  server.characters.set(next);
  await operator.say("live", "hello");
  await viewer.reads("New me.");
  expect([errors.map(({ message }) => message), JSON.stringify(viewer.frames).includes("DETAIL")]).toEqual([
    ["ENGINE DETAIL"],
    false,
  ]);
  server.characters.delete("Mira");
  expect(await viewer.closed).toBe(4404);
});
