import type { Turn } from "@greenroom/core";
import type { LiveVoiceOptions } from "@greenroom/media";
import type { Seat } from "../access/seat.ts";
import type { Services } from "../services.ts";

/**
 * The character as one call reaches it. A reply that is cut off is shortened to what was heard, and the room's
 * feeds are told. In a shared room others have read all of it, so there it stays.
 */
export function partnerOf(
  { characters, traffic, feeds }: Services,
  seat: Seat,
): LiveVoiceOptions["character"] {
  // It may be replaced during the call.
  const current = () => characters.get(seat.character.id) ?? seat.character;
  const shortened = () => feeds.historyChanged({ character: current(), roomId: seat.roomId });
  const followed = (turn: Turn): Turn => ({
    accepted: turn.accepted,
    outcome: turn.outcome,
    [Symbol.asyncIterator]: () => turn[Symbol.asyncIterator](),
    interrupt: (cut) => (seat.shared ? turn.interrupt() : turn.interrupt(cut).then(shortened)),
  });
  return {
    hear: (input, options) => followed(traffic.track(seat, current().hear(input, options))),
    keepHeard: async (cut) => (seat.shared ? undefined : current().keepHeard(cut).then(shortened)),
    on: (type, listener) => current().on(type, listener),
  };
}
