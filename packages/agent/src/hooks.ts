import { type Clock, GreenroomError, type Message, type Room } from "@greenroom/core";
import { withDeadline } from "./deadline.ts";

/** What a hook returns: a replacement, `false` to block, or nothing to let it pass. */
// biome-ignore lint/suspicious/noConfusingVoidType: a hook that only watches has no return statement
export type HookResult<Value> = Value | false | null | undefined | void;

/** What `beforeHear` sees. The `text` of a poke is empty, and of a reaction its emoji. A channel's notice is `from` an empty id. */
export interface Heard extends Omit<Message, "type"> {
  readonly type?: "message" | "poke" | "reaction" | "notice";
}

/** Your own checks on what a character hears and says. One that throws or hangs blocks it, with `hook_failed`. */
export interface Hooks {
  /**
   * Sees what is heard before it is stored. What it blocks is not stored, and only a message can be rewritten.
   * `history` and `explain` do not see it yet.
   */
  beforeHear?(message: Heard): HookResult<Heard> | Promise<HookResult<Heard>>;
  /** Sees each sentence before it is released or stored. Blocking one leaves the others. */
  beforeSend?(
    sentence: string,
    turn: { readonly room: Room },
  ): HookResult<string> | Promise<HookResult<string>>;
}

/** @limit `beforeHear` or `beforeSend`, after which nothing passes */
const HOOK_DEADLINE_MS = 30_000;

/** The value to go on with, or undefined if the hook blocked it. */
export async function runHook<Value>(
  { name, clock, signal }: { name: keyof Hooks; clock: Clock; signal?: AbortSignal },
  value: Value,
  hook: (value: Value) => HookResult<Value> | Promise<HookResult<Value>>,
): Promise<Value | undefined> {
  try {
    const result = await withDeadline(() => hook(value), { clock, ms: HOOK_DEADLINE_MS, what: "It", signal });
    if (result === false || result === null) return undefined;
    if (result !== undefined && typeof result !== typeof value)
      throw new Error(`It returned a ${typeof result}.`);
    return result ?? value;
  } catch (cause) {
    throw new GreenroomError("hook_failed", {
      message: `The ${name} hook failed. ${cause instanceof Error ? cause.message : String(cause)}`,
      hint: "Have it return a replacement, false to block, or nothing.",
      cause,
    });
  }
}
