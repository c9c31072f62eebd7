import { once } from "node:events";
import { createCharacter, memoryStore } from "@greenroom/agent";
import { reply, scriptedModel } from "@greenroom/agent/testing";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { heldReply, MIRA, startServer } from "../test/rig.ts";
import { createServer } from "./index.ts";

function saying(text, name = "Mira", store = memoryStore()) {
  const character = createCharacter({
    persona: { name },
    model: scriptedModel(() => reply(text)),
    store,
    learning: false,
  });
  onTestFinished(() => character.close());
  return character;
}

test("characters can be added, replaced and removed while it runs", async () => {
  const { server, operator, mira, store } = await startServer();
  const socket = await operator.socket("main");
  server.characters.set(saying("Ni hao.", "小/米"));
  const path = `/api/characters/${encodeURIComponent("小/米")}/rooms/main/messages`;
  expect((await operator.post(path, { text: "hello" })).outcome.text).toBe("Ni hao.");

  expect(server.characters.set(saying("A new model.", "Mira", store))).toBe(mira);
  await mira.close();
  socket.send({ text: "hello" });
  await socket.next("turn.ended");
  expect(socket.text()).toBe("A new model.");

  server.characters.delete("Mira");
  expect([await socket.closed, (await operator.get(MIRA)).http]).toEqual([4404, 404]);
});

test("closing refuses new work, and lets turns finish and reach their callers", async () => {
  const { script, release } = heldReply();
  const { server, operator, url } = await startServer({ script });
  const socket = await operator.socket("a");
  socket.send({ text: "hello" });
  const turn = await operator.events("POST", `${MIRA}/rooms/b/messages`, { text: "hello" });
  const plain = operator.say("c", "hello");
  await vi.waitFor(async () => expect((await operator.get("/api/status")).turns).toBe(3));

  const closed = server.close();
  expect([await operator.get("/api/health"), (await operator.say("d", "hello")).error.code]).toEqual([
    { http: 503, status: "draining" },
    "closed",
  ]);
  release();
  await Promise.all([closed, turn.ended]);
  expect(await socket.closed).toBe(1001);
  const outcomes = [socket.of("outcome")[0], turn.frames.at(-1), await plain].map(
    ({ outcome }) => outcome.text,
  );
  expect(outcomes).toEqual(Array(3).fill("First part. Second part."));
  await expect(fetch(`${url}/api/health`)).rejects.toThrow();
});

test("closing does not wait past its deadline", async () => {
  const { script, release } = heldReply();
  const { server, operator } = await startServer({ script });
  const turn = await operator.events("POST", `${MIRA}/rooms/main/messages`, { text: "hello" });
  await server.close({ drainMs: 20 });
  await turn.ended;
  expect(turn.of("outcome")).toEqual([]);
  release();
});

test("a busy port is a coded error", async () => {
  const { port } = await startServer();
  const error = { code: "conflict", message: `Port ${port} is already in use on 127.0.0.1.` };
  await expect(createServer({ store: memoryStore() }).listen({ port })).rejects.toMatchObject(error);
});

test("mounted in another app, it guards its own routes and no others", async () => {
  const server = createServer({ store: memoryStore(), characters: [saying("Mounted.")] });
  const app = new Hono()
    .route("/greenroom", server.app)
    .get("/greenroom/about", (context) => context.text("ours"));
  const http = serve({
    fetch: app.fetch,
    port: 0,
    hostname: "127.0.0.1",
    websocket: server.websocket,
    overrideGlobalObjects: false,
  });
  await once(http, "listening");
  onTestFinished(() => server.close().then(() => void http.close()));
  const root = `127.0.0.1:${http.address().port}/greenroom`;
  const headers = { authorization: `Bearer ${server.token}` };

  expect(await (await fetch(`http://${root}/about`)).text()).toBe("ours");
  expect(await (await fetch(`http://${root}/api/me`)).json()).toMatchObject({
    error: { code: "unauthorized" },
  });
  expect((await (await fetch(`http://${root}/api/openapi.json`, { headers })).json()).servers).toEqual([
    { url: "/greenroom" },
  ]);
  const sent = await fetch(`http://${root}${MIRA}/rooms/main/messages`, {
    method: "POST",
    headers,
    body: '{"text":"hi"}',
  });
  expect((await sent.json()).outcome.text).toBe("Mounted.");
  const [ready] = await once(new WebSocket(`ws://${root}${MIRA}/rooms/main/socket`, { headers }), "message");
  expect(JSON.parse(ready)).toEqual({ type: "ready", seq: 2, requests: [] });
});

test("the launcher reports each step of starting up", async () => {
  const { server, operator } = await startServer();
  const { promise, resolve } = Promise.withResolvers();
  const step = server.launcher.step("index", (report) => report({ done: 1, total: 4 }) || promise);
  expect(await operator.get("/api/launcher/progress")).toMatchObject({
    status: "starting",
    steps: [{ name: "index", status: "running", progress: { done: 1, total: 4 } }],
  });
  resolve();
  await step;
  expect((await operator.get("/api/launcher/progress")).status).toBe("ready");
  await expect(
    server.launcher.step("voice", () => Promise.reject(new Error("No engine."))),
  ).rejects.toThrow();
  expect((await operator.get("/api/launcher/progress")).steps[1].error.message).toBe("No engine.");
});
