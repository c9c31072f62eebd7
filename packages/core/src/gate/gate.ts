import type { Person } from "../base/message.ts";
import { deliberate, drop, force, type GateReason, type GateVerdict } from "../conversation/verdict.ts";
import { Addressing } from "./addressing.ts";
import { conversationSignal } from "./attention.ts";
import { capReached, recentPokes } from "./caps.ts";
import type { GateFacts } from "./facts.ts";
import { gateLive } from "./live.ts";
import { type GateSettings, limitOf } from "./settings.ts";
import { joinUninvited } from "./uninvited.ts";

/**
 * Decides whether a line is worth a model call. Pure: the same facts always give the same verdict. Each line is
 * analysed once, so do not change a line that it has seen.
 */
export function gate(facts: GateFacts, settings: GateSettings = {}): GateVerdict {
  const { self, line, roomKind, sleep } = facts;
  if (!line.from) return drop("attention_filtered");
  if (line.from.id === self.id) return drop("self_message");
  if (line.kind === "poke") {
    if (line.mentions && !line.mentions.includes(self.id)) return drop("addressed_to_other");
    if (recentPokes(facts) >= limitOf(settings, "pokes")) return drop("poke_repeat");
  }
  if (sleep === "deep") return drop("deep_sleep");
  const cap = capReached(facts, settings);
  if (cap) return drop(cap);
  if (roomKind !== "group" && line.kind !== "reaction") return force("direct_conversation");
  if (settings.mode === "live" && line.kind === "message") return gateLive(facts);
  if (line.paid) return force("paid_message");

  const mentioned = line.kind === "message" && line.mentions?.includes(self.id);
  if (mentioned && settings.mustReply !== false) return force("at_mention_must_reply");
  if (sleep === "light" && !mentioned) return drop("light_sleep");
  if (line.kind === "poke") return deliberate("direct_poke");
  const addressing = new Addressing(facts);
  if (line.kind === "reaction") {
    return addressing.quoted(line) === self.id ? deliberate("direct_emoji_like") : drop("attention_filtered");
  }
  return gateGroupMessage(facts, settings, line.from, addressing);
}

function gateGroupMessage(
  facts: GateFacts,
  settings: GateSettings,
  sender: Person,
  addressing: Addressing,
): GateVerdict {
  const { self, line } = facts;
  const addressed: GateReason[] = [];
  if (line.mentions?.includes(self.id)) addressed.push("direct_mention");
  if (addressing.namesSelf(line)) addressed.push("name_mention");
  if (addressing.quoted(line) === self.id) addressed.push("reply_to_bot");
  if (addressed.length) return deliberate(...addressed);
  if (addressing.toOther(line)) return drop("addressed_to_other");
  const signal = conversationSignal(facts, sender, addressing);
  if (signal) return deliberate(signal);
  return sender.bot ? drop("attention_filtered") : joinUninvited(facts, settings, sender, addressing);
}
