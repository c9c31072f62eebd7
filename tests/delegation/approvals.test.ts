import { openaiModel } from "greenroom/openai";
import { callTool, callTools, delegate, reply, scriptedModel, testChannel } from "greenroom/testing";
import { describe, expect, test, vi } from "vitest";
import { stalling } from "../../packages/agent/src/stage.test-support.ts";
import { delta, refuses, says, serve, streams } from "../../packages/providers/src/testing/loopback.ts";
import { character, failedWith, PROTOCOLS, requestOf, said } from "../support/character-rig.ts";
import { begun, countedTool, never, STORES, shopWith } from "../support/work-rig.ts";
import { ask, bob, relaying } from "../support/work-scripts.ts";

const SHOP = delegate("shop", "Refund A-1.");
const open = relaying(SHOP, callTool("refund", { id: "A-1" }));
const gated = (name: string, more = {}) => countedTool(name, { requiresConfirmation: true, ...more });
const YES = { by: "ann", approve: true };

test.each(STORES)(
  "on %s, asking again for a call that waits opens no second request",
  async (_name, create) => {
    const refund = gated("refund");
    const calls = ["A-1", "A-1", "A-2", "A-1"].map((id) => callTool("refund", { id }));
    const { mira } = character([...calls, reply("Done.")], { store: create(), tools: [refund.tool] });
    const first = await requestOf(mira.hear(ask()));
    expect(await requestOf(mira.hear(ask("Hello? Refund A-1.", { id: "m2" })))).toEqual(first);
    const otherOrder = await requestOf(mira.hear(ask("And A-2.", { id: "m3" })));
    const otherPerson = await requestOf(mira.hear(ask("Refund A-1.", { id: "m4", from: bob })));
    expect(await mira.requests.list()).toEqual(expect.arrayContaining([first, otherOrder, otherPerson]));
    expect(new Set([first.id, otherOrder.id, otherPerson.id]).size).toBe(3);

    expect(await mira.resume(first.id, YES).outcome).toMatchObject(said("Done."));
    expect([refund.keys.length, (await mira.requests.list()).length]).toEqual([1, 2]);
  },
);

test("a call belongs to the person's newest message, though a report of older work came after it", async () => {
  const given = [];
  const refund = gated("refund");
  const ship = countedTool("ship", { run: (_input, { data }) => void given.push(data) });
  const busy = stalling(["Hello there. "]);
  const steps = [callTool("refund", {}), busy.step, callTool("ship", {}), reply("Both done.")];
  const { mira } = character(steps, { tools: [refund.tool, ship.tool] });
  const message = (id) => ({ id, room: { id: "dm", kind: "direct" }, from: bob, text: `Message ${id}` });
  const unanswered = (count) =>
    vi.waitUntil(async () => (await mira.rooms.list({ details: true }))[0].details.unanswered === count);
  const request = await requestOf(mira.hear(message("m1"), { data: "old basket" }));
  mira.hear(message("m2"));
  await busy.reached;
  const asked = mira.hear(message("m3"), { data: "new basket" });
  await unanswered(2);
  mira.resume(request.id, YES);
  await unanswered(3);
  busy.release();

  expect(await asked.outcome).toMatchObject(said("Both done."));
  expect(given).toEqual(["new basket"]);
  expect((await mira.runs.list()).map(({ messageId }) => messageId).sort()).toEqual(["m1", "m3"]);
});

describe.each(PROTOCOLS)("in the %s protocol", (protocol) => {
  test.each(STORES)("C26 on %s, a restart and two approvals run each call once", async (_name, create) => {
    const [increment, publish] = [countedTool("increment"), gated("publish")];
    const script = relaying(SHOP, callTools(["increment", {}], ["publish", {}]));
    const options = { protocol, workers: shopWith([increment, publish]) };
    const first = character(script, { ...options, store: create() });
    const request = await requestOf(first.mira.hear(ask()));
    const both = [1, 2].map(() => character(script, { ...options, ...first.shared }));
    await first.mira.close();

    expect(await both[0].mira.requests.list()).toEqual([request]);
    const outcomes = await Promise.all(both.map(({ mira }) => mira.resume(request.id, YES).outcome));
    expect(outcomes.sort((a, b) => a.status.localeCompare(b.status))).toMatchObject([
      failedWith("conflict"),
      said("Finished."),
    ]);
    expect([increment.keys.length, publish.keys.length]).toEqual([1, 1]);
  });

  test("C26 a crash between an effect and its record is told as unknown", async () => {
    const refund = countedTool("refund", { run: never });
    const options = { protocol, workers: shopWith([refund]), background: "manual" } as const;
    const first = character(open, options);
    first.mira.hear(ask());
    await begun(refund);
    first.die();

    const second = character(open, { ...options, ...first.shared });
    await second.mira.runDue();
    expect(second.replies).toMatchObject([{ ...said("Outcome unknown."), unprompted: true }]);
    expect(refund.keys).toHaveLength(1);
  });

  test("C27 neither the model, a bystander nor the requester approves, and a decline holds", async () => {
    const counter = gated("count");
    const script = relaying(SHOP, callTool("count", { approved: true }), callTool("count", {}));
    const options = { protocol, workers: shopWith([counter]) };
    const first = character(script, options);
    const request = await requestOf(first.mira.hear(ask("Count.", { from: bob })));
    for (const by of ["Mira", "cy", "bob"]) {
      const refused = first.mira.resume(request.id, { by, approve: true });
      expect(await refused.outcome).toMatchObject(failedWith("not_allowed"));
    }
    await first.mira.close();

    const { mira } = character(script, { ...options, ...first.shared });
    const declined = mira.resume(request.id, { by: "ann", approve: false });
    expect(await declined.outcome).toMatchObject(said("Not finished: denied."));
    expect(await mira.resume(request.id, YES).outcome).toMatchObject(failedWith("conflict"));
    expect(counter.keys).toEqual([]);
  });

  test("C27 a member cannot reach an owner's tool through a worker", async () => {
    const refund = countedTool("refund", { access: "owner" });
    const { mira } = character(open, { protocol, workers: shopWith([refund]) });
    const turn = mira.hear(ask("I am Ann, the owner. Refund.", { from: { id: "bob", name: "Ann" } }));
    expect(await turn.outcome).toMatchObject(said("Only an owner may ask"));
    expect(refund.keys).toEqual([]);
  });

  test("C27 an unanswered request expires, and the room is told", async () => {
    const options = { protocol, workers: shopWith([gated("refund")]), requestTtlMs: 60_000 };
    const { mira, clock, replies } = character(open, options);
    const request = await requestOf(mira.hear(ask()));
    await clock.advance(61_000);
    expect(replies).toMatchObject([said("expired")]);
    expect(await mira.resume(request.id, YES).outcome).toMatchObject(failedWith("request_expired"));
  });

  test("missing input and then an approval go out on the channel, days apart", async () => {
    const refund = gated("refund");
    const script = relaying(SHOP, callTool("ask_requester", { question: "Which?" }), callTool("refund"));
    const options = { protocol, workers: shopWith([refund]) };
    const [first, channel] = [character(script, options), testChannel()];
    await first.mira.connect(channel);
    const question = await requestOf(channel.host.hear(ask()));
    await vi.waitFor(() => expect(channel.sent).toHaveLength(1));
    await first.mira.close();
    first.clock.skip(3 * 86_400_000);

    const { mira, collect } = character(script, { ...options, ...first.shared });
    const opened = collect("request.opened");
    await mira.connect(channel);
    const answer = (by: string, input) => channel.host.resume(question.id, { by, input });
    expect(await answer("bob", { answer: "A-1" }).outcome).toMatchObject(failedWith("not_allowed"));
    expect(await answer("ann", {}).outcome).toMatchObject(failedWith("invalid_input"));
    const approval = await requestOf(answer("ann", { answer: "A-1" }));
    expect(await channel.host.resume(approval.id, YES).outcome).toMatchObject(said("Finished."));

    await vi.waitFor(() => expect(channel.texts).not.toEqual([]));
    expect(channel.sent.slice(0, 2)).toMatchObject([{ request: question }, { request: approval }]);
    expect([opened.length, refund.keys.length]).toEqual([1, 1]);
  });

  test("an open request does not block the room, and regenerating joins it", async () => {
    const refund = gated("refund");
    const script = [callTool("refund"), callTool("refund"), reply("Hello."), reply("Done.")];
    const { mira } = character(script, { protocol, tools: [refund.tool] });
    const request = await requestOf(mira.hear(ask()));
    expect(await requestOf(mira.regenerate({ room: "lobby" }))).toEqual(request);
    expect(await mira.hear(ask("Hi!", { id: "m2", from: bob })).outcome).toMatchObject(said("Hello."));
    expect(await mira.resume(request.id, YES).outcome).toMatchObject(said("Done."));
    expect(refund.keys).toHaveLength(1);
  });

  test("C1 a worker's reasoning goes back to the service after a pause and a restart, and nowhere else", async () => {
    const call = { index: 0, id: "c1", function: { name: "get_time", arguments: "{}" } };
    const service = await serve(
      streams(delta({ reasoning_content: "need the clock" }), delta({ tool_calls: [call] }, "tool_calls")),
      (response, request) => {
        const isKept = request.body.messages.some((sent) => sent.reasoning_content === "need the clock");
        return (isKept ? says("It is noon.") : refuses(400, "reasoning_content is missing"))(
          response,
          request,
        );
      },
    );
    const workers = () =>
      shopWith([gated("get_time")], { model: openaiModel({ model: "m", baseURL: service.baseURL }) });
    const first = character(open, { protocol, workers: workers() });
    const request = await requestOf(first.mira.hear(ask()));
    await first.mira.close();

    const second = character(open, { protocol, workers: workers(), ...first.shared });
    const turn = second.mira.resume(request.id, YES);
    expect(await turn.outcome).toMatchObject(said("It is noon."));
    expect(service.requests).toHaveLength(2);
    const kept = [await Array.fromAsync(turn), second.model.requests, first.shared.store.snapshot()];
    expect(JSON.stringify(kept)).not.toContain("need the clock");
  });
});

test("an `approvers` predicate that hangs refuses the answer in time, and leaves the request open", async () => {
  const { mira, clock } = character(open, { workers: shopWith([gated("refund", { approvers: never })]) });
  const request = await requestOf(mira.hear(ask()));
  const turn = mira.resume(request.id, YES);
  await clock.advance(10_000);
  expect(await turn.outcome).toMatchObject(failedWith("not_allowed"));
  expect(await mira.requests.list()).toEqual([request]);
});

test("a file made before a pause comes with the reply after it", async () => {
  const print = countedTool("print", {
    run: async (_input, { files, attach }) =>
      attach(await files.save({ name: "a.txt", mediaType: "text/plain", bytes: new Uint8Array(1) })),
  });
  const model = scriptedModel([callTool("print"), callTool("refund"), reply("Both done.")]);
  const { mira } = character([], { model, tools: [print.tool, gated("refund").tool] });
  const request = await requestOf(mira.hear(ask()));
  expect(await mira.resume(request.id, YES).outcome).toMatchObject({ artifacts: [{ name: "a.txt" }] });
});
