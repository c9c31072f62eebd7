import { anyOf } from "./chat-cues.ts";
import { foldText } from "./read-cues.ts";

/** How requests for work are worded in one language. Patterns are tested against folded text, in linear time. */
interface IntentWording {
  /** By the name of the built-in worker that does it. */
  readonly requests: Readonly<Record<string, RegExp>>;
  /** Ends the text before a request that is taken back. */
  readonly negation: RegExp;
}

const ENGLISH: IntentWording = {
  requests: {
    knowledge:
      /\b(?:look (?:it |this |that )?up|search (?:for|the|online)|web search|knowledge base|(?:in|check|according to) (?:the|our|your) (?:docs|documents?|manual|handbook))\b/,
    memory:
      /\b(?:(?<!\b(?:i|you|we) )remember (?:that|this|my|i)|(?:don'?t|do not|never) forget (?:that|my|i)|(?<!\bi )forget (?:that|what|my|about me|everything))\b/,
    document:
      /\b(?:add|import|upload|index|delete|remove|list) (?:[\w']+ ){0,2}(?:documents?|docs|pdfs?|spreadsheets?)\b/,
    profile:
      /\b(?:change|update|edit|set) your (?:name|persona|personality|profile|description|speaking style)\b|\brename yourself\b/,
    voice:
      /\b(?:(?:read|say) (?:[\w']+ ){0,3}(?:aloud|out loud)|text[ -]to[ -]speech|tts|transcribe|(?:clone|train) (?:[\w']+ ){0,2}voice)\b/,
    rvc: /\b(?:rvc|voice conversion|ai cover|convert (?:[\w']+ ){0,2}(?:voice|song|vocals)|(?:separate|isolate) (?:the )?vocals)\b/,
    live2d: /\b(?:live ?2d|vtube ?studio|(?:change|switch) your avatar)\b/,
    config:
      /\b(?:change|update|show|check|switch) (?:the|your) (?:settings?|config|configuration|provider|language model)\b/,
  },
  negation:
    /(?:\b(?:do|does|did|should|must|wo)n'?t|(?<!\bwhy )\bnot|\bnever|\bno(?: need)?|\bstop|\bwithout|\binstead of|\brather than) (?!forget|hesitate)(?:[\w']+ ){0,3}$/,
};

/** Simplified and traditional forms. */
const CHINESE: IntentWording = {
  requests: {
    knowledge: /查一下|查查|搜索|搜[寻尋]|搜一下|[联聯][网網]|上[网網]查|知[识識][库庫]|[资資]料[库庫]/,
    memory: /[记記]住|[记記]一下|[别別]忘[了记記]|忘掉|[删刪]除.{0,6}[记記][忆憶]/,
    document: /(?:上[传傳]|[导導][入]|添加|[删刪]除|列出).{0,6}(?:文[档檔]|文件|[资資]料)/,
    profile: /(?:修改|更新|改).{0,4}(?:人[设設]|性格|你的名字)|把你的(?:名字|人[设設]|性格)改/,
    voice:
      /朗[读讀]|[读讀念]出[来來]|[语語]音合成|[转轉](?:成)?文字|克隆.{0,4}[声聲]音|[训訓][练練].{0,4}音色/,
    rvc: /翻唱|[变變][声聲]|音色[转轉][换換]|人[声聲]分[离離]|分[离離]人[声聲]/,
    live2d: /[虚虛][拟擬]形象|[换換].{0,3}(?:皮套|立[绘繪])/,
    config: /(?:修改|查看|更改|切[换換]).{0,4}(?:配置|[设設]置|[设設]定)/,
  },
  negation:
    /(?:(?<!要)不要|(?<!用)不用|(?<!需)不需要|(?<!想)不想|不必|不[许許准]|[无無]需|[请請]勿|(?<![特分区區个個告级級类類性识識])[别別](?![人的]))(?!忘)[\p{L}\p{N} ]{0,8}$/u,
};

// Every pack applies to every line, so mixed text needs no setting.
const PACKS = [ENGLISH, CHINESE];
const NEGATION = anyOf(...PACKS.map(({ negation }) => negation));
/** A negation does not reach past these, nor past punctuation. */
const CONTRAST = /\b(?:but|just|then|so)\b|但是?|而是|不[过過]|直接|只要/;
const INFLECTION = "(?:e?s|e?d|ing)?";
const NEGATION_REACH = 60;

/** A keyword is a whole word where its script has words, and may be inflected. */
function keywordPattern(keyword: string): RegExp {
  const folded = foldText(keyword);
  const literal = folded.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&") || "(?!)";
  const start = /^\w/.test(folded) ? "\\b" : "";
  return new RegExp(start + literal + (/\w$/.test(folded) ? `${INFLECTION}\\b` : ""), "u");
}

function isNegated(folded: string, position: number): boolean {
  const before = folded.slice(Math.max(0, position - NEGATION_REACH), position);
  return NEGATION.test(before.split(CONTRAST).at(-1) ?? "");
}

/**
 * Returns the function that names the workers whose work a text seems to ask for, or undefined if no text
 * could. A worker is known by its own `keywords`, and a built-in one also by the locale packs.
 */
export function createIntentReader(
  workers: readonly { readonly name: string; readonly keywords?: readonly string[] }[],
): ((text: string) => string[]) | undefined {
  const known = workers.flatMap(({ name, keywords = [] }) => {
    const packed = PACKS.flatMap(({ requests }) => (Object.hasOwn(requests, name) && requests[name]) || []);
    const patterns = [...packed, ...keywords.map(keywordPattern)];
    return patterns.length > 0 ? { name, pattern: new RegExp(anyOf(...patterns), "gu") } : [];
  });
  if (known.length === 0) return undefined;
  const any = anyOf(...known.map(({ pattern }) => pattern));
  return (text) => {
    const folded = foldText(text.replaceAll("\n", "; "));
    if (!any.test(folded)) return [];
    const isAskedFor = (pattern: RegExp) =>
      [...folded.matchAll(pattern)].some(({ index }) => !isNegated(folded, index));
    return known.filter(({ pattern }) => isAskedFor(pattern)).map(({ name }) => name);
  };
}
