import { fail, reply, scriptedModel, testChannel } from "@greenroom/agent/testing";
import { defineJob } from "@greenroom/core";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { MIRA, promptOf, startServer } from "../../test/rig.ts";
import { allRoutes } from "./index.ts";

const ROOM = `${MIRA}/rooms/main`;

/** Also checks each answer against the schema that the OpenAPI document gives for it. */
async function start(options) {
  const rig = await startServer(options);
  const checked = (method) => async (path, body) => {
    const { http, ...answer } = await rig.operator[method](path, body);
    const route = allRoutes().find(
      (each) =>
        each.method === method.toUpperCase() &&
        new RegExp(`^${each.path.replace(/\{\w+\}/g, "[^/?]+")}(\\?|$)`).test(path),
    );
    expect([http, route.response?.safeParse(answer).error]).toEqual([route.response ? 200 : 204, undefined]);
    return answer;
  };
  return {
    ...rig,
    get: checked("get"),
    post: checked("post"),
    put: checked("put"),
    remove: checked("delete"),
  };
}

test("history is paged, searched, regenerated and erased", async () => {
  const { get, post, remove, operator, model } = await start();
  for (const id of ["one", "two", "three"]) await post(`${ROOM}/messages`, { id, text: id });
  const texts = async (query) => (await get(`${ROOM}/${query}`)).messages.map(({ text }) => text);
  expect(await texts("messages?limit=2&before=three")).toEqual(["two", "You said two"]);
  expect(await texts("search?query=three")).toContain("three");
  expect((await post(`${ROOM}/regenerate`)).outcome.text).toBe("You said three");
  expect([model.requests.length, (await operator.texts("main")).length]).toEqual([4, 6]);
  await remove(`${ROOM}/messages/two`);
  expect(await texts("messages?limit=2&after=2")).toEqual(["three", "You said three"]);
  expect(await remove(`${ROOM}/messages?to=one`)).toEqual({ erased: 3 });
  expect([await get(ROOM), (await get(`${MIRA}/rooms`)).rooms.length]).toEqual([
    { id: "main", kind: "direct", person: "operator" },
    1,
  ]);
});

test("the operator plays a group, and is told why each line was dropped or answered", async () => {
  const { get, post, model } = await start();
  const as = (name, text) => ({ from: { id: name, name }, room: { kind: "group" }, text });
  await post(`${ROOM}/messages`, as("Ann", "nice day"));
  expect(await post(`${ROOM}/explain`, as("Bo", "Ann, tea?"))).toEqual({
    disposition: "drop",
    reasons: ["addressed_to_other"],
  });
  expect(promptOf(await post(`${ROOM}/preview`, as("Bo", "Mira, coffee?")))).toContain("coffee?");
  expect(model.requests).toEqual([]);
  await post(`${ROOM}/messages`, as("Bo", "Mira, tea?"));
  const { verdicts } = await get(`${ROOM}/verdicts`);
  expect(verdicts.map(({ verdict, turn }) => [verdict.reasons, turn?.outcome.status])).toEqual([
    [["attention_filtered"], undefined],
    [["name_mention"], "replied"],
  ]);
  await post(`${ROOM}/notices`, { text: "The kettle boiled." });
  expect((await get(`${ROOM}/turns`)).turns.map(({ gate }) => gate.reasons)).toEqual([
    ["name_mention"],
    ["world_event"],
  ]);
  expect(await get(`${MIRA}/failures`)).toEqual({ failures: [] });
});

test("a notice is erased with the people whom it tells of", async () => {
  const { get, post, mira } = await start();
  await post(`${ROOM}/messages`, { text: "Hello.", respond: "never" });
  await post(`${ROOM}/notices`, { text: "Cy's parcel is late.", people: ["cy"] });
  await post(`${ROOM}/notices`, { text: "The kettle boiled." });
  await mira.memory.forget({ person: "cy" });
  const { messages } = await get(`${ROOM}/messages`);
  expect(messages.filter(({ kind }) => kind === "notice")).toMatchObject([{ text: "The kettle boiled." }]);
});

test("a message that was given up is listed, and leaves the list when it is retried", async () => {
  const { mira, get, post, operator } = await start({
    character: { model: scriptedModel([fail(), reply("Here.")]) },
  });
  const channel = testChannel();
  mira.on("turn.failed", () => {});
  await mira.connect(channel);
  const message = { room: { id: "dm", kind: "direct" }, from: { id: "ann", name: "Ann" }, text: "Hello?" };
  await channel.host.hear(message, { respond: "always" }).outcome;
  const [{ id, status }] = (await get(`${MIRA}/failures`)).failures;
  await post(`${MIRA}/failures/${id}/retry`);
  await vi.waitFor(() => expect(channel.texts).toEqual(["Here."]));
  expect([status, await get(`${MIRA}/failures`)]).toEqual(["unanswered", { failures: [] }]);
  expect((await operator.post(`${MIRA}/failures/${id}/retry`)).http).toBe(404);
});

test("a run is followed to its end, and its events are replayed from any point", async () => {
  const { get, post, operator, refunds } = await start();
  const { request } = (await post(`${ROOM}/messages`, { text: "refund", data: { shop: 7 } })).outcome;
  const events = `${MIRA}/runs/${request.runId}/events`;
  expect((await get(`${ROOM}/requests`)).requests).toEqual([request]);
  const following = await operator.events("GET", events);
  await following.next("worker.ended");
  expect((await post(`${ROOM}/requests/${request.id}`, { approve: true })).outcome.text).toBe("Finished.");
  await following.ended;
  expect([following.frames.at(-1).run.status, refunds]).toEqual([
    "completed",
    [{ orderId: "A-1", data: { shop: 7 } }],
  ]);

  const all = (await get(events)).events;
  expect(following.frames.slice(0, -1)).toMatchObject(all);
  const rest = await operator.events("GET", events, undefined, { "last-event-id": "2" });
  await rest.ended;
  expect(rest.frames.slice(0, -1)).toMatchObject(all.slice(2));
  expect((await operator.post(`${ROOM}/requests/${request.id}`, { approve: true })).http).toBe(404);
  expect((await operator.post(`${MIRA}/runs/${request.runId}/cancel`)).http).toBe(409);
});

test("a run is cancelled, and a tool disabled", async () => {
  const { get, post, put, refunds } = await start();
  const { runId } = (await post(`${ROOM}/messages`, { text: "refund" })).outcome.request;
  expect((await post(`${MIRA}/runs/${runId}/cancel`)).status).toBe("cancelled");
  expect((await get(`${ROOM}/runs?status=cancelled`)).runs).toHaveLength(1);
  await put(`${MIRA}/capabilities`, { policy: { refund: "disabled" } });
  expect((await get(`${MIRA}/capabilities`)).policy).toEqual({ refund: "disabled" });
  expect([(await get(`${MIRA}/requests`)).requests, refunds]).toEqual([[], []]);
});

test("jobs are listed, cancelled and retried", async () => {
  const job = defineJob({ name: "count", input: z.null(), run: async () => ({ summary: "Counted." }) });
  const { get, post, mira } = await start({
    character: { features: [{ name: "counting", setup: () => ({ jobs: [job] }) }] },
  });
  const { id } = await mira.jobs.start(job, null, { dueAt: Date.now() + 3_600_000 });
  const path = `${MIRA}/jobs/${encodeURIComponent(id)}`;
  expect((await get(`${MIRA}/jobs?name=count`)).jobs).toMatchObject([{ id, status: "queued" }]);
  expect((await post(`${path}/cancel`)).status).toBe("cancelled");
  await post(`${path}/retry`);
  await vi.waitFor(async () => expect((await get(path)).result).toEqual({ summary: "Counted." }));
});

test("an attachment downloads as it was sent, never as a page, and is erased with its message", async () => {
  const { get, post, remove, operator } = await start();
  const bytes = Uint8Array.from({ length: 300_000 }, (_, position) => position % 251);
  const name = encodeURIComponent('页"\r\n.html');
  const file = await operator.post(`${ROOM}/attachments?name=${name}`, bytes, {
    "content-type": "text/html; charset=utf-8",
  });
  expect(file).toMatchObject({ mediaType: "text/html", size: 300_000 });
  const response = await operator.send("GET", `${ROOM}/attachments/${file.id}`);
  expect(Buffer.from(await response.arrayBuffer()).equals(bytes)).toBe(true);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": `attachment; filename*=UTF-8''${name}`,
    "x-content-type-options": "nosniff",
  });
  expect(
    (await operator.post(`${ROOM}/attachments?name=a`, "--", { "content-type": "multipart/form-data" })).http,
  ).toBe(400);

  await post(`${ROOM}/messages`, { id: "m1", text: "look", attachments: [{ id: file.id }] });
  expect((await get(`${ROOM}/attachments`)).attachments).toHaveLength(1);
  await remove(`${ROOM}/messages/m1`);
  expect((await get(`${ROOM}/attachments`)).attachments).toEqual([]);
});

test("the OpenAPI document describes every route, and its references resolve", async () => {
  const { get } = await start();
  await Promise.all(
    ["/api/me", "/api/status", "/api/clients", "/api/characters", MIRA, "/v1/models"].map((path) =>
      get(path),
    ),
  );
  const document = await get("/api/openapi.json");
  for (const { method, path, id } of allRoutes())
    expect(document.paths[path][method.toLowerCase()].operationId).toBe(id);
  const references = [...JSON.stringify(document).matchAll(/"\$ref":"#\/(.*?)"/g)].map(
    ([, target]) => target,
  );
  expect(references).toContain("components/schemas/Outcome");
  expect(
    references.filter((target) => !target.split("/").reduce((node, key) => node?.[key], document)),
  ).toEqual([]);
  const { get: list, post: send } = document.paths["/api/characters/{character}/rooms/{room}/messages"];
  expect(list.parameters.map(({ name }) => name)).toEqual(["character", "room", "limit", "before", "after"]);
  expect(send.requestBody.content["application/json"].schema.oneOf[0].required).toEqual(["text"]);
});
