// The character of the stress tests, on SQLite. Its side effects are lines appended to a file.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Character, createCharacter, defineTool, defineWorker, type Store } from "greenroom";
import { sqliteStore } from "greenroom/sqlite";
import { callTool, delegate, reply, scriptedModel } from "greenroom/testing";
import { z } from "zod";
import { ask, promptOf, relaying } from "./work-scripts.ts";

export interface ShopOptions {
  readonly folder: string;
  /** The last of its tools needs approval. */
  readonly approval?: boolean;
  readonly tools?: readonly string[];
  readonly background?: "auto" | "manual";
}

interface Probes {
  /** Awaited inside each tool, after its effect. */
  afterEffect?(): unknown;
  wrap?(store: Store): Store;
}

const note = (folder: string, file: string, line: string) => appendFileSync(join(folder, file), `${line}\n`);

export const notes = (folder: string, file: "effects" | "accepted"): string[] =>
  readFileSync(join(folder, file), { encoding: "utf8", flag: "a+" }).split("\n").slice(0, -1);

/** It does the work when the newest message says "refund", and otherwise lists the messages that it can see. */
export function openShop(options: ShopOptions, { afterEffect, wrap = (store) => store }: Probes = {}) {
  const { folder, approval, tools: names = ["refund"], background } = options;
  const tools = names.map((name) =>
    defineTool({
      name,
      description: `Does ${name}.`,
      input: z.object({}),
      mutatesData: true,
      access: "anyone",
      requiresConfirmation: approval === true && name === names.at(-1),
      async run() {
        note(folder, "effects", name);
        await afterEffect?.();
        return "ok";
      },
    }),
  );
  const working = relaying(delegate("shop", "Refund."), ...names.map((name) => callTool(name)));
  const model = scriptedModel((request) => {
    const prompt = promptOf(request);
    const newest = prompt.match(/<(?:message|report) id=[^>]*>[^<]*/g)?.at(-1) ?? "";
    const isChat = request.purpose === "turn" && newest.includes("MSG_");
    return isChat ? reply(`Saw ${[...new Set(prompt.match(/(?<=>)MSG_\w/g))]}.`) : working(request);
  });
  return createCharacter({
    persona: { name: "Mira" },
    model,
    store: wrap(sqliteStore(join(folder, "store.db"))),
    owners: ["ann"],
    workers: [defineWorker({ name: "shop", description: "Orders.", tools })],
    learning: false,
    background,
  });
}

/** What a host does after each start: it sends the message unless that was accepted, and approves first attempts. */
export async function carryOn(mira: Character, folder: string): Promise<void> {
  if (notes(folder, "accepted").length === 0) {
    const turn = mira.hear(ask());
    if (await turn.accepted) note(folder, "accepted", "m1");
    await turn.outcome;
  }
  await mira.runDue();
  for (const request of await mira.requests.list()) {
    const approve = request.kind === "approval" && !request.repeat;
    await mira.resume(request.id, { by: "ann", approve }).outcome;
  }
  await mira.runDue();
}
