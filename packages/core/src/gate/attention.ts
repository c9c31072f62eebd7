import type { Line } from "../conversation/line.ts";
import type { Person } from "../conversation/message.ts";
import type { Addressing } from "./addressing.ts";
import { type GateFacts, MINUTE_MS, msApart, SECOND_MS } from "./facts.ts";
import type { GateReason } from "./verdict.ts";

export function conversationSignal(
  { self, line, recent, silentAt = -1 }: GateFacts,
  sender: Person,
  addressing: Addressing,
): GateReason | undefined {
  for (let index = recent.length - 1; index >= 0; index--) {
    const earlier = recent[index] as Line;
    if (msApart(earlier, line) > 5 * MINUTE_MS) break;
    if (earlier.from?.id === self.id && addressing.toPerson(earlier, sender))
      return msApart(earlier, line) <= 90 * SECOND_MS ? "natural_reply_window" : "ongoing_topic";
    if (earlier.from?.id !== sender.id) continue;
    if (addressing.toSelf(earlier)) return "pending_thread";
    if (earlier.seq <= silentAt || addressing.toOther(earlier)) break;
  }
  return undefined;
}
