// The words that mark a stage direction in English, Chinese and Japanese. All apply at once.

/** A direction starts with one of these in any form, perhaps after a pronoun or an adverb. */
export const ENGLISH_ACTIONS =
  "blush chuckle cough facepalm gasp giggle grin groan laugh nod pout shrug sigh smirk sniff sob wink yawn";

/** These count only as in "clears", since the bare word may well be stressed: "make it *clear*". */
export const ENGLISH_THIRD_PERSON_ACTIONS =
  "beams blinks bows claps clears cries frowns glances glares hugs hums leans looks mumbles mutters pats " +
  "pauses rolls shakes sips smiles smiling snorts stares stretches tilts waves whispers whispering winces";

export const ENGLISH_LEAD_INS = "she he they [a-z]+ly";

/** A short direction holds one of these anywhere. */
export const CJK_ACTIONS =
  "笑 叹 哭 泣 汗 摸 抱 捂 挠 托腮 点头 摇头 歪头 低头 抬头 扭头 挥手 招手 摊手 眨眼 脸红 小声 轻声 " +
  "耸肩 鼓掌 哈欠 嘟嘴 皱眉 叉腰 凑近 看着 照れ ため息 うなず 首をかしげ 手を振";

/** Faces that are written in letters alone. */
export const LETTER_FACES = ["XD", "xD", "QAQ", "QwQ", "TAT", "OwO", "owo", "UwU", "uwu", "orz", "OTL"];
