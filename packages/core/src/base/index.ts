export { check, checkOptions, describeIssues, durationSchema, having } from "./check.ts";
export { type Clock, type Random, sleep, systemClock } from "./clock.ts";
export {
  ERROR_CODES,
  type ErrorCode,
  type ErrorInfo,
  GreenroomError,
  type ServiceFault,
  toError,
} from "./errors.ts";
export { type Attributes, ESCAPE_REACH, escapeText, fence, renderAttributes, unescapeText } from "./fence.ts";
export { newId, newShortId, uniqueById } from "./id.ts";
export type { Json, JsonSchema } from "./json.ts";
export { audioCharacters, LIMITS, revisionCharacters } from "./limits.ts";
export {
  type Activity,
  type Attachment,
  idSchema,
  type Message,
  messageTextSchema,
  type Person,
  type Poke,
  type Reaction,
  type Retraction,
  ROOM_KINDS,
  type Room,
  type RoomInput,
  type RoomKind,
  type RoomRef,
  roomInputSchema,
  roomSchema,
  type Typing,
} from "./message.ts";
export { createPause, type Pause } from "./pause.ts";
export {
  type InputOf,
  jsonSchemaOf,
  type OutputOf,
  parseWith,
  type StandardSchema,
  standardSchema,
} from "./schema.ts";
export { meantName, spelt } from "./spelling.ts";
