import { ACTION_NAMES, FIELDS } from "../actions/table.ts";

export type MarkupKind =
  | "decision"
  | "say"
  | "sticker"
  /** A reply tag that a feature has added. */
  | "tag"
  | "reasoning"
  /** A tool call that is acted out in the text, in some chat template's syntax. */
  | "call"
  /** Special tokens and echoes of the prompt. */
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

/** `text`: not markup. `undecided`: more input will tell. `unfinished`: only input with a `>` in it will. */
export type Reading = Markup | "text" | "undecided" | "unfinished";

/** What tells a tag from the same word in code or prose, as in `#include <memory>`. */
export interface TagRule {
  readonly kind: MarkupKind;
  /** With attributes, it is markup if the first one's name matches. */
  readonly attribute?: RegExp;
  /**
   * With none, it is markup:
   * - `anywhere`, unless a sentence merely mentions it;
   * - at the `start` of an answer, as a header;
   * - `afterReasoning`, as a wrapper around the answer;
   * - as a closed `block` that starts a line, or that stands `alone` as the whole answer.
   */
  readonly bare?: "anywhere" | "start" | "afterReasoning" | "block" | "alone";
}

export const REASONING_TAGS = [
  "think",
  "thinking",
  "thought",
  "reasoning",
  "reflection",
  "scratchpad",
  "inner_monologue",
  "seed:think",
  "mm:think",
];

const CALL_TAGS = [
  "tool_use",
  "tool_call",
  "tool_calls",
  "tool_code",
  "toolcall",
  "function_call",
  "function_calls",
  "minimax:tool_call",
  "seed:tool_call",
];

const ANY = /^/;
const FIELD = new RegExp(`^(?:to|reason|target|id|${Object.keys(FIELDS).join("|")})?$`);

const each = (names: readonly string[], rule: TagRule) => names.map((name) => [name, rule] as const);

export const ACTION_TAG: TagRule = { kind: "decision", attribute: FIELD, bare: "start" };
export const REPLY_TAG: TagRule = { kind: "tag", attribute: ANY, bare: "block" };

export const TAGS = new Map<string, TagRule>([
  ...each(["decision"], { kind: "decision", attribute: ANY, bare: "start" }),
  ...each(ACTION_NAMES, ACTION_TAG),
  ...each(["say"], { kind: "say", attribute: ANY, bare: "anywhere" }),
  ...each(["emoji", "sticker"], { kind: "sticker", attribute: ANY }),
  ...each(REASONING_TAGS, { kind: "reasoning", attribute: ANY, bare: "anywhere" }),
  ...each(["answer", "response"], { kind: "say", bare: "afterReasoning" }),
  ...each(CALL_TAGS, { kind: "call", attribute: ANY, bare: "anywhere" }),
  ...each(["function", "invoke"], { kind: "call", attribute: /^(?:name)?$/ }),
  ...each(["tool_result", "tool_response", "function_results", "arg_key", "arg_value"], {
    kind: "foreign",
    attribute: ANY,
    bare: "anywhere",
  }),
  // The fences of the prompt, and the private notes that models trained on other prompts add.
  ...each(["message", "event"], { kind: "foreign", attribute: /^(?:id|from)$/ }),
  ...each(["result"], { kind: "foreign", attribute: /^(?:source|cite_as|type)$/ }),
  ...each(["memory"], { kind: "foreign", attribute: /^(?:source|cite_as|type)$/, bare: "block" }),
  ...each(["report"], { kind: "foreign", attribute: /^(?:id|for|call)$/, bare: "block" }),
  ...each(["results", "now", "system_reminder", "system-reminder"], { kind: "foreign", bare: "block" }),
  ...each(["status"], { kind: "foreign", bare: "alone" }),
]);

/** Whether the protocol or a chat template has a tag of this name, so that no feature can. */
export const isReservedTag = (name: string): boolean => TAGS.has(name);

const token = (source: string): Markup => ({
  kind: "foreign",
  name: source.replace(/\W/g, "") || "token",
  source,
});

/** An opener with the block that it hides, and its closer standing alone. */
const pair = (kind: MarkupKind, name: string, opener: string, closer: string): Markup[] => [
  { kind, name, source: opener, until: new RegExp(closer.replace(/[|[\]]/g, "\\$&"), "g") },
  { kind, name, source: closer, closing: true },
];

/** Markers that are neither tags nor a plain `<|name|>`. Of two with the same start, the longer comes first. */
export const TOKENS: readonly Markup[] = [
  // Mistral. Its calls run to the end of the answer.
  ...pair("reasoning", "think", "[THINK]", "[/THINK]"),
  ...pair("foreign", "INST", "[INST]", "[/INST]"),
  ...pair("call", "tool_call", "[TOOL_CALL]", "[/TOOL_CALL]"),
  { kind: "call", name: "tool_calls", source: "[TOOL_CALLS]", until: /<\/s>/g },
  // gpt-oss
  { kind: "call", name: "tool_call", source: "<|channel|>commentary to=", until: /<\|(?:call|end)\|>/g },
  // Gemma
  ...pair("reasoning", "think", "<|channel>", "<channel|>"),
  ...pair("reasoning", "think", "<unused94>", "<unused95>"),
  ...pair("call", "tool_call", "<|tool_call>", "<tool_call|>"),
  { ...token("<start_of_turn>user"), until: /<end_of_turn>/g },
  { ...token("<|turn>user"), until: /<turn\|>/g },
  ...[
    "<start_of_turn>model",
    "<start_of_turn>",
    "<end_of_turn>",
    "</end_of_turn>",
    "<|turn>model",
    "<turn|>",
  ].map(token),
  ...["<eos>", "<bos>", "</s>", "<seed:eos>"].map(token),
  // Kimi, Apriel, EXAONE and MiniMax
  ...pair("reasoning", "think", "◁think▷", "◁/think▷"),
  { kind: "reasoning", name: "think", source: "[BEGIN FINAL RESPONSE]", closing: true },
  ...["[END FINAL RESPONSE]", "[|endofturn|]", "[e~["].map(token),
];

/** No block's closer is longer, so skipping a block keeps no more than this. */
export const CLOSER_LENGTH = 80;

export const closerOf = (name: string) => `</${name}\\s{0,8}>`;

/** Finds the end of a block, whose tag name is given as a pattern. */
export function blockEnd(name: string, kind: MarkupKind): RegExp {
  // Reasoning may quote its own closer. Any other block may be a mere mention, inside reasoning with no opener.
  return kind === "reasoning"
    ? new RegExp(`(?<!\`)${closerOf(name)}|${closerOf(name)}(?=[^\`])`, "gi")
    : new RegExp(`${closerOf(name)}|(?=${closerOf(`(?:${REASONING_TAGS.join("|")})`)})`, "gi");
}
