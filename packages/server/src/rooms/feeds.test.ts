import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { manualClock } from "@greenroom/agent/testing";
import { describe, expect, test, vi } from "vitest";
import { citing, heldReply, MIRA, runningOut, startServer, taughtIn } from "../../test/rig.ts";

const ROOM = `${MIRA}/rooms/main`;
const line = (text) => ({
  room: { id: "main", kind: "direct" },
  from: { id: "operator", name: "Operator" },
  text,
});
const textsOf = (feed) => feed.of("message").map(({ message }) => message.text);
const connections = (operator, count) =>
  vi.waitFor(async () => expect((await operator.get("/api/status")).connections).toBe(count), 10_000);

describe("a turn as server-sent events", () => {
  test("streams before the reply is whole, and ends with the outcome", async () => {
    const { script, release } = heldReply();
    const { operator } = await startServer({ script });
    const turn = await operator.events("POST", `${ROOM}/messages`, { id: "m1", text: "hello" });
    await turn.next("text");
    expect(turn.of("outcome")).toEqual([]);
    release();
    await turn.ended;
    expect(turn.frames[0]).toEqual({ type: "accepted", messageId: "m1" });
    expect([turn.text(), turn.frames.at(-1).outcome.text]).toEqual(Array(2).fill("First part. Second part."));
  });

  test("a refused message is an HTTP error and not a stream", async () => {
    const { operator } = await startServer();
    await operator.say("main", "hello");
    const body = { text: "hello", room: { kind: "group" } };
    const { http, error } = await operator.post(`${ROOM}/messages`, body, { accept: "text/event-stream" });
    expect([http, error.code]).toEqual([409, "room_mismatch"]);
  });

  test("a client that vanishes loses no reply, and sending again repeats nothing", async () => {
    const { script, release } = heldReply();
    const { operator, model } = await startServer({ script });
    const turn = await operator.events("POST", `${ROOM}/messages`, { id: "m1", text: "hello" });
    await turn.next("text");
    await turn.leave();
    const again = await operator.events("POST", `${ROOM}/messages`, { id: "m1", text: "hello" });
    release();
    await again.ended;
    expect([again.text(), model.requests.length]).toEqual(["First part. Second part.", 1]);
    expect(await operator.texts("main")).toEqual(["hello", "First part. Second part."]);
  });
});

describe("a socket", () => {
  test("hears commands in order, and answers each by its ref", async () => {
    const socket = await (await startServer()).operator.socket("main");
    for (const ref of ["a", "b", "c"]) socket.send({ type: "message", ref, text: ref, respond: "never" });
    socket.send({ ref: "d", text: "hello" });
    await socket.next("turn.ended");
    expect(await socket.next("outcome", 4)).toMatchObject({ ref: "d", outcome: { text: "You said hello" } });
    expect([textsOf(socket), socket.text()]).toEqual([
      ["a", "b", "c", "hello", "You said hello"],
      "You said hello",
    ]);
  });

  test("outlives bad commands", async () => {
    const socket = await (await startServer()).operator.socket("main");
    for (const data of ["{", "null", Buffer.from("{}"), '{"type":"dance","ref":"r"}'])
      socket.socket.send(data);
    socket.send({ type: "ping", ref: "p" });
    expect(await socket.next("pong")).toEqual({ type: "pong", ref: "p" });
    expect(socket.of("error").map(({ error, ref }) => [error.code, ref])).toEqual([
      ...Array(3).fill(["invalid_input", undefined]),
      ["invalid_input", "r"],
    ]);
  });

  test("interrupts, regenerates and approves", async () => {
    const held = heldReply();
    const talking = await (await startServer({ script: held.script })).operator.socket("main");
    talking.send({ text: "hello" });
    await talking.next("text");
    talking.send({ type: "interrupt" });
    expect((await talking.next("outcome")).outcome.status).toBe("interrupted");
    held.release();
    talking.send({ type: "regenerate" });
    await talking.next("history.changed");

    const { operator, refunds } = await startServer();
    const socket = await operator.socket("main");
    socket.send({ text: "refund" });
    const { request } = await socket.next("request.opened");
    expect((await operator.socket("main")).frames[0].requests).toEqual([request]);
    for (const _twice of [1, 2]) socket.send({ type: "answer", requestId: request.id, approve: true });
    await Promise.all([socket.next("outcome", 2), socket.next("error")]);
    expect([refunds.length, socket.of("tool.ended").length]).toEqual([1, 1]);
  });

  test("tells why a line was dropped", async () => {
    const { operator } = await startServer();
    const socket = await operator.socket("lobby");
    await operator.say("lobby", "lol", { id: "m1", room: { kind: "group" } });
    expect(await socket.next("message.dropped")).toMatchObject({
      messageId: "m1",
      reasons: ["attention_filtered"],
    });
  });

  test("is cut off once it stops answering pings", async () => {
    const clock = manualClock();
    const { operator } = await startServer({ clock });
    const [silent, alive] = [await operator.socket("main"), await operator.socket("main")];
    silent.socket.pause();
    await Promise.all([once(alive.socket, "ping"), clock.advance(25_000)]);
    alive.send({ type: "ping" });
    await alive.next("pong");
    await clock.advance(25_000);
    await connections(operator, 1);
  });
});

describe("reconnecting", () => {
  test("replays what was missed, then the turn under way from its start", async () => {
    const { script, release } = heldReply();
    const { operator, mira } = await startServer({ script });
    await mira.record(line("seen"));
    const first = await operator.socket("main");
    const [{ seq }] = first.frames;
    first.socket.close();
    const missed = Array.from({ length: 45 }, (_, count) => `missed ${count}`);
    for (const text of missed) await mira.record(line(text));
    const turn = await operator.events("POST", `${ROOM}/messages`, { text: "hello" });
    await turn.next("text");

    const socket = await operator.socket("main", `?after=${seq}`);
    const feed = await operator.events("GET", `${ROOM}/events?after=0`, undefined, {
      "last-event-id": String(seq),
    });
    await feed.next("ready");
    release();
    for (const reader of [socket, feed]) {
      await reader.next("turn.ended");
      expect(textsOf(reader)).toEqual([...missed, "hello", "First part. Second part."]);
      expect(reader.text()).toBe("First part. Second part.");
    }
    expect(feed.of("message").at(-1).eventId).toBe("48");
    await feed.leave();
    socket.socket.terminate();
    await connections(operator, 0);
  });

  test("tells of an erasure that the reader may have missed, and of no earlier one", async () => {
    const { operator, mira } = await startServer();
    for (const text of ["one", "two"]) await mira.record({ ...line(text), id: text });
    await mira.history.remove({ room: "main", id: "one" });
    await mira.record(line("three"));
    const typesAfter = async (seq) =>
      (await operator.socket("main", `?after=${seq}`)).frames.map(({ type }) => type);
    expect([await typesAfter(2), await typesAfter(3)]).toEqual([
      ["history.changed", "message", "ready"],
      ["ready"],
    ]);
  });

  test("never gives a turn's text after its reply", async () => {
    const { script, release } = heldReply();
    const { operator, mira } = await startServer({ script });
    const turn = await operator.events("POST", `${ROOM}/messages`, { text: "hello" });
    await turn.next("text");
    const { list } = mira.history;
    vi.spyOn(mira.history, "list").mockImplementationOnce(async (query) => {
      release();
      await turn.ended;
      return list(query);
    });
    const socket = await operator.socket("main", "?after=0");
    await socket.next("turn.ended");
    const types = socket.frames.map(({ type }) => type);
    expect(textsOf(socket)).toEqual(["hello", "First part. Second part."]);
    expect(types.lastIndexOf("text")).toBeLessThan(types.lastIndexOf("message"));
  });

  test("does not replay a reply whose commit has yet to return", async () => {
    const { script, release } = heldReply();
    const { operator, store } = await startServer({ script });
    const turn = await operator.events("POST", `${ROOM}/messages`, { text: "hello" });
    await turn.next("text");
    const commit = store.commit.bind(store);
    const written = Promise.withResolvers();
    vi.spyOn(store, "commit").mockImplementation(async (...args) => {
      const result = await commit(...args);
      written.resolve();
      return sleep(200, result);
    });
    release();
    await written.promise;
    const socket = await operator.socket("main", "?after=0");
    await socket.next("turn.ended");
    const types = socket.frames.map(({ type }) => type);
    expect(types.lastIndexOf("text")).toBeLessThan(types.lastIndexOf("message"));
  });

  test("a replay that fails is logged, and frees its connection", async () => {
    const { operator, mira, errors } = await startServer();
    vi.spyOn(mira.history, "list").mockRejectedValue(new Error("disk"));
    const response = await operator.send("GET", `${ROOM}/events?after=0`);
    await response.text().catch(() => {});
    await connections(operator, 0);
    expect(errors).toMatchObject([{ message: "disk" }]);
  });

  test("gives each message once while more keep arriving", async () => {
    const { operator, mira } = await startServer();
    const all = Array.from({ length: 400 }, (_, count) => String(count));
    for (const text of all.slice(0, 200)) await mira.record(line(text));
    const connecting = operator.socket("main", "?after=0");
    for (const text of all.slice(200))
      await Promise.all([mira.record(line(text)), new Promise(setImmediate)]);
    const socket = await connecting;
    await socket.next("message", 400);
    expect(textsOf(socket)).toEqual(all);
  });

  test("readers who stop reading are cut off, and lose nothing", async () => {
    const { operator, mira, port, server } = await startServer({ limits: { backlogBytes: 200_000 } });
    const [stalled, quick] = [await operator.socket("main"), await operator.socket("main")];
    stalled.socket.pause();
    const plain = connect(port, "127.0.0.1").on("error", () => {});
    plain.write(
      `GET ${ROOM}/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${server.token}\r\n\r\n`,
    );
    await connections(operator, 3);

    let sent = 0;
    while (sent < 2_000 && (await operator.get("/api/status")).connections > 1)
      await mira.record(line(`${++sent} ${"界".repeat(20_000)}`));
    await connections(operator, 1);
    await quick.next("message", sent);
    stalled.socket.resume();
    expect(await stalled.closed).toBe(1013);
    await once(plain.resume(), "close");

    const again = await operator.socket("main", `?after=${stalled.of("message").at(-1).message.seq}`);
    const numbers = [...textsOf(stalled), ...textsOf(again)].map((text) => Number.parseInt(text, 10));
    expect(numbers).toEqual(Array.from({ length: sent }, (_, count) => count + 1));
  });
});

test("every way to get a reply can ask for cues or speech", async () => {
  const { client, model } = await startServer({ tool: { approvers: "requester" } });
  const ann = await client("Ann");
  const room = `${MIRA}/rooms/main`;
  const socket = await ann.socket("main");
  let count = 0;
  async function command(given) {
    socket.send(given);
    return socket.next("outcome", ++count);
  }
  const requestId = async () => (await ann.say("main", "refund")).outcome.request.id;
  const ways = [
    (output) => ann.say("main", "hi", output),
    (output) => ann.post(`${room}/regenerate`, output),
    async (output) => ann.post(`${room}/requests/${await requestId()}`, { approve: false, ...output }),
    (output) => command({ text: "hi", ...output }),
    (output) => command({ type: "regenerate", ...output }),
    async (output) => command({ type: "answer", requestId: await requestId(), approve: true, ...output }),
  ];
  for (const way of ways) {
    const taught = [];
    for (const output of [{ cues: true }, { spoken: true }, {}]) {
      await way(output);
      taught.push(taughtIn(model.requests.at(-1)));
    }
    expect(taught).toEqual([["emotion"], ["heard, not read", "emotion"], []]);
  }
});

test("a reader who joins late gets the passages of the marks so far, and an interrupted line keeps them", async () => {
  const written = Promise.withResolvers();
  async function* chunks() {
    yield* ["Unworn [faq-7], ", "in 30 days [k1abcd], ", "or "];
    written.resolve();
    await new Promise(() => {});
  }
  const { operator } = await startServer(citing(chunks));
  const replying = operator.say("main", "Boots?");
  await written.promise;
  const { citations } = await (await operator.socket("main")).next("text");
  await operator.post(`${MIRA}/rooms/main/interrupt`);
  await replying;
  const { messages } = await operator.get(`${MIRA}/rooms/main/messages`);
  expect(citations.map(({ id }) => id)).toEqual(["faq-7", "k1abcd"]);
  expect(messages[1]).toMatchObject({ interrupted: true, citations: expect.arrayContaining(citations) });
});

test("the outcome and the history say that a limit cut a reply short", async () => {
  const { operator } = await startServer({ character: { model: runningOut } });
  const { outcome } = await operator.say("main", "Total?");
  const { messages } = await operator.get(`${MIRA}/rooms/main/messages`);
  expect([outcome.truncated, messages[1].truncated]).toEqual([true, true]);
});
