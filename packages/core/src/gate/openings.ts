import type { Line } from "../conversation/line.ts";
import type { Person } from "../conversation/message.ts";
import { asksForHelp, callsOnSomeone, isQuestion, speaksToEveryone } from "../locale/read-cues.ts";
import type { Addressing } from "./addressing.ts";
import { freshMessages, type GateFacts } from "./facts.ts";
import type { GateReason } from "./verdict.ts";
import { substance, topicTerms, wording } from "./wording.ts";

/** The character is taking part in the room for this many messages after its own. */
const PRESENT_MESSAGES = 20;
/** With fewer other people about, a question to everyone may well go unanswered. */
const CROWD = 3;
const SHORTEST_QUESTION = 15;
const SHORTEST_STORY = 100;
const SHARED_LETTERS = 4;

/** Why a message that was not meant for the character is still an opening for it, if it is one. */
export function openingSignal(
  facts: GateFacts,
  sender: Person,
  addressing: Addressing,
): GateReason | undefined {
  const { self, line, silentAt = -1 } = facts;
  const { text, opening, isStock } = wording(line);
  if (isStock || callsOnSomeone(opening)) return undefined;
  const messages = freshMessages(facts).slice(0, PRESENT_MESSAGES);
  const own = messages.filter(({ from }) => from?.id === self.id);
  const asks = asksForHelp(text) || (isQuestion(text) && substance(line) >= SHORTEST_QUESTION);

  if (!own[0]) {
    const others = new Set(messages.map(({ from }) => from?.id).filter((id) => id !== sender.id)).size;
    const isOpen = others === 0 || (others < CROWD && (asksForHelp(text) || speaksToEveryone(text)));
    return asks && isOpen ? "clear_question" : undefined;
  }
  const previous = messages.find(({ from }) => from?.id === sender.id);
  if (previous && addressing.toOther(previous) && !addressing.toSelf(previous)) return undefined;
  if (asks) return "clear_question";
  if (own[0].seq <= silentAt) return undefined;
  if (own.slice(0, 3).some((said) => sharesTopic(said, line))) return "ongoing_topic";
  const isAnswered = messages.some(
    (other) => other.from?.id !== self.id && addressing.toPerson(other, sender),
  );
  return substance(line) >= SHORTEST_STORY && !isAnswered ? "recognizable_target" : undefined;
}

function sharesTopic(a: Line, b: Line): boolean {
  const terms = topicTerms(a);
  return [...topicTerms(b)].filter((term) => terms.has(term)).join("").length >= SHARED_LETTERS;
}
