import { type CharacterEvents, type CharacterOptions, createCharacter, memoryStore } from "greenroom";
import type { OpenRequest, Turn } from "greenroom/core";
import { manualClock, scriptedModel } from "greenroom/testing";
import { expect, onTestFinished } from "vitest";
import { asProcess } from "./work-rig.ts";

export const PROTOCOLS = ["tags", "tools"] as const;

/** Mira in a process of her own, on a manual clock. Pass her `shared` to start another beside her. */
export function character(
  script: Parameters<typeof scriptedModel>[0],
  options: Partial<CharacterOptions> = {},
  dieAt?: Parameters<typeof asProcess>[1],
) {
  const { store: shared = memoryStore() } = options;
  const clock = (options.clock as ReturnType<typeof manualClock> | undefined) ?? manualClock();
  const model = scriptedModel(script);
  const { store, ...process } = asProcess(shared, dieAt);
  const persona = { name: "Mira" };
  const mira = createCharacter({
    persona,
    model,
    owners: ["ann"],
    learning: false,
    ...options,
    store,
    clock,
  });
  function collect<Name extends keyof CharacterEvents>(name: Name) {
    const events: CharacterEvents[Name][] = [];
    mira.on(name, (event) => events.push(event));
    return events;
  }
  const failures = collect("background.failed");
  onTestFinished(async () => {
    if (process.isDead()) return;
    await mira.close();
    expect(failures).toEqual([]);
  });
  const runs = () => mira.runs.list({ room: "lobby" });
  const replies = collect("reply.committed");
  return {
    mira,
    model,
    clock,
    shared: { store: shared, clock },
    ...process,
    collect,
    replies,
    failures,
    runs,
  };
}

export async function requestOf(turn: Turn): Promise<OpenRequest> {
  const outcome = await turn.outcome;
  if (outcome.status === "waiting") return outcome.request;
  throw new Error(`The turn did not wait: ${JSON.stringify(outcome)}`);
}

export const said = (text: string) => ({ status: "replied", text: expect.stringContaining(text) });
export const failedWith = (code: string) => ({ status: "failed", error: { code } });
