export { type Decision, type Validation, validateDecision } from "./decision.ts";
export { declareActions } from "./declarations.ts";
export type { ActionEvent, ActionStatus } from "./event.ts";
export { type ActionFacts, availableActions, type Capabilities, type DecisionFrame } from "./frame.ts";
export { describeActions, renderHeader } from "./header.ts";
export {
  ACTION_NAMES,
  ACTIONS,
  type ActionName,
  type ActionSpec,
  type LookupName,
  REACTIONS,
  REASONS,
  type ReactionName,
  type ReasonCode,
  specOf,
} from "./table.ts";
