import {
  containsName,
  foldText,
  isQuestion,
  type Line,
  type Person,
  STOP_WORDS,
  splitSentences,
  tokenize,
} from "@greenroom/core";
import { namesAnyOf } from "./language.ts";
import { echoesOf, isCode, tellingTerms, traceableTerms } from "./tracing.ts";
import { FIRST_PERSON, THIRD_PERSON } from "./wording.ts";

/** A person, with every name that they have gone by. */
export interface Named {
  readonly personId: string;
  readonly names: readonly string[];
}

const ONE_CASED_WORD = /^[\p{Lu}\p{Ll}]+$/u;
/** Fewer words than this of a message may turn up in a sentence by chance. */
const GIST_WORDS = 3;
const SENTENCE_START = /(?:^|[.!?\n])\P{L}*\p{Lu}/gu;

/**
 * Whether a text uses a name as a name. An everyday word, such as Will, needs its capital, and one such as The
 * must not owe that to opening a sentence. Models write every name with its capital, so in their text Bill does too.
 */
export function usesName(text: string, name: string, byModel = false): boolean {
  if (!namesAnyOf(text, [name])) return false;
  if (!ONE_CASED_WORD.test(name)) return true;
  const lower = name.toLowerCase();
  const hasCapitals = name !== lower && text !== text.toLowerCase();
  if (tellingTerms(name).size > 0 && !(byModel && hasCapitals)) return true;
  const written = STOP_WORDS.has(lower) ? text.replace(SENTENCE_START, (start) => start.toLowerCase()) : text;
  const capitalised = lower.replace(/^./u, (first) => first.toUpperCase());
  return containsName(written, capitalised) || (name !== lower && containsName(written, name));
}

export const pointsTo = ({ mentions, replyTo, text, turn }: Line, { personId, names }: Named): boolean =>
  mentions?.includes(personId) ||
  replyTo?.personId === personId ||
  names.some((name) => usesName(text, name, turn !== undefined));

export const speaksOfAnother = ({ text }: Line): boolean => THIRD_PERSON.test(foldText(text));

const isClaim = (sentence: string) => !isQuestion(foldText(sentence));
const isOfSelf = (sentence: string) => isClaim(sentence) && FIRST_PERSON.test(foldText(sentence));

/** What is being erased of one person, as far as one room could know it. */
export interface ErasedWords extends Named {
  /** The texts of their erased messages. */
  readonly said: readonly string[];
  /** What was remembered of them. */
  readonly facts: readonly string[];
  /** The names of the character and of others in the room, which give nothing away. */
  readonly otherNames: readonly string[];
  /** Whether the erased messages brought a term into their room. */
  introduced(term: string): Promise<boolean>;
  /** Whether one message of theirs that stays has all of these terms. */
  isStillSaid(terms: readonly string[]): Promise<boolean>;
}

/** Something that the character wrote, with what led up to it. */
export interface Exchange {
  readonly line: Line;
  /** The few lines before it. */
  readonly nearby: readonly Line[];
  /** The message that it answers. */
  readonly question?: Line;
  /** That message is being erased too. */
  readonly questionGoes: boolean;
  /** An erased message was in its prompt. */
  readonly sawErased: boolean;
  /** It was written before the erased messages, and so can only repeat an earlier telling that has gone too. */
  readonly isEarlier?: boolean;
  /** Earlier messages that stay, and that it may be retelling instead. */
  readonly alternatives?: readonly Line[];
  /** Its terms that the person also uses in messages that stay. */
  readonly habitual?: readonly string[];
}

/**
 * The sentences of `alternatives` that a line retells: it names or answers their speaker, and has a word of theirs
 * that is not being erased. If it names the erased person, only someone of that name can be meant instead.
 */
function retold(
  { line, question, alternatives = [] }: Exchange,
  person: Named,
  erased: ReadonlySet<string>,
): string {
  const fresh = [...traceableTerms(line.text)].filter((term) => !erased.has(term));
  const isMeant = ({ id, name }: Person) =>
    pointsTo(line, person)
      ? person.names.includes(name)
      : id === question?.from?.id || usesName(line.text, name, true);
  return alternatives
    .flatMap(({ from, text }) => (from && isMeant(from) ? splitSentences(text) : []))
    .filter((sentence) => isOfSelf(sentence) && tokenize(sentence).some((term) => fresh.includes(term)))
    .join("\n");
}

/** Tells, with no model, whether the character's line gives erased words away. See docs/reference/memory.md. */
export function repeatsOf(words: ErasedWords): (exchange: Exchange) => Promise<boolean> {
  const { personId, facts } = words;
  const names = [...words.names, ...words.otherNames];
  const nameTerms = new Set(tokenize(names.join("\n")));
  const keyTerms = (text: string) => [...traceableTerms(text)].filter((term) => !nameTerms.has(term));
  const sentences = [...new Set(words.said.flatMap((text) => splitSentences(text)))];
  const said = new Set(sentences.flatMap(keyTerms));
  const erased = new Set([...said, ...facts.flatMap(keyTerms), ...nameTerms]);
  const claims = sentences.filter(isClaim);
  const shortClaims = claims.map(keyTerms).filter((terms) => terms.length === 2);
  const [ofFact, ofSelf, ofClaim, ofAny] = [
    echoesOf(facts, names),
    echoesOf(sentences.filter(isOfSelf), names),
    echoesOf(claims, names),
    echoesOf(sentences, names),
  ];

  /** Whether a sentence is mostly in the words of a lone erased message, as a summary of it would be. */
  async function givesGist(sentence: string, spared: ReadonlySet<string>): Promise<boolean> {
    if (words.said.length !== 1) return false;
    const terms = keyTerms(sentence);
    const shared = terms.filter((term) => said.has(term) && !spared.has(term));
    return shared.length >= Math.max(GIST_WORDS, terms.length / 2) && !(await words.isStillSaid(shared));
  }

  return async (exchange) => {
    const { line, nearby, question, questionGoes, sawErased, isEarlier, habitual = [] } = exchange;
    const { text } = line;
    // A command answers from its records, so beside their name any word of theirs came from them.
    const answersCommand = line.kind === "message" && line.request !== undefined;
    if (answersCommand && pointsTo(line, words) && keyTerms(text).some((term) => said.has(term))) return true;
    const pair = question ? [question, line] : [line];
    const theirs = nearby.filter(({ from }) => from?.id === personId);
    const answersThem = question?.from?.id === personId;
    const hasPronoun = pair.some(speaksOfAnother);
    const isNamedNearby = [...pair, ...nearby].some((each) => pointsTo(each, words));
    const isNamed = hasPronoun ? isNamedNearby : pair.some((each) => pointsTo(each, words));
    // An answer in the words of a question that stays gives nothing away, unless it pins them on someone else.
    const asked = (pinsThem: boolean) =>
      questionGoes || (pinsThem && !answersThem) ? "" : (question?.text ?? "");
    const explained = retold(exchange, words, erased);

    if (answersThem && questionGoes && ofAny(text, true, "", explained)) return true;
    if (!isEarlier) {
      if (ofFact(text, isNamedNearby || theirs.length > 0, asked(isNamedNearby), explained, habitual))
        return true;
      if (ofSelf(text, isNamed, asked(isNamed), explained, habitual)) return true;
      const inQuestion = new Set(tokenize(asked(isNamed)));
      for (const sentence of isNamed || answersThem ? splitSentences(text) : [])
        if (await givesGist(sentence, inQuestion)) return true;
    }

    // Otherwise it takes a word that they introduced, in a line that has to do with them, or a code in any line.
    const spared = new Set(
      tokenize(`${asked(pointsTo(line, words) || speaksOfAnother(line))}\n${explained}`),
    );
    const shared = keyTerms(text).filter((term) => said.has(term) && !spared.has(term));
    if (shared.length === 0) return false;
    const concernsThem =
      isNamed ||
      (hasPronoun && theirs.length > 0) ||
      (answersThem && (sawErased || ofAny(text, true, asked(false), explained, habitual))) ||
      ofClaim(text, false, asked(false), explained) ||
      shortClaims.some((terms) => terms.every((term) => shared.includes(term)));
    const justSaid = tokenize(
      theirs.flatMap((each) => splitSentences(each.text).filter(isOfSelf)).join("\n"),
    );
    const isTelling = (term: string) =>
      isCode(term) || (!isEarlier && (concernsThem || justSaid.includes(term)));
    for (const term of shared.filter((each) => !habitual.includes(each) && isTelling(each)))
      if (await words.introduced(term)) return true;
    return false;
  };
}
