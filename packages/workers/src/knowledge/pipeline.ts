import type { WorkerContext } from "@greenroom/core";
import { type Attempt, answerFrom, unlessMalformed } from "./answer.ts";
import { PLAN, type Plan, promptOf, REWRITE, REWRITE_BEFORE_WEB } from "./prompts.ts";
import type { KnowledgeTools, Retrieved, webTool } from "./tools.ts";

export interface Pipeline {
  readonly tools: KnowledgeTools;
  readonly verify: boolean;
  readonly asks: boolean;
  readonly web: ReturnType<typeof webTool> | undefined;
}

interface Inquiry extends Pipeline {
  readonly context: WorkerContext;
  /** As the planner is shown them. */
  readonly tables: string;
}

const NOTHING = "Nothing was found.";
const DETAIL = { name: "detail", label: "More detail", kind: "text" } as const;

const retrieve = ({ context, tools }: Inquiry, { query, sql }: Plan): Promise<Retrieved> =>
  sql ? context.call(tools.query, { sql }) : context.call(tools.search, { query });

const attempt = async (
  { context, verify }: Inquiry,
  question: string,
  found: Retrieved,
  correction?: string,
): Promise<Attempt> =>
  found.evidence.length > 0
    ? answerFrom(context, { question, evidence: found.evidence, correction, verify })
    : { problem: found.problem ?? NOTHING };

/** With no tables there is nothing to choose, and the character has already put the question in its own words. */
async function plan({ context, tables }: Inquiry, question: string): Promise<Plan> {
  const planned =
    tables && (await unlessMalformed(context.generate({ ...PLAN, prompt: promptOf({ tables, question }) })));
  return planned || { query: question };
}

/** One try, and if that falls short one more under a rewritten plan. */
async function fromDocuments(inquiry: Inquiry, question: string): Promise<Attempt & { allowsWeb?: boolean }> {
  const { context, tables } = inquiry;
  const firstPlan = await plan(inquiry, question);
  const found = await retrieve(inquiry, firstPlan);
  const first = await attempt(inquiry, question, found);
  if ("answer" in first) return first;

  const prompt = promptOf({
    tables,
    question,
    first_try: firstPlan.sql || firstPlan.query,
    problem: first.problem,
  });
  const rewritten = await unlessMalformed<Plan & { forbidsWeb?: boolean }>(
    context.generate({ ...(inquiry.web ? REWRITE_BEFORE_WEB : REWRITE), prompt }),
  );
  const { query, sql } = rewritten ?? { query: question };
  let more = await retrieve(inquiry, { query, sql: tables && sql });
  if (tables && sql && more.evidence.length === 0) more = await retrieve(inquiry, { query });
  const fresh = more.evidence.filter(({ id }) => !found.evidence.some((seen) => seen.id === id));
  // Unless the model has read the question and seen no objection, it is not sent anywhere.
  const allowsWeb = rewritten?.forbidsWeb === false;
  if (fresh.length === 0 && !first.rejected) return { ...first, allowsWeb };
  const evidence = [...fresh, ...found.evidence];
  return {
    ...(await attempt(inquiry, question, { evidence }, first.rejected ? first.problem : undefined)),
    allowsWeb,
  };
}

async function fallBack(
  inquiry: Inquiry,
  question: string,
  allowsWeb: boolean,
): Promise<Attempt | undefined> {
  const { context, web, asks } = inquiry;
  // The question alone is sent: a rewritten query may hold words from the documents.
  if (web && allowsWeb) return attempt(inquiry, question, await context.call(web, { query: question }));
  if (!asks) return undefined;
  const { detail } = await context.ask(
    "The documents do not answer this yet. Can you say more, or put it another way?",
    [DETAIL],
  );
  const fuller = `${question}\n${detail}`;
  return attempt(inquiry, fuller, await retrieve(inquiry, await plan(inquiry, fuller)));
}

/** Plans, retrieves or queries, falls back, and finalizes. A draft that fails its check never leaves. */
export async function answerQuestion(
  pipeline: Pipeline,
  question: string,
  context: WorkerContext,
): Promise<string> {
  const inquiry = {
    ...pipeline,
    context,
    tables: await context.call(pipeline.tools.tables, { query: question }),
  };
  const own = await fromDocuments(inquiry, question);
  const last = "answer" in own ? own : ((await fallBack(inquiry, question, own.allowsWeb === true)) ?? own);
  if ("problem" in last) {
    return context.insufficient(
      last.rejected ? "No answer could be backed by the sources." : "The sources do not answer this.",
    );
  }
  for (const { caveat: _, ...citation } of last.cited) context.cite(citation);
  return last.answer;
}
