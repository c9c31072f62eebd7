import { type Cue, findCue } from "@greenroom/core";
import {
  CJK_ACTIONS,
  ENGLISH_ACTIONS,
  ENGLISH_LEAD_INS,
  ENGLISH_THIRD_PERSON_ACTIONS,
} from "./action-words.ts";
import { withoutFaces } from "./faces.ts";

/** One piece of a reply, read once for the eye, the ear and the avatar. */
export interface Script {
  /** As written, without tags such as `[joy]`. */
  readonly display: string;
  /** Empty if nothing in it can be said. */
  readonly speech: string;
  /** What its tags and stage directions ask of the face. */
  readonly cue: Partial<Cue> | undefined;
}

const CUE_TAG = /[[【]([^[\]【】\n]{1,24})[\]】](?!\()[ \t]?/g;
const URL = /<?\b(?:[a-z]{2,12}:\/\/|www\.)[^\s<>"”」）。，！？；、]*(?<![.,;:!?)*])>?/gi;

/** In order. Code goes first, since it may hold anything. */
const MARKUP: readonly (readonly [RegExp, string])[] = [
  [/(```|~~~)[^\n]*\n[\s\S]*?(?:\1|$)|```[^\n]*?```/g, " "],
  [/!\[[^[\]\n]*\]\([^)\n]{0,2000}\)/g, " "],
  [/\[([^[\]\n]*)\]\((?:[^()\n]|\([^()\n]*\)){0,2000}\)/g, "$1"],
  [URL, " "],
  [/(?<=\p{Ll} )\[(\p{Lu}[\p{L} +]{0,30})\]/gu, "$1"],
  [/<\/?[a-z][\w-]*(?:\s+[\w-]+=(?:"[^"]*"|'[^']*'))*\s*\/?>|<[@#a]?[!&:][\w:]+>|<[@#]\d+>/gi, " "],
  [/\[[^[\]\n]{0,80}\]|(?<!\w):[a-z][a-z_]{1,30}:(?!\w)/g, " "],
  [/^[ \t]*(?:[-*_=|:][ \t]*){3,}$/gm, ""],
  [/^[ \t]*(?:(?:#{1,6}|>+|[-*+•])[ \t]+)+/gm, ""],
  [/^[ \t]*\|(.*)\|[ \t]*$/gm, "$1"],
  [/(\*{2,3}|__|~~|\|\|)(?=\S)([^\n]{1,400}?)(?<=\S)\1/g, "$2"],
  [/(?<![\w^])_(?=\p{L})([^_\n]{1,400})(?<=\S)_(?!\w)/gu, "$1"],
];

const ASIDE =
  /(?<![A-Za-z\d*])\*(?=[^\s*])([^*\n]{1,400})(?<=\S)\*(?![A-Za-z\d])|[(（【]([^()（）【】\n]{1,400})[)）】]/g;

const anyOf = (words: string) => `(?:${words.replaceAll(" ", "|")})`;
/** As in "giggle", "giggles" and "giggling", or "nod", "nods" and "nodding". */
const inflected = (verb: string) => `${verb}(?:e?s)?|${verb.replace(/e$/, "")}${verb.at(-1)}?ing`;
const VERB = anyOf(`${ENGLISH_ACTIONS.replace(/\w+/g, inflected)} ${ENGLISH_THIRD_PERSON_ACTIONS}`);
const ACTION = new RegExp(
  `^(?:${anyOf(ENGLISH_LEAD_INS)} )*${VERB}\\b|^(?=.{1,12}$).*${anyOf(CJK_ACTIONS)}`,
  "i",
);
const BETWEEN_SENTENCES = /(?:^|[\n.!?。！？…~～*)）])[ \t]*$/;
const SENTENCE_GOES_ON = /^(?:[ \t]*\p{Ll}|[,.;:!?，。！？])/u;

/** Tells `*waves*` from `*really*`, and `(tilts head)` from `(about a mile)`. */
function isDirection(inner: string, isStarred: boolean, before: string, after: string): boolean {
  if (/\d/.test(inner)) return false;
  if (ACTION.test(inner.trim())) return true;
  if (!isStarred) return BETWEEN_SENTENCES.test(before) && !/[.!?。！？]$|^\w$/.test(inner);
  const isPhrase = inner.split(" ").length > 2;
  if (BETWEEN_SENTENCES.test(before)) return isPhrase || !SENTENCE_GOES_ON.test(after);
  return isPhrase && !after.trim();
}

/** Closes the gaps that removals leave. */
const tidy = (text: string) =>
  text
    .replace(/`+|\*{2,}|[【】]/g, "")
    .replace(/\s+/g, " ")
    .replace(/[(（] ?[)）]/g, "")
    .replace(/ ?\|/g, ",")
    .replace(/ +(?=[,.;:!?](?:\s|$)|[，。！？；、])|(?<=[，。！？；、]) +/g, "")
    .replace(/^(?:[\s,;:!?，。！？；、~～]|\.(?!\d))+/, "")
    .replace(/ {2,}/g, " ")
    .trim();

export function readScript(text: string): Script {
  let cue: Partial<Cue> | undefined;
  function noteCue(word: string): boolean {
    const found = findCue(word) ?? findCue(word.replace(/s$/, "")) ?? findCue(word.replace(/es$/, ""));
    if (found) cue = { ...found, ...cue };
    return found !== undefined;
  }
  const display = text.replace(CUE_TAG, (tag, word: string) => (noteCue(word) ? "" : tag));
  const plain = MARKUP.reduce((rest, [pattern, kept]) => rest.replace(pattern, kept), display);
  const spoken = withoutFaces(plain).replace(
    ASIDE,
    (aside, starred: string | undefined, bracketed: string, at: number, whole: string) => {
      const inner = starred ?? bracketed;
      const end = at + aside.length;
      const [before, after] = [whole.slice(Math.max(0, at - 40), at), whole.slice(end, end + 40)];
      if (!isDirection(inner, starred !== undefined, before, after)) return starred ?? aside;
      noteCue(inner);
      return " ";
    },
  );
  const speech = tidy(spoken);
  return { display, speech: /[\p{L}\p{N}]/u.test(speech) ? speech : "", cue };
}

/** What should be read aloud: the text without markup, code, stage directions, faces, emoji and URLs. */
export const toSpeech = (text: string): string => readScript(text).speech;
