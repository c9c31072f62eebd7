const words = (list: string): string[] => list.trim().split(/\s+/);

/** Words that say nothing of what is being looked for. Queries drop them; documents keep them. */
export const STOP_WORDS: ReadonlySet<string> = new Set([
  ...words(`
    a about am an and any are aren as at be because been being both but by can could couldn did didn do does
    doesn doing each for from had hadn has hasn have haven having he her here hers herself him himself his how
    i if in into is isn it its itself just me my myself no nor not of on or our ours ourselves she should
    shouldn so some such than that the their theirs them themselves then there these they this those to too
    very was wasn we were weren what when where which while who whom whose why with would wouldn you your
    yours yourself yourselves`),
  ...words(`
    的 了 是 在 和 与 與 及 或 也 都 就 吗 嗎 呢 吧 啊 呀 么 麼 什 哪 谁 誰 怎 我 你 您 他 她 它 们 們
    这 這 那 个 個 些 有 被 把 什么 什麼 怎么 怎麼 怎样 怎樣 如何 哪里 哪裡 哪儿 哪个 哪個 哪些 多少
    我们 我們 你们 你們 他们 他們 这个 這個 那个 那個 是什 是谁 是誰 是哪 在哪
    我的 你的 他的 她的 它的 的是 我是 你是 我在 你在 有什`),
  ...words("の は が を に へ と で も か ね よ す です ます すか から まで これ それ あれ どこ なに 何"),
  ...words("은 는 이 가 을 를 의 에 도 와 과 요 다 에서"),
]);

/** English endings that are no word of their own: Ann's, we'll. */
export const CLITICS = /(?<=[a-z0-9])['’](?:s|t|d|m|ll|re|ve)\b/g;

/** Letters that people also type without their mark, and that Unicode does not decompose. */
export const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
  ё: "е",
};

/** Marks that writers often leave out. In other scripts a mark makes a different letter. */
export const OPTIONAL_MARKS = /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}])\p{M}+/gu;

/** Character classes of the scripts in which spaces do not bound words. */
export const UNSPACED_SCRIPTS: readonly string[] = [
  "\\p{sc=Han}",
  "\\p{sc=Hiragana}",
  "\\p{sc=Katakana}ー",
  "\\p{sc=Hangul}",
  "\\p{sc=Thai}",
  "\\p{sc=Lao}",
  "\\p{sc=Khmer}",
  "\\p{sc=Myanmar}",
];
