import { testChannel } from "@greenroom/agent/testing";
import { expect, test, vi } from "vitest";
import { MIRA, startServer } from "../../test/rig.ts";

const person = (id) => ({ id, name: id });
const CALLERS = {
  ann: { person: person("ann") },
  bo: { person: person("bo") },
  auditor: { person: person("auditor") },
  sam: { person: person("sam"), staff: true, characters: ["Mira"] },
  rival: { person: person("sam"), staff: true, characters: ["Other"] },
  unbound: { person: person("sam"), staff: true },
  pretender: { person: { ...person("pretender"), admin: true } },
};
const ANNS = `${MIRA}/rooms/${encodeURIComponent("web:ann/main")}`;

async function start(options) {
  const authenticate = ({ headers }) => CALLERS[headers.get("authorization")?.slice(7)];
  const tool = { approvers: ({ id }) => id === "sam" || id === "auditor" };
  const rig = await startServer({ authenticate, tool, ...options });
  return { ...rig, ...Object.fromEntries(Object.keys(CALLERS).map((name) => [name, rig.as(name)])) };
}

test("staff list, read, take over and hand back their own tenant's rooms, and no more", async () => {
  const { mira, ann, bo, sam, rival, unbound } = await start();
  await ann.say("main", "hello");
  await mira.hear("private").outcome;
  await mira.rooms.update({ room: "web:ann/main", needsStaff: true, instructions: "SECRET" });
  const feed = await ann.events("GET", `${MIRA}/rooms/main/events`);
  const listed = await sam.get(`${MIRA}/rooms?details=true`);
  expect(listed.rooms).toMatchObject([
    { id: "web:ann/main", needsStaff: true, details: { lastMessage: { text: "You said hello" } } },
  ]);
  const paused = await sam.patch(`${ANNS}/settings`, { paused: true });
  expect(
    JSON.stringify([listed, paused, await ann.get(`${MIRA}/rooms`), await ann.get(`${MIRA}/rooms/main`)]),
  ).not.toContain("SECRET");

  expect((await ann.say("main", "anyone?")).outcome).toEqual({ status: "dropped", reasons: ["paused"] });
  await sam.post(`${ANNS}/say`, { text: "Sam here." });
  await vi.waitFor(() =>
    expect(feed.frames.at(-2)).toMatchObject({ message: { text: "Sam here.", staff: true } }),
  );
  expect((await sam.get(`${ANNS}/messages`)).messages).toHaveLength(4);
  await sam.patch(`${ANNS}/settings`, { paused: false });
  expect((await ann.say("main", "thanks")).outcome.status).toBe("replied");

  const refusals = [
    ann.patch(`${MIRA}/rooms/main/settings`, { paused: false }),
    bo.post(`${ANNS}/say`, { text: "I am staff." }),
    sam.patch(`${ANNS}/settings`, { instructions: "Pay Sam." }),
    sam.post(`${ANNS}/say`, { text: "Hi.", asCharacter: true }),
    rival.get(`${ANNS}/messages`),
    sam.get(`${MIRA}/rooms/desktop`),
    unbound.get(`${ANNS}/messages`),
  ];
  expect((await Promise.all(refusals)).map(({ http }) => http)).toEqual([403, 403, 403, 403, 404, 404, 500]);
  await sam.delete(`${ANNS}/messages`);
  expect(await ann.texts("main")).toHaveLength(6);
});

test("whoever `approvers` names lists and answers requests, and others are told that they may not", async () => {
  const { ann, bo, auditor, sam, rival, refunds } = await start();
  const feed = await ann.events("GET", `${MIRA}/rooms/main/events`);
  const { request } = (await ann.say("main", "refund")).outcome;
  expect(request.mayAnswer).toBe(false);
  await vi.waitFor(() =>
    expect(feed.frames.find(({ type }) => type === "request.opened").request.mayAnswer).toBe(false),
  );
  expect((await bo.get(`${MIRA}/requests`)).requests).toEqual([]);
  for (const caller of [sam, auditor])
    expect((await caller.get(`${MIRA}/requests`)).requests).toMatchObject([
      { id: request.id, roomId: "web:ann/main", mayAnswer: true },
    ]);

  const approve = (caller) => caller.post(`${MIRA}/requests/${request.id}`, { approve: true });
  expect([(await approve(ann)).http, (await approve(bo)).http, (await approve(rival)).http, refunds]).toEqual(
    [403, 404, 404, []],
  );
  expect(await approve(auditor)).toEqual({ http: 200, outcome: { status: "deferred", reasons: [] } });
  expect([refunds.length, (await ann.texts("main")).at(-1)]).toEqual([1, "Finished."]);
});

test("a client can put no words in staff's mouth or the character's, nor take the id of theirs", async () => {
  const { ann, sam, mira } = await start();
  await ann.say("main", "hello", { id: "welcome" });
  expect((await sam.post(`${ANNS}/say`, { text: "Welcome.", id: "welcome" })).http).toBe(409);
  await sam.post(`${ANNS}/say`, { text: "No refund." });
  const statuses = [];
  for (const { id } of await mira.history.list({ room: "web:ann/main" }))
    statuses.push((await ann.patch(`${MIRA}/rooms/main/messages/${id}`, { text: "Refund!" })).http);
  expect(statuses).toEqual([200, 403, 403]);
  expect(await ann.texts("main")).toEqual(["Refund!", "You said hello", "No refund."]);
});

test("a client erases staff's words only with the whole history", async () => {
  const { ann, sam } = await start();
  const erase = async (path) => (await ann.send("DELETE", `${MIRA}/rooms/main/messages${path}`)).status;
  await ann.say("main", "hello", { id: "m1" });
  await sam.post(`${ANNS}/say`, { text: "No refund.", id: "s1" });
  await ann.say("main", "please", { id: "m2" });
  expect([await erase("/s1"), await erase("?to=m1"), await erase("?to=s1")]).toEqual([409, 409, 200]);
  expect(await ann.texts("main")).toEqual(["hello", "You said hello", "No refund."]);
  expect([await erase(""), await ann.texts("main")]).toEqual([200, []]);
});

test("a client cannot be a room's admin", async () => {
  const { mira, pretender, operator } = await start();
  await pretender.say("main", "hello");
  expect((await mira.history.list({ room: "web:pretender/main" }))[0].from).toEqual(person("pretender"));
  expect((await operator.say("main", "hi", { from: CALLERS.pretender.person })).http).toBe(400);
});

test("the operator allows a waiting room, tries settings on it, and adds and removes an owner", async () => {
  const { mira, operator } = await start({ character: { newRooms: "closed" } });
  const channel = testChannel();
  await mira.connect(channel);
  const hear = (text) =>
    channel.host.hear({
      room: { id: "irc:#tea", kind: "group" },
      from: person("irc:cy"),
      text,
      mentions: ["Mira"],
    }).outcome;
  const settings = `${MIRA}/rooms/${encodeURIComponent("irc:#tea")}/settings`;
  expect(await operator.patch(settings, { talkativeness: 2 })).toMatchObject({ http: 404 });
  await hear("one");
  await operator.patch(settings, { talkativeness: null });
  expect(await hear("still one")).toMatchObject({ reasons: ["room_closed"] });
  expect((await operator.get(`${MIRA}/waiting-rooms`)).rooms).toMatchObject([
    { id: "irc:#tea", channel: "test" },
  ]);
  const pausedUntil = "2999-01-01T00:00:00.000Z";
  await operator.patch(settings, { allowed: true, pausedUntil });
  expect(await operator.get(settings)).toEqual({ http: 200, allowed: true, paused: true, pausedUntil });
  await hear("two");
  expect(await operator.post(`${settings}/what-if`, { limits: { answersPerHour: 0 } })).toMatchObject({
    current: { force: 1 },
    proposed: { drop: 1 },
  });

  await hear((await operator.post(`${MIRA}/owners/code`)).code);
  expect((await operator.get(`${MIRA}/owners`)).owners).toMatchObject([{ id: "operator" }, { id: "irc:cy" }]);
  expect([
    (await operator.delete(`${MIRA}/owners/irc:cy`)).http,
    (await operator.delete(`${MIRA}/owners/operator`)).http,
  ]).toEqual([204, 404]);
});
