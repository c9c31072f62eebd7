import { expect, test } from "vitest";
import { z } from "zod";
import { z as zod3 } from "zod/v3";
import { createRegistry, defineTool, defineWorker } from "./index.ts";

const options = {
  name: "look",
  description: "Looks.",
  input: z.object({}),
  mutatesData: false,
  run: () => 1,
};
const tool = (name, more = {}) => defineTool({ ...options, name, ...more });
const worker = (name, tools) => defineWorker({ name, description: `The ${name}.`, tools });
const refusal = (text) =>
  expect.objectContaining({ code: "invalid_options", message: expect.stringContaining(text) });

test("a tool that mutates is confirmed and for owners unless it says otherwise", () => {
  expect(tool("a", { mutatesData: true })).toMatchObject({
    requiresConfirmation: true,
    access: "owner",
    approvers: "owner",
  });
  expect(tool("a")).toMatchObject({ requiresConfirmation: false, access: "anyone", direct: false });
});

test.each([
  [{ mutatesData: undefined }, "mutatesData: must be true if"],
  [{ name: "look up" }, "name: must be 1 to 64"],
  [{ name: "ask_requester" }, "built-in"],
  [{ input: z.string() }, "must describe an object"],
  [{ input: { type: "object" } }, "must be a Standard Schema"],
  [{ access: "owners" }, 'must be "owner", "anyone" or a function'],
  [{ requireConfirmation: true }, "requireConfirmation"],
  [{ timeoutMs: Number.POSITIVE_INFINITY }, "timeoutMs"],
])("defineTool refuses %o", (wrong, text) => {
  expect(() => defineTool({ ...options, ...wrong })).toThrow(refusal(text));
});

test("defineWorker refuses a bad name and a tool that was never defined", () => {
  expect(() => worker("my shop", [])).toThrow(refusal("name:"));
  expect(() => worker("shop", [options])).toThrow(refusal("defineTool"));
});

test("an input may come as JSON Schema", () => {
  const parameters = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };
  const input = z.fromJSONSchema(parameters);
  expect(tool("a", { input }).parameters).toMatchObject(parameters);
  expect(tool("a", { input, parameters }).parameters).toBe(parameters);
});

test("duplicates are refused", () => {
  const shop = worker("shop", [tool("a")]);
  expect(() => createRegistry({ workers: [shop, worker("shop", [])] })).toThrow(refusal('named "shop"'));
  expect(() => createRegistry({ workers: [shop, worker("bank", [tool("a")])] })).toThrow(
    refusal('"shop" and "bank"'),
  );
  expect(() => createRegistry({ workers: [shop], tools: [tool("a")] })).toThrow(refusal('"a"'));
});

test("describe shows the schemas of direct tools only, and leaves out what policy disables", () => {
  const shop = worker("shop", [tool("hidden"), tool("stock", { direct: true })]);
  const registry = createRegistry({ workers: [shop], tools: [tool("time")] });
  expect(registry.describe().split("\n")).toEqual([
    "Workers (give `worker` and `task`):",
    "- shop: The shop.",
    "Direct tools (give `tool` and `input`):",
    '- stock: Looks. Input: {"type":"object","properties":{}}',
    '- time: Looks. Input: {"type":"object","properties":{}}',
  ]);
  expect(registry.describe({ shop: "disabled" })).not.toMatch(/shop|stock/);
  expect(createRegistry({}).describe()).toBe("");
});

test("a changing list is followed, and cannot take another worker's name", () => {
  const listed = [];
  const [server, shop] = [worker("server", () => listed), worker("shop", [tool("refund")])];
  const registry = createRegistry({ workers: [server, shop] });
  expect(registry.describe()).not.toContain("echo");
  listed.push(tool("refund"), tool("echo", { direct: true }));
  expect(registry.toolsOf(server).map(({ name }) => name)).toEqual(["echo"]);
  expect(registry.tool("refund").worker).toBe(shop);
  expect(registry.describe()).toContain("echo");
  listed.length = 0;
  expect(registry.tool("echo")).toBeUndefined();
});

test("a schema of zod 3 is refused, with the import to use instead", () => {
  expect(() => createRegistry({ workers: [], tools: [tool("old", { input: zod3.object({}) })] })).toThrow(
    expect.objectContaining({ hint: expect.stringContaining('"zod/v4"') }),
  );
});
