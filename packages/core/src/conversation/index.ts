export type { ActionEvent, ActionStatus } from "./action-event.ts";
export type { CharacterEvents, Conversation, HearOptions, Notice, Output } from "./conversation.ts";
export {
  attachedFiles,
  blanked,
  isSearchable,
  type Line,
  type LineAttachment,
  type LineOrigin,
  RESERVED_ID_PREFIX,
  senderOf,
  speakersOf,
  type Take,
} from "./line.ts";
export type { DropReason, Outcome, Turn, TurnEvent, TurnSummary } from "./turn.ts";
export { GATE_REASONS, type GateReason, type GateVerdict, isAddressed } from "./verdict.ts";
