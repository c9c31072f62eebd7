import { anyOf } from "@greenroom/core";

const words = (list: string): string[] => list.trim().split(/\s+/);
const groups = (list: string): string[][] => list.split(",").map(words);

/** Forms of one word that stemming misses, and plain synonyms. A search for one also looks for the others. */
export const SAME_WORDS: readonly (readonly string[])[] = groups(`
  become became, begin began begun start, break broke broken, bring brought, build built, buy bought purchase,
  catch caught, choose chose chosen, come came, draw drew drawn, drink drank drunk, drive drove driven,
  eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
  forget forgot forgotten, get got gotten, give gave given, go went gone, grow grew grown, hear heard,
  hide hid hidden, hold held, keep kept, know knew known, lead led, leave left, lend lent, lose lost,
  make made, meet met, pay paid, ride rode ridden, run ran, see saw seen, sell sold, send sent, shoot shot,
  sing sang sung, sleep slept, speak spoke spoken, spend spent, steal stole stolen, swim swam, take took taken,
  teach taught, tell told, think thought, throw threw thrown, wake woke, wear wore worn, win won,
  write wrote written,
  child children kid, person people, woman women, man men, foot feet, tooth teeth, mother mom mum mama,
  father dad papa, grandmother grandma granny, grandfather grandpa, family fam, friend buddy pal,
  photo picture pic photograph, movie film, favorite favourite fave fav, color colour, holiday vacation,
  birthday bday, bike bicycle, apartment flat, home house, shop store, gift present, university college uni,
  job work career, trip travel journey, finish complete, recommend suggest, advice tip, sick ill,
  injury injured hurt, scared afraid fear, business company, competition contest tournament,
  妈妈 母亲 老妈, 爸爸 父亲 老爸, 妻子 老婆, 丈夫 老公, 孩子 小孩, 工作 上班 职业, 旅行 旅游, 照片 图片,
  喜欢 爱, 讨厌 不爱, 生病 感冒, 购买 买`);

/** A general word, then things that it covers. A search for the first also looks for the rest. */
export const COVERED_WORDS: readonly (readonly string[])[] = groups(`
  pet dog puppy pup cat kitten rabbit hamster parrot turtle snake, animal pet dog cat bird horse fish,
  dog puppy pup, cat kitten kitty, parent mom mother dad father, sibling brother sister,
  family mom mother dad father parent sister brother son daughter kid wife husband grandma grandpa,
  child son daughter baby, children son daughter baby, kid son daughter baby,
  partner wife husband girlfriend boyfriend, relationship single married partner girlfriend boyfriend,
  married wedding wife husband, hobby enjoy passion, live moved home,
  sport football soccer basketball tennis baseball hockey swimming golf surfing skiing,
  exercise workout gym yoga running, outdoor hiking camping fishing climbing,
  instrument guitar piano violin drums flute, music song band concert album, book novel read author,
  art painting drawing sculpture, food meal dish recipe cook, meal breakfast lunch dinner,
  dessert cake pie cookie pudding chocolate, drink tea coffee beer wine juice, vehicle car truck bike,
  health doctor hospital sick injury, school college class university, education school college degree,
  language english chinese spanish french german japanese, visit trip went, attend went,
  event festival party conference concert,
  宠物 猫 狗 兔子 仓鼠, 家人 爸爸 妈妈 哥哥 姐姐 弟弟 妹妹, 运动 跑步 游泳 篮球 足球 健身,
  乐器 吉他 钢琴, 饮料 茶 咖啡 可乐, 爱好 喜欢, 住 搬`);

/** Words in which anyone might phrase a fact. They show neither where it came from nor that it is true. */
export const FRAME_WORDS: readonly string[] = words(`
  like love enjoy prefer dislike hate want plan hope feel think say said live work use own name call go went
  get got make made favorite favourite new now also really usually often currently recently former formerly
  previously longer will about around after before since until up out one last next day week month year
  喜欢 喜 欢 爱 讨厌 觉得 想 打算 计划 住 住在 叫 名叫 养 现在 目前 已经 曾经 以前 最近 经常 一个 一 不 很
  年 月 日 号`);

/** Words that any reminder may have, whatever it is about. */
export const REMINDING_WORDS: readonly string[] = words("remind reminder ping tell ask later 提醒 告诉");

/** Words that two tellings of one fact may differ in. */
export const FILLER_WORDS: ReadonlySet<string> = new Set(words("a an the really very just"));

export const NEGATION = anyOf(/\b(?:not|no|never|cannot|without)\b|n['’]t\b/, /[不没沒别別无無未]/);

export const FIRST_PERSON = anyOf(/\b(?:i|im|me|my|mine|we|our)\b/, /[我俺私僕]/);

/** Speaks of somebody else without naming them. */
export const THIRD_PERSON = anyOf(/\b(?:he|him|his|she|hers?|they|them|theirs?)\b/, /[他她]/);

/** Says that something holds beside what was known. */
export const ADDITION = anyOf(/\b(?:also|too|as well|another|second|besides)\b/, /也|还|還|另外|兼/);

/** Says that what was known has stopped holding. */
export const CHANGE = anyOf(
  /\b(?:no longer|any ?more|used to|instead|moved?|quit|left|stopped|switched|changed|actually)\b/,
  /不再|搬|换|換|改|辞|辭|戒|其实|其實/,
);

/** What a model puts before a way of talking when it writes it as an order. */
export const ORDER_PREFIX =
  /^(?:(?:you (?:can|should) )?(?:use|say|reply with):? |(?:可以)?(?:使用|用|说)[:：]? ?)/i;

export const ASKS_WHEN = anyOf(
  /^when\b|\bwhen (?:did|was|were|is|are|does|do|will)\b|\bhow long\b|\b(?:what|which) (?:year|month|day|date)\b/,
  /什么时候|什麼時候|何时|哪天|哪年|几月|几号|多久/,
);

export const TELLS_WHEN = anyOf(
  /\b(?:yesterday|today|tonight|tomorrow|ago|recently|last|next|weekend|week|month|year|(?:19|20)\d\d)s?\b/,
  /\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b/,
  /[昨今明前后去][天晚年]|[上下这本]个?[周月]|星期|周[一二三四五六日末]|最近|\d[月号日]/,
);

/** By their first three letters. */
export const MONTHS: readonly string[] = words("jan feb mar apr may jun jul aug sep oct nov dec");

const MONTH =
  "(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|" +
  "sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\b";
const DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?\\b";
const YEAR = "(?<year>\\d{4})\\b";

/** Ways to write a day or a month, the most exact first. A bare "may" or "march" is no date. */
export const DATES: readonly RegExp[] = [
  /\b(?<year>\d{4})[-/](?<month>\d{1,2})(?:[-/](?<day>\d{1,2}))?\b/,
  /(?:(?<year>\d{4})年)?(?<!\d)(?<month>\d{1,2})月(?:(?<day>\d{1,2})[日号號]?)?/,
  new RegExp(`\\b${DAY} (?:of )?${MONTH}(?:,? ?${YEAR})?`),
  new RegExp(`\\b${MONTH} ${DAY}(?:,? ?${YEAR})?`),
  new RegExp(`\\b${MONTH},? (?:of )?${YEAR}`),
  new RegExp(`(?<=\\b(?:in|of|during|last|early|late|mid)[ -])${MONTH}`),
];

/** Stretches of time, from so many days ago to so many. */
export const DAYS_AGO: readonly (readonly [RegExp, from: number, to: number])[] = [
  [/\bday before yesterday\b|前天/, 2, 2],
  [/\byesterday\b|\blast night\b|昨[天晚]/, 1, 1],
  [/\blast week(?:end)?\b|上个?(?:周|星期)/, 13, 1],
];
