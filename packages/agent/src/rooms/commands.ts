import {
  type Channel,
  type Clock,
  type Line,
  newId,
  type Outcome,
  type Person,
  withCommandPrefix,
} from "@greenroom/core";
import { type Events, errorInfo } from "../events.ts";
import type { AskedCommand } from "../features/commands.ts";
import { type Hooks, runHook } from "../hooks.ts";
import { enqueue } from "./sending/outbox.ts";
import type { RoomDraft } from "./stored/room-draft.ts";
import type { RoomLog } from "./stored/room-log.ts";
import type { RoomState, Self } from "./stored/room-state.ts";
import { replied } from "./stored/turn-records.ts";

export interface CommandServices {
  readonly self: Self;
  readonly clock: Clock;
  readonly events: Events;
  readonly channels: ReadonlyMap<string, Channel>;
  readonly turn: { readonly hooks: Hooks };
}

/** Answers one room's chat commands. They need no turn or lease, so they neither wait for a reply nor hold one up. */
export class Commands {
  readonly #log: RoomLog;
  readonly #services: CommandServices;
  readonly #halt: AbortSignal;
  /** Each feature's last command, which its next one waits for. */
  readonly #last = new Map<string, Promise<Outcome>>();

  constructor(log: RoomLog, services: CommandServices, halt: AbortSignal) {
    this.#log = log;
    this.#services = services;
    this.#halt = halt;
  }

  /** Runs the command of a line that has just been stored, and stores its answer. Never rejects. */
  answer(line: Line, command: AskedCommand): Promise<Outcome> {
    const outcome = Promise.resolve(this.#last.get(command.feature))
      .then(() => this.#run(line, command))
      .catch(
        (error): Outcome =>
          this.#halt.aborted
            ? { status: "interrupted", text: "" }
            : { status: "failed", error: errorInfo(error) },
      );
    this.#last.set(command.feature, outcome);
    return outcome;
  }

  async #run(line: Line, command: AskedCommand): Promise<Outcome> {
    const { clock, events, turn } = this.#services;
    const { room } = this.#log.state as RoomState;
    const answer = await command.run(room, this.#halt);
    if (!answer) return { status: "silent", reasons: [] };
    try {
      const hook = { name: "beforeSend", clock, signal: this.#halt } as const;
      const text = await runHook(hook, answer, (said) => turn.hooks.beforeSend?.(said, { room }));
      if (!text) return { status: "silent", reasons: ["blocked_by_hook"] };
      const own = await this.#log.update((draft) => this.#append(draft, line, text.toWellFormed()));
      if (!own) return { status: "dropped", reasons: ["retracted"] };
      const outcome = replied(own, true);
      events.emit("reply.committed", { room, unprompted: false, ...outcome });
      return outcome;
    } catch (error) {
      // The command has had its effect, and a channel would tell nobody that its answer was lost.
      events.failed(error);
      throw error;
    }
  }

  /** The answer goes with the command's message, so there is none if that has been erased. */
  async #append(
    draft: RoomDraft,
    { seq, id: messageId, from }: Line,
    text: string,
  ): Promise<Line | undefined> {
    const { self, clock, channels } = this.#services;
    if ((await this.#log.bySeq([seq])).length === 0) return undefined;
    const asker = from as Person;
    const line = draft.append({
      id: newId(),
      at: clock.now(),
      kind: "message",
      from: { id: self.id, name: self.name },
      text,
      command: true,
      turn: { watermark: seq, answered: [asker.id] },
      request: { from: asker, messageId },
    });
    const typed = withCommandPrefix(text, channels.get(draft.state.channel ?? "")?.commandPrefix);
    enqueue(draft, line, [{ content: { type: "text", text: typed } }], line.at);
    return line;
  }
}
