import type { Line } from "../conversation/line.ts";
import type { Person } from "../conversation/message.ts";
import type { Addressing } from "./addressing.ts";
import { freshMessages, type GateFacts, msApart, SECOND_MS } from "./facts.ts";
import type { GateReason } from "./verdict.ts";
import { wording } from "./wording.ts";

const PARTNER_MESSAGES = 30;
const REPLY_WINDOW_MS = 90 * SECOND_MS;
const OPEN_FLOOR_MESSAGES = 2;

/** Why a message that names nobody is for the character, if it continues a conversation with it. */
export function conversationSignal(
  facts: GateFacts,
  sender: Person,
  addressing: Addressing,
): GateReason | undefined {
  const messages = freshMessages(facts).slice(0, PARTNER_MESSAGES);
  const signal = partnerSignal(facts, sender, messages, addressing);
  return signal ?? (takesOpenFloor(facts, messages, addressing) ? "natural_reply_window" : undefined);
}

/** Looks back for the sender's last exchange with the character. Turning to someone else ends it. */
function partnerSignal(
  { self, line, silentAt = -1 }: GateFacts,
  sender: Person,
  messages: readonly Line[],
  addressing: Addressing,
): GateReason | undefined {
  let hasSpokenSince = false;
  for (const [index, earlier] of messages.entries()) {
    if (earlier.from?.id === sender.id) {
      if (addressing.toSelf(earlier)) return "pending_thread";
      if (earlier.seq <= silentAt || addressing.toOther(earlier)) return undefined;
      hasSpokenSince = true;
    } else if (earlier.from?.id === self.id) {
      const followsSender = messages[index + 1]?.from?.id === sender.id;
      if (!addressing.toPerson(earlier, sender) && !(followsSender && isUndirected(earlier, addressing)))
        continue;
      // A first "ok" may answer the character. A later one is only noise.
      if (hasSpokenSince && wording(line).isStock) return undefined;
      return msApart(earlier, line) <= REPLY_WINDOW_MS ? "natural_reply_window" : "ongoing_topic";
    }
  }
  return undefined;
}

/** An imported line that does not say whom it answers. It is taken to answer the line before it. */
const isUndirected = (own: Line, addressing: Addressing) => !own.turn && !addressing.toOther(own);

/** When the character has just spoken to the whole room, anyone may answer. */
function takesOpenFloor(
  { self, line, silentAt = -1 }: GateFacts,
  messages: readonly Line[],
  addressing: Addressing,
): boolean {
  if (wording(line).isStock) return false;
  return messages.slice(0, OPEN_FLOOR_MESSAGES).some((own, index) => {
    if (own.from?.id !== self.id || own.seq <= silentAt) return false;
    if (own.turn) return own.turn.answered.length === 0;
    const before = messages[index + 1];
    return isUndirected(own, addressing) && !(before && addressing.toSelf(before));
  });
}
