export type MarkupKind =
  | "decision"
  | "say"
  | "sticker"
  | "mood"
  | "promise"
  | "reasoning"
  /** Acted-out tool calls, special tokens and echoes of the prompt. */
  | "foreign"
  /** A tag that never ended. */
  | "broken"
  /** A tag past the size limit. */
  | "overlong";

export interface Markup {
  readonly kind: MarkupKind;
  readonly name: string;
  /** Exactly as written. */
  readonly source: string;
  /** What stands between the name and the end of the tag. */
  readonly attributes?: string;
  readonly closing?: boolean;
  /** Set when it opens a block that is not speech: finds the end of that block. */
  readonly until?: RegExp;
}

/** `text`: not markup. `undecided`: more input will tell. `unfinished`: a known tag that awaits its `>`. */
export type Reading = Markup | "text" | "undecided" | "unfinished";

export const REASONING_TAGS = ["think", "thinking", "thought", "reasoning", "reflection", "seed:think"];

const TOOL_TAGS = [
  "tool_use",
  "tool_call",
  "tool_calls",
  "tool_code",
  "tool_result",
  "tool_response",
  "function",
  "function_call",
  "function_calls",
  "function_results",
  "invoke",
  "parameter",
  "arg_key",
  "arg_value",
  "minimax:tool_call",
  "seed:tool_call",
];

/** The fences of the prompt, and the private notes that models trained on other prompts add. */
const ECHO_TAGS = [
  "message",
  "event",
  "report",
  "result",
  "results",
  "now",
  "status",
  "memory",
  "system_reminder",
  "system-reminder",
];

export const TAG_KINDS = new Map<string, MarkupKind>([
  ["decision", "decision"],
  ["say", "say"],
  ["emoji", "sticker"],
  ["sticker", "sticker"],
  ["mood", "mood"],
  ["promise", "promise"],
  ...REASONING_TAGS.map((name) => [name, "reasoning"] as const),
  ...[...TOOL_TAGS, ...ECHO_TAGS].map((name) => [name, "foreign"] as const),
]);

/** No block's closer is longer, so skipping a block keeps no more than this. */
export const CLOSER_LENGTH = 80;

const closer = (name: string) => `</${name}\\s{0,8}>`;

/** Finds the end of a block, whose tag name is given as a pattern. */
export function blockEnd(name: string, kind: MarkupKind): RegExp {
  // Reasoning may quote its own closer. Any other block may be a mere mention, inside reasoning with no opener.
  return kind === "reasoning"
    ? new RegExp(`(?<!\`)${closer(name)}|${closer(name)}(?=[^\`])`, "gi")
    : new RegExp(`${closer(name)}|(?=${closer(`(?:${REASONING_TAGS.join("|")})`)})`, "gi");
}
