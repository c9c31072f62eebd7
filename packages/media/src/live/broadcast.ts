import type { Citation, Conversation, Line } from "@greenroom/core";
import type { VoiceOutput } from "./events.ts";
import { Speaker } from "./speaker.ts";
import type { SpokenReply } from "./spoken-reply.ts";

/** One reply on the air. */
export interface Airing {
  readonly roomId: string;
  readonly reply: SpokenReply;
  /** Resolves once its turn has ended. A text that came whole has no turn. */
  readonly turnEnded?: PromiseWithResolvers<void>;
  /** Its line in history, once that is stored. */
  messageId?: string;
  /** The messages that its turn answered. */
  answers?: readonly string[];
}

interface Studio {
  isOnAir(roomId: string): boolean;
  /** All of its words are known. */
  onWhole(airing: Airing): void;
  /** It is about to be cut short, and its line, if it gets one, still has every word. */
  onCut?(airing: Airing): void;
}

const isReply = ({ kind, from, turn, command }: Line) => kind === "message" && from && turn && !command;

/** Speaks a character's turns as they stream, and takes a reply off the air when it is stopped or erased. */
export class Broadcast {
  readonly #speaker: Speaker;
  readonly #studio: Studio;
  readonly #undos: (() => void)[];
  /** By room: the turn being written. */
  readonly #streaming = new Map<string, Airing>();
  /** Those that have been neither heard to the end nor cut. */
  readonly #unheard = new Set<Airing>();

  constructor(character: Pick<Conversation, "on">, output: VoiceOutput, studio: Studio) {
    this.#speaker = new Speaker(output);
    this.#studio = studio;
    this.#undos = [
      character.on("turn.started", ({ room: { id: roomId } }) => {
        if (!studio.isOnAir(roomId)) return;
        const airing = { roomId, reply: this.#speaker.begin(), turnEnded: Promise.withResolvers<void>() };
        this.#streaming.set(roomId, this.#follow(airing));
      }),
      character.on("turn.streamed", ({ room, event }) => this.#streaming.get(room.id)?.reply.push(event)),
      character.on("lines.stored", ({ room, lines }) => {
        const airing = this.#streaming.get(room.id);
        if (airing) airing.messageId ??= lines.find(isReply)?.id;
      }),
      character.on("turn.ended", ({ room, outcome, messageIds }) => {
        const airing = this.#streaming.get(room.id);
        if (!airing) return;
        this.#streaming.delete(room.id);
        airing.answers = messageIds;
        if (outcome.status === "interrupted") this.cut((other) => other === airing);
        airing.reply.end();
        studio.onWhole(airing);
        airing.turnEnded?.resolve();
        this.#speaker.emit({ type: "turn.ended", outcome });
      }),
      character.on("turns.stopped", ({ room }) => this.cut(({ roomId }) => roomId === room.id)),
      character.on("lines.changed", ({ room, messageIds, erasedIds }) => {
        for (const airing of this.#unheard) {
          if (airing.roomId !== room.id) continue;
          // Whoever changed the reply has decided what history keeps of it.
          if (airing.messageId && messageIds.includes(airing.messageId)) this.#drop(airing);
          else if (airing.answers?.some((id) => erasedIds.includes(id)))
            this.cut((other) => other === airing);
        }
      }),
    ];
  }

  /** Says a line that no turn has streamed here. */
  say(roomId: string, line: { messageId?: string; text: string; citations?: readonly Citation[] }): Airing {
    const reply = this.#speaker.say(line.text, line.citations);
    return this.#follow({ roomId, reply, messageId: line.messageId });
  }

  /** Takes these replies off the air. The others go on. */
  cut(isChosen: (airing: Airing) => boolean): void {
    // The last goes first, so that none begins as the one before it ends.
    for (const airing of [...this.#unheard].filter(isChosen).reverse()) {
      this.#studio.onCut?.(airing);
      this.#drop(airing);
    }
  }

  /** Ends all sound. The turns that are being written are still followed, until `close`. */
  silence(): void {
    this.#unheard.clear();
    this.#speaker.stop();
  }

  close(): void {
    for (const undo of this.#undos) undo();
    this.silence();
  }

  #follow(airing: Airing): Airing {
    this.#unheard.add(airing);
    airing.reply.played.then(() => this.#unheard.delete(airing));
    return airing;
  }

  #drop(airing: Airing): void {
    this.#unheard.delete(airing);
    this.#speaker.skip(airing.reply);
  }
}
