import { LETTER_FACES } from "./action-words.ts";

const LETTER = "[\\p{sc=Latin}\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Hangul}\\p{sc=Cyrillic}\\p{sc=Arabic}ァ-ヶ]";
/** Letters that serve as arms when they touch a face, unless a word goes on from them. */
const ARM_LETTER = "[ヽヾゞノブっつづ凸]|(?<![a-z])[obdmv](?![a-z])";
const ARM = `(?:[\\\\/_¯^~*><=ﾉﾞｼ٩۶وΣσφψᕕᕗง゜・･\\p{So}\\p{Sk}︵]|(?:${ARM_LETTER})(?![\\p{sc=Hiragana}ァ-ヶー]))`;
const BRACKETED = new RegExp(`${ARM}{0,4}[(（ʕ]([^()（）\\n]{1,20})[)）ʔ]${ARM}{0,4}`, "gu");
const READABLE = new RegExp(
  [
    `${LETTER}{2}`,
    "\\d(?![_.]0)(?<![_.]0)",
    // One sign or letter, as in a list, a unit or "C++".
    "^[a-zα-ω\\p{sc=Han}\\p{Sc}%‰℃][+#]*$",
    // A sum. The same letter on both sides is a pair of eyes.
    "^-?([a-zα-ω]) ?[-+*/=<>,^×÷] ?(?!\\1$)[a-zα-ω]",
  ].join("|"),
  "iu",
);

const BARE = [
  "(?<eye>[\\^>T;=@*oO0xXಠ-])(?:_+|[ω▽∀д])(?:\\k<eye>|[<oO])",
  "[>^]\\.[<^]|\\^[-o]?\\^|>w<|>/{2,}<|(?<!\\b[a-hj-tv-z\\d] )<3+",
  "[:;=]['-]?[)(DPp]+|(?<!\\d ):3|(?<!\\S):[/|O](?!\\S)",
  ...LETTER_FACES,
];
const BARE_FACE = new RegExp(`(?<![A-Za-z\\d_])(?:${BARE.join("|")})(?![A-Za-z\\d_])`, "gu");

/** Emoji, and the box drawing, shapes and notes that decorate chat. Degrees and currencies stay. */
const PICTURES =
  /(?![©®™‼⁉♭♮♯])[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{RI}\u2500-\u27bf︵\u{e0020}-\u{e007f}]|\ufe0f|\u20e3|\u200d(?=\p{Extended_Pictographic})/gu;

export const withoutFaces = (text: string): string =>
  text
    .replace(BRACKETED, (whole, inner: string) => (READABLE.test(inner.trim()) ? whole : " "))
    .replace(BARE_FACE, " ")
    .replace(PICTURES, " ");
