// What the parser and the sentence splitter know of English, Chinese and Japanese. All of it applies at
// once, so mixed text needs no setting.

/** Marks that end a sentence with no space after them. */
export const WIDE_SENTENCE_MARKS = "。！？｡";
/** Marks that end a sentence only before a space, since URLs, numbers and code are full of them. */
export const NARROW_SENTENCE_MARKS = ".!?‼⁉";
/** Marks that trail off. They end a sentence only if a new one plainly starts. */
export const TRAILING_MARKS = "…~～〜";
/** Marks at which a chat message may well end. */
export const CLAUSE_MARKS = "，；;";
/** Marks at which a voice may pause, but a message would not end. */
export const PAUSE_MARKS = ",、";

/** Quotes and brackets, each with what closes it. Faces mix narrow and wide parentheses. */
export const PAIRS: Readonly<Record<string, string>> = {
  "(": ")）",
  "（": ")）",
  "[": "]",
  "{": "}",
  "【": "】",
  "《": "》",
  "“": "”",
  "‘": "’",
  "«": "»",
  "「": "」",
  "『": "』",
};

/** Words whose dot never ends a sentence. Initials and forms such as "e.g." are known by their shape. */
export const TITLES = new Set("mr mrs ms mx dr prof st mt sr jr capt lt sgt rev vs cf approx".split(" "));

/** Words whose dot ends a sentence only before a capital. */
export const ABBREVIATIONS = new Set(
  "etc inc ltd co corp dept ave rd al est min hr oz lb ft a.m p.m".split(" "),
);

/** Words that are abbreviations only before a number, as in "No. 5". */
export const NUMBER_LABELS = new Set(
  "no fig vol ch sec pp ver tel jan feb mar apr jun jul aug sep sept oct nov dec".split(" "),
);

/** Scripts that are written without spaces and typed through an input method. */
export const isWide = (code: number): boolean =>
  (code >= 0x3040 && code <= 0x9fff) || (code >= 0xf900 && code <= 0xfaff);

/** How models begin a tool call that they act out in square brackets, as in `[调用 finish]`. */
export const CALL_PHRASES = [
  "tool call",
  "tool_call",
  "tool_use",
  "call tool",
  "calling tool",
  "function call",
  "function_call",
  "调用工具",
  "调用函数",
  "工具调用",
  "调用",
  "調用",
  "ツール呼び出し",
];
