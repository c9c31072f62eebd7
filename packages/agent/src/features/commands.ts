import {
  type Command,
  type CommandCall,
  clip,
  type FeatureHost,
  GreenroomError,
  LIMITS,
  type Line,
  type Room,
} from "@greenroom/core";
import type { Loaded } from "./check.ts";
import type { Guard } from "./guard.ts";

/** @limit A chat command */
const COMMAND_DEADLINE_MS = 30_000;
/** Perhaps after a mention, a slash and a name. Telegram puts the handle of the bot that is meant after the name. */
const COMMAND = /^(@\S+\s+)?[/／]([\p{L}\p{N}_-]{1,32})(@\w+)?(?:\s+|$)/u;

/** The command that a message asks for. */
export interface AskedCommand {
  readonly feature: string;
  /** In lower case, and what follows it. */
  readonly name: string;
  readonly text: string;
  /** Resolves to the answer, which may be empty. Rejects if the sender may not use it, or if it fails. */
  run(room: Room, signal: AbortSignal): Promise<string>;
}

export type CommandReader = (line: Omit<Line, "seq">) => AskedCommand | undefined;

async function mayUse({ access = "owner" }: Command, call: CommandCall): Promise<boolean> {
  if (typeof access === "function") return (await access(call)) === true;
  return access === "anyone" || (access === "admin" ? call.isAdmin : call.isOwner);
}

/** The commands that the sender of a call may use. One whose `access` fails is left out. */
export async function listCommands(features: readonly Loaded[], call: CommandCall) {
  const usable: { name: string; description: string }[] = [];
  for (const [name, command] of features.flatMap(({ parts }) => Object.entries(parts.commands ?? {})))
    if (await mayUse(command, call).catch(() => false))
      usable.push({ name, description: command.description });
  return usable;
}

/** Returns the function that tells whether a line is a command. A name that no feature has is ordinary talk. */
export function createCommandReader(
  features: readonly Loaded[],
  guard: Guard,
  self: FeatureHost["self"],
  isAmongOwners: (personId: string) => Promise<boolean>,
): CommandReader {
  const commands = new Map(
    features.flatMap(({ name: feature, parts }) =>
      Object.entries(parts.commands ?? {}).map(([name, command]) => [name, { feature, command }] as const),
    ),
  );
  return ({ id: messageId, kind, from, mentions, text: written }) => {
    // Two bots could set each other off for ever.
    if (commands.size === 0 || kind !== "message" || !from || from.bot || from.id === self.id)
      return undefined;
    // A name may have spaces in it.
    const said = written.trimStart().replace(`@${self.name} `, (found, at) => (at === 0 ? "@me " : found));
    const [start = "", mention, name = "", handle] = COMMAND.exec(said) ?? [];
    const found = commands.get(name.toLowerCase());
    if (!found || ((mention || handle) && !mentions?.includes(self.id))) return undefined;

    const { feature, command } = found;
    const text = said.slice(start.length).trim();
    async function answer(call: CommandCall): Promise<string | false> {
      if (!(await mayUse(command, call))) return false;
      const result = (await command.run(call)) ?? "";
      if (typeof result !== "string") throw new Error(`It returned a ${typeof result}, and not text.`);
      return clip(result.trim().toWellFormed(), LIMITS.replyLength);
    }
    return {
      feature,
      name: name.toLowerCase(),
      text,
      async run(room, stop) {
        const isOwner = room.kind === "desktop" || (await isAmongOwners(from.id));
        const isAdmin = isOwner || from.admin === true || room.person === from.id;
        const call = { feature, what: `its command /${name}`, ms: COMMAND_DEADLINE_MS, signal: stop };
        const result = await guard
          .run(call, (signal) => answer({ text, room, from, isOwner, isAdmin, messageId, signal }))
          .catch((error) => {
            if (!stop.aborted) guard.report(error);
            throw error;
          });
        if (result !== false) return result;
        throw new GreenroomError("not_allowed", {
          message: `"${from.id}" may not use the command /${name}.`,
          hint: "List them in `owners`, or widen the command's `access`.",
        });
      },
    };
  };
}
