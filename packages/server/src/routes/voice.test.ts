import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { createCharacter } from "@greenroom/agent";
import { encodeWav, GreenroomError } from "@greenroom/core";
import { energyDetector } from "@greenroom/media";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { MIRA, startServer, taughtIn } from "../../test/rig.ts";

const tone = (ms) => Int16Array.from({ length: 16 * ms }, (_, at) => 9_000 * Math.sin(at / 5));

const start = (options) =>
  startServer({
    voice: () => ({
      async *speak(text) {
        yield { sampleRate: 16_000, samples: tone(200 * text.length) };
      },
    }),
    transcriber: { transcribe: async () => "good morning to you" },
    detector: energyDetector(),
    ...options,
  });

async function dial(url, { token }, { headers, room = "main" } = {}) {
  const socket = new WebSocket(`${url.replace("http", "ws")}${MIRA}/rooms/${room}/voice`, {
    headers: { authorization: `Bearer ${token}`, ...headers },
  });
  const frames = [];
  socket.on("message", (data, isBinary) => frames.push(isBinary ? { type: "audio" } : JSON.parse(data)));
  const closed = new Promise((resolve) => socket.on("close", resolve));
  await once(socket, "open");
  const of = (type) => frames.filter((frame) => frame.type === type);
  const next = (type) => vi.waitUntil(() => of(type)[0], { timeout: 10_000, interval: 5 });
  await next("ready");
  function speak() {
    socket.send(new Int16Array(8_000));
    socket.send(tone(500));
    socket.send('{"type":"finish"}');
  }
  /** All that was said, once the character has fallen quiet. */
  async function captions() {
    await next("caption");
    await vi.waitUntil(() => of("state").at(-1).state === "idle");
    return of("caption").map(({ text }) => text);
  }
  return { socket, closed, next, speak, captions };
}

const quickVoice = () => ({
  async *speak() {
    yield { sampleRate: 16_000, samples: tone(40) };
  },
});

test("a client is heard as itself in its own room, and can cut the reply short", async () => {
  const { url, client, mira, model } = await start();
  const ann = await client("Ann");
  const feed = await ann.socket("main");
  const { speak, next } = await dial(url, ann);
  speak();
  expect([(await next("transcript")).text, (await next("caption")).text]).toEqual([
    "good morning to you",
    "You said good morning to you",
  ]);
  await Promise.all([next("audio"), next("turn.ended")]);
  expect(taughtIn(model.requests[0])).toContain("heard, not read");
  speak();
  await Promise.all([next("clear"), feed.next("history.changed")]);
  const [room] = await mira.rooms.list();
  expect([room.id, room.person]).toEqual([`web:${encodeURIComponent(ann.id)}/main`, ann.id]);
});

test("in a shared room, cutting a reply short does not change what the others read", async () => {
  const { url, client } = await start({ transcriber: { transcribe: async () => "Mira, hello" } });
  const ann = await client("Ann", { rooms: ["lobby"] });
  const { speak, next, socket, closed } = await dial(url, ann, { room: "lobby" });
  speak();
  await Promise.all([next("audio"), next("turn.ended")]);
  socket.send('{"type":"interrupt"}');
  await next("clear");
  socket.close();
  await closed;
  expect(await ann.texts("lobby")).toEqual(["Mira, hello", "You said Mira, hello"]);
});

test.each([
  ["its own room", undefined],
  ["a shared room", { rooms: ["main"] }],
])("in %s, the reply that follows an approval is spoken once", async (_, grant) => {
  const { url, client, refunds } = await start({
    voice: quickVoice,
    transcriber: { transcribe: async () => "Mira, refund" },
    tool: { approvers: "requester" },
  });
  const ann = await client("Ann", grant);
  const { speak, next, captions } = await dial(url, ann);
  speak();
  const { request } = (await next("turn.ended")).outcome;
  expect(request.mayAnswer).toBe(true);
  const { outcome } = await ann.post(`${MIRA}/rooms/main/requests/${request.id}`, { approve: true });
  expect([await captions(), refunds.length]).toEqual([[outcome.text], 1]);
});

test("the reply to something spoken is said once", async () => {
  const { url, operator } = await start({ voice: quickVoice });
  const { speak, captions } = await dial(url, operator);
  speak();
  expect(await captions()).toEqual(["You said good morning to you"]);
});

test("the reply to something typed is spoken, and stays whole if the call ends meanwhile", async () => {
  const { url, operator, mira } = await start();
  const keepHeard = vi.spyOn(mira, "keepHeard");
  const { next, socket } = await dial(url, operator);
  await operator.say("main", "hello");
  await next("audio");
  socket.send('{"type":"interrupt"}');
  await next("clear");
  expect([keepHeard.mock.calls, await operator.texts("main")]).toEqual([[], ["hello", "You said hello"]]);
});

test.each(["a client", "the operator"])("in a group, %s is not told replies to other people", async (who) => {
  const { url, client, operator } = await start({ voice: quickVoice });
  const [ann, bo] = [await client("Ann", { rooms: ["main"] }), await client("Bo", { rooms: ["main"] })];
  const caller = who === "a client" ? ann : operator;
  await bo.say("main", "Mira, hello");
  const { captions } = await dial(url, caller);
  await bo.say("main", "Mira, one");
  await caller.say("main", "Mira, two");
  expect((await captions()).join("")).toBe("You said Mira, two");
});

test("a call follows its character's replacement, and ends when it is removed", async () => {
  const { url, operator, server, store, model, mira } = await start({ voice: quickVoice });
  await operator.say("main", "hello");
  const { captions, closed } = await dial(url, operator);
  const next = createCharacter({ persona: mira.persona, model, store, learning: false });
  onTestFinished(() => next.close());
  await server.characters.set(next).close();
  const [heard, text] = await Promise.all([
    captions(),
    new Promise((said) => {
      next.on("reply.committed", ({ text }) => said(text));
      next.notify({ room: "main", text: "The bell rang." }, { respond: "always" });
    }),
  ]);
  expect(heard.join("")).toBe(text);
  server.characters.delete("Mira");
  expect(await closed).toBe(4404);
});

test("a call that cannot start does not keep its connection", async () => {
  const { url, operator } = await start({ voice: () => ({}) });
  const socket = new WebSocket(`${url.replace("http", "ws")}${MIRA}/rooms/main/voice`, {
    headers: { authorization: `Bearer ${operator.token}` },
  });
  expect([(await once(socket, "close"))[0], (await operator.get("/api/status")).connections]).toEqual([
    1011, 0,
  ]);
});

test("audio that comes faster than it is listened to waits outside the server", async () => {
  let looks = 0;
  const detector = { open: async () => () => sleep(1, 0).finally(() => looks++) };
  const { url, operator, server } = await start({ detector });
  const { socket } = await dial(url, operator);
  let taken = 0;
  for (const served of server.websocket.server.clients) served.on("message", () => taken++);
  for (let sent = 0; sent < 5_000; sent++) socket.send(new Int16Array(512));
  await vi.waitUntil(() => looks > 100, 10_000);
  expect(taken - looks).toBeLessThan(500);
  socket.terminate();
});

test("the socket has the chat socket's guards", async () => {
  const { url, client, server } = await start({ limits: { bodyBytes: 1_000, connections: 1 } });
  const ann = await client("Ann");
  await expect(dial(url, { token: "wrong" })).rejects.toThrow("401");
  await expect(dial(url, ann, { headers: { origin: "https://elsewhere.example" } })).rejects.toThrow("403");
  const first = await dial(url, ann);
  await expect(dial(url, ann)).rejects.toThrow("429");
  first.socket.send("{");
  expect((await first.next("error")).error.code).toBe("invalid_input");
  first.socket.send(new Uint8Array(1_002));
  expect(await first.closed).toBe(1009);
  const bo = await client("Bo");
  const second = await dial(url, bo);
  await server.close({ drainMs: 0 });
  expect(await second.closed).toBe(1001);
});

test("a revoked client's call ends", async () => {
  const { url, client, operator } = await start();
  const ann = await client("Ann");
  const { closed } = await dial(url, ann);
  await operator.delete(`/api/clients/${ann.id}`);
  expect(await closed).toBe(4401);
});

test("an utterance counts as a message", async () => {
  const { url, client } = await start({ limits: { messagesPerMinute: 1 } });
  const ann = await client("Ann");
  await ann.say("main", "hello");
  const { speak, next } = await dial(url, ann);
  speak();
  expect((await next("error")).error.code).toBe("rate_limited");
});

test("speaking, transcribing and talking count against a stranger's limits", async () => {
  const transcribe = vi.fn(async () => "hello");
  const limited = async (stranger) => {
    const rig = await start({ transcriber: { transcribe }, character: { spending: { stranger } } });
    rig.mira.on("spending.refused", () => {});
    return { ...rig, bo: await rig.client("Bo") };
  };
  const { url, bo } = await limited({ charactersPerDay: 100 });
  const read = async () => (await bo.send("POST", `${MIRA}/speech`, { text: "Ten signs.".repeat(9) })).status;
  expect([await read(), await read()]).toEqual([200, 429]);
  const wav = encodeWav({ sampleRate: 16_000, samples: tone(500) });
  expect((await bo.post(`${MIRA}/transcriptions`, wav)).http).toBe(429);
  const call = await dial(url, bo);
  call.speak();
  expect((await call.next("error")).error.code).toBe("rate_limited");
  expect(transcribe).not.toHaveBeenCalled();

  const silenced = await limited({ answersPerDay: 0 });
  const talk = await dial(silenced.url, silenced.bo);
  talk.speak();
  expect((await talk.next("turn.ended")).outcome.error.code).toBe("rate_limited");
});

test("a client is not told what an engine said when it failed", async () => {
  const transcribe = () =>
    Promise.reject(new GreenroomError("engine_failed", { message: "PRIVATE", hint: "PRIVATE" }));
  const { url, client } = await start({ transcriber: { transcribe } });
  const { speak, next } = await dial(url, await client("Ann"));
  speak();
  expect(JSON.stringify(await next("error"))).toMatch(/^(?!.*PRIVATE).*engine_failed/);
});

test("a text is read aloud as WAV, by a server that has a voice", async () => {
  const response = await (await start()).operator.send("POST", `${MIRA}/speech`, { text: "**Hi**" });
  expect([response.headers.get("content-type"), (await response.bytes()).length]).toEqual([
    "audio/wav",
    44 + 2 * 16 * 400,
  ]);
  const { operator } = await startServer();
  expect(await operator.get("/api/voice")).toMatchObject({ speaks: false, listens: false });
  expect((await operator.post(`${MIRA}/speech`, { text: "Hi" })).http).toBe(404);
});

test("speech over HTTP and in a call is in the usage report once, which only the operator may read", async () => {
  const { url, operator, client } = await start({ voice: quickVoice });
  const ann = await client("Ann");
  await ann.send("POST", `${MIRA}/speech`, { text: "Ten signs." });
  await ann.post(`${MIRA}/transcriptions`, encodeWav({ sampleRate: 16_000, samples: tone(500) }));
  const report = (query) => operator.get(`${MIRA}/usage?${query}`);
  expect(
    (await report("by=kind,person")).groups.toSorted((a, b) => a.kind.localeCompare(b.kind)),
  ).toMatchObject([
    { kind: "speech", person: ann.id, calls: 1, characters: 10 },
    { kind: "transcription", person: ann.id, calls: 1, seconds: 0.5 },
  ]);

  const { speak, captions } = await dial(url, ann);
  speak();
  const spoken = (await captions()).join("");
  const { total, groups } = await report(`by=kind&person=${ann.id}`);
  expect(Object.fromEntries(groups.map(({ kind, calls }) => [kind, calls]))).toEqual({
    chat: 1,
    speech: 2,
    transcription: 2,
  });
  expect(total.characters).toBe(10 + spoken.length);

  expect(await report("to=2000-01-01")).toMatchObject({ total: { calls: 0 }, groups: [] });
  const refused = [report("by=colour"), report("from=yesterday"), ann.get(`${MIRA}/usage`)];
  expect((await Promise.all(refused)).map(({ http }) => http)).toEqual([400, 400, 403]);
});
