import { defineWorker } from "@greenroom/core";
import { expect, test } from "vitest";
import { mention, stage } from "../stage.test-support.ts";
import { reply } from "../testing/index.ts";

const shop = { name: "shop", description: "Orders." };

async function requestFor(text: string, keywords?: string[], policy = {}) {
  const { mira, model } = stage([reply("Hm.")], { workers: [defineWorker({ ...shop, keywords })], policy });
  expect(await mira.hear(mention(text)).outcome).toMatchObject({ status: "replied" });
  expect(await mira.runs.list({ room: "lobby" })).toEqual([]);
  return model.requests[0].messages;
}

test("a hint comes last in the prompt, and does no work by itself", async () => {
  const [hinted, plain] = [await requestFor("Refund it.", ["refund"]), await requestFor("Refund it.")];
  expect(hinted.at(-1).content).toMatch(/<now>.*message 1 may be work for shop\./s);
  expect(hinted.slice(0, -1)).toEqual(plain.slice(0, -1));
});

test.each([
  ["Hello.", {}],
  ["Don't refund it.", {}],
  ["Look it up.", {}],
  ["Refund it.", { shop: "disabled" }],
])("%j under the policy %j adds nothing to the prompt", async (text, policy) => {
  expect(await requestFor(text, ["refund"], policy)).toEqual(await requestFor(text, undefined, policy));
});
