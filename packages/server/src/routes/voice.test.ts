import { once } from "node:events";
import { GreenroomError } from "@greenroom/core";
import { energyDetector } from "@greenroom/media";
import { expect, test, vi } from "vitest";
import { WebSocket } from "ws";
import { MIRA, startServer } from "../../test/rig.ts";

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
  const next = (type) =>
    vi.waitUntil(() => frames.find((frame) => frame.type === type), { timeout: 10_000, interval: 5 });
  await next("ready");
  function speak() {
    socket.send(new Int16Array(8_000));
    socket.send(tone(500));
    socket.send('{"type":"finish"}');
  }
  return { socket, closed, next, speak };
}

test("a client is heard as itself in its own room, and can cut the reply short", async () => {
  const { url, client, mira } = await start();
  const ann = await client("Ann");
  const feed = await ann.socket("main");
  const { speak, next } = await dial(url, ann);
  speak();
  expect([(await next("transcript")).text, (await next("caption")).text]).toEqual([
    "good morning to you",
    "You said good morning to you",
  ]);
  await Promise.all([next("audio"), next("turn.ended")]);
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
