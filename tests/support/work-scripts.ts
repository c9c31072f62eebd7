import type { Message, ModelRequest } from "greenroom";
import { reply, type Step } from "greenroom/testing";

export const ann = { id: "ann", name: "Ann" };
export const bob = { id: "bob", name: "Bob" };
export const lobby = { id: "lobby", kind: "group" } as const;

/** Ann, an owner, addressing Mira in the lobby. */
export const ask = (text = "Please refund A-1.", more: Partial<Message> = {}): Message => ({
  id: "m1",
  room: lobby,
  from: ann,
  mentions: ["Mira"],
  text,
  ...more,
});

export const promptOf = (request: ModelRequest | undefined): string =>
  request?.messages.map(({ content }) => content).join("\n") ?? "";

/** The reports that a request shows, oldest first. */
export const reportsIn = (request: ModelRequest): string[] =>
  [...promptOf({ messages: request.messages.slice(1) }).matchAll(/<report[^>]*>(.*?)<\/report>/gs)].map(
    ([, text = ""]) => text,
  );

/**
 * Goes by the prompt alone, as a real model would after a restart. The character hands off until it has a
 * report, and then repeats the newest one. A worker takes `steps` in turn.
 */
export const relaying =
  (handoff: Step, ...steps: Step[]) =>
  (request: ModelRequest): Step => {
    if (request.purpose === "worker")
      return steps[request.messages.filter(({ role }) => role === "assistant").length] ?? reply("Done!");
    const report = reportsIn(request).at(-1);
    return report ? reply(report) : handoff;
  };
