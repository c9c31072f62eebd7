import type { Line } from "../conversation/line.ts";
import { FIRST_PERSON, THIRD_PERSON } from "../locale/memory.ts";
import { foldText, isQuestion } from "../locale/read-cues.ts";
import { tokenize } from "../search/tokenize.ts";
import { splitSentences } from "../text/sentences.ts";
import { namesAnyOf } from "./language.ts";
import { echoesOf, traceableTerms } from "./tracing.ts";

/** A person, with every name that they have gone by. */
export interface Named {
  readonly personId: string;
  readonly names: readonly string[];
}

/** What one person has said in one room, as far as it could be told again. */
export interface OwnWords {
  /** Their sentences in the first person, which stand in for the facts that learning would draw. */
  readonly statements: readonly string[];
  /** The key words that nobody had used there before them. */
  readonly coined: ReadonlySet<string>;
  /** Everyone's names, which give nothing away. */
  readonly names: readonly string[];
}

export const pointsTo = ({ mentions, replyTo, text }: Line, { personId, names }: Named): boolean =>
  mentions?.includes(personId) || replyTo?.personId === personId || namesAnyOf(text, names);

export const speaksOfAnother = ({ text }: Line): boolean => THIRD_PERSON.test(foldText(text));

const statementsIn = (text: string) =>
  splitSentences(text).filter((sentence) => {
    const folded = foldText(sentence);
    return FIRST_PERSON.test(folded) && !isQuestion(folded);
  });

export async function readOwnWords(
  lines: AsyncIterable<Line>,
  personId: string,
  otherNames: readonly string[],
): Promise<OwnWords> {
  const statements = new Set<string>();
  const [used, coined, names] = [new Set<string>(), new Set<string>(), new Set(otherNames)];
  for await (const { from, text } of lines) {
    if (from) names.add(from.name);
    if (from?.id === personId) {
      for (const statement of statementsIn(text)) statements.add(statement);
      for (const term of traceableTerms(text)) if (!used.has(term)) coined.add(term);
    } else for (const term of tokenize(text)) used.add(term);
  }
  for (const term of tokenize([...names].join("\n"))) coined.delete(term);
  return { statements: [...statements], coined, names: [...names] };
}

/**
 * Tells, with no model, whether a text gives away what a person said. `nearby` are the lines that lead up to it,
 * and `question` is the one that it answers.
 */
export function retellingsOf(person: Named, said: readonly OwnWords[]) {
  const echoes = echoesOf(
    said.flatMap(({ statements }) => statements),
    said.flatMap(({ names }) => names),
  );
  return (line: Line, nearby: readonly Line[], question?: Line): boolean => {
    const exchange = question ? [question, line] : [line];
    const theirs = nearby.filter(({ from }) => from?.id === person.personId);
    const hasPronoun = exchange.some(speaksOfAnother);
    const isNamed = [...exchange, ...(hasPronoun ? nearby : [])].some((each) => pointsTo(each, person));
    // Someone else's question stays, so an answer in its words gives nothing away.
    if (echoes(line.text, isNamed, isNamed ? "" : question?.text)) return true;

    const asked = new Set(
      pointsTo(line, person) || speaksOfAnother(line) ? [] : tokenize(question?.text ?? ""),
    );
    const taken = [...traceableTerms(line.text)].filter(
      (term) => !asked.has(term) && said.some(({ coined }) => coined.has(term)),
    );
    if (taken.length === 0) return false;
    if (isNamed || (hasPronoun && theirs.length > 0)) return true;
    const justSaid = tokenize(theirs.flatMap(({ text }) => statementsIn(text)).join("\n"));
    return taken.some((term) => justSaid.includes(term));
  };
}
