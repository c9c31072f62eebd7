import { createCharacter, memoryStore } from "greenroom";
import { createKnowledge } from "greenroom/rag";
import { callTool, decide, delegate, raw, reply, scriptedModel } from "greenroom/testing";
import { knowledgeWorker } from "greenroom/workers";
import { describe, expect, onTestFinished, test } from "vitest";

const HANDBOOK = "# Returns\nBoots can be returned within 30 days.\n# Hours\nWe open at nine.";
const SALES = "city,amount\nOslo,1200.5\nOslo,100\nBergen,7";

const textOf = (request) => request.messages.map(({ content }) => content).join("\n");
const firstId = (request) => /<evidence id="(\w+)"/.exec(textOf(request))?.[1];
const claim = (text, quote, id?) => (request) => ({
  claims: [{ text, support: [{ id: id ?? firstId(request), quote }] }],
});
const GOOD = claim("Boots: 30 days.", "returned within 30 days");
const PASS = { unsupported: [], answersQuestion: true };
const NO_CLAIMS = { claims: [] };

/** A character that hands `task` to the worker, whose model gives `answers` in turn. */
async function setUp(
  task,
  answers,
  { tables = false, sql = {}, prepare = async (_) => {}, ...options } = {},
) {
  const store = memoryStore();
  const knowledge = createKnowledge({ store, sql });
  await knowledge.add({ id: "handbook", title: "Handbook", text: HANDBOOK });
  if (tables) await knowledge.addFile({ name: "sales.csv", bytes: Buffer.from(SALES) });
  await prepare(knowledge);
  const left = [...answers];
  const worker = scriptedModel((request) => {
    const next = left.shift();
    return raw(JSON.stringify(typeof next === "function" ? next(request) : next));
  });
  let turns = 0;
  const model = scriptedModel(() => (turns++ ? reply("There.") : delegate("knowledge", task)));
  const workers = [knowledgeWorker({ knowledge, model: worker, ...options })];
  const mira = createCharacter({
    persona: { name: "Mira", description: "A shopkeeper." },
    model,
    store,
    workers,
    learning: false,
  });
  onTestFinished(async () => {
    await mira.close();
    expect(worker.requests).toHaveLength(answers.length);
  });
  const outcome = await mira.hear({
    room: { id: "dm", kind: "direct" },
    from: { id: "u1", name: "Ann" },
    text: task,
  }).outcome;
  return { mira, outcome, asked: worker.requests, told: () => textOf(model.requests.at(-1)) };
}

test("consult searches the same knowledge, and only what the character cites is reported", async () => {
  const store = memoryStore();
  const knowledge = createKnowledge({ store });
  await knowledge.add({ id: "handbook", title: "Handbook", text: HANDBOOK });
  const model = scriptedModel((request) => {
    const id = /Handbook › Hours" cite_as="(\[k\w+\])"/.exec(textOf(request))?.[1];
    return id
      ? reply(`At nine ${id}, says [k00000].`)
      : decide({ action: "consult", query: "opening hours, returns" });
  });
  const mira = createCharacter({
    persona: { name: "Mira", description: "A shopkeeper." },
    model,
    store,
    knowledge,
    learning: false,
  });
  onTestFinished(() => mira.close());
  expect((await mira.hear("When do you open?").outcome).citations).toMatchObject([
    { documentId: "handbook", section: "Hours", text: "# Hours\n\nWe open at nine." },
  ]);
});

describe("the knowledge worker", () => {
  test("answers from a passage in two model calls, and cites it", async () => {
    const { outcome, told } = await setUp("Can boots be returned?", [GOOD, PASS]);
    expect(outcome.citations).toMatchObject([{ documentId: "handbook", section: "Returns" }]);
    expect(told()).toContain(`Boots: 30 days. [${outcome.citations[0].id}]`);
  });

  test("rewrites once when nothing is found, and then refuses", async () => {
    const found = await setUp("Footwear refunds?", [{ query: "boots returned" }, GOOD], { verify: false });
    expect(found.outcome.citations).toHaveLength(1);
    const { outcome, told } = await setUp("Footwear refunds?", [{ query: "sandals" }]);
    expect(outcome.citations ?? []).toEqual([]);
    expect(told()).toContain("not enough evidence");
  });

  test.each([
    ["an id that was not retrieved", [claim("Marmalade.", "30 days", "k00000")]],
    ["a quote that is not there", [claim("Marmalade.", "returned at any time")]],
    ["an empty quote", [claim("Marmalade.", "...")]],
    ["a figure that is not there", [claim("Marmalade, for 60 days.", "30 days")]],
    ["no support", [{ claims: [{ text: "Marmalade.", support: [] }] }]],
    [
      "a claim that the check rejects",
      [claim("Marmalade.", "30 days"), { ...PASS, unsupported: ["Marmalade."] }],
    ],
    ["a check that gives no verdict", [claim("Marmalade.", "30 days"), "Marmalade", "Marmalade"]],
  ])("never passes on an answer with %s", async (_, bad) => {
    const { outcome, told } = await setUp("Can boots be returned?", [...bad, { query: "boots" }, ...bad]);
    expect(told()).toContain("No answer could be backed");
    expect(told()).not.toContain("Marmalade");
    expect(outcome.citations ?? []).toEqual([]);
  });

  test("tells the model its fault, and takes the corrected answer", async () => {
    const answers = [
      claim("60 days.", "30 days"),
      { query: "boots" },
      claim("30 days [k99999].", "WITHIN 30  days"),
      PASS,
    ];
    const { asked, told } = await setUp("Can boots be returned?", answers);
    expect(textOf(asked[2])).toContain("The figure 60 is not in the evidence");
    expect(told()).toMatch(/Result: 30 days\. \[k\w+\]/);
  });

  test("keeps a unit in brackets, which is no citation", async () => {
    const { told } = await setUp("Can boots be returned?", [claim("Any weight [kg].", "30 days"), PASS]);
    expect(told()).toContain("Any weight [kg].");
  });

  test("sees the documents and tables of the asking room, and of no other", async () => {
    const prepare = async (knowledge) => {
      for (const id of ["dm", "other"]) {
        const origin = { characterId: "Mira", room: { id, kind: "direct" }, messageIds: ["m"] };
        await knowledge.addFile(
          { name: `${id}.csv`, bytes: Buffer.from(`gift,n\n${id}kayak,9`) },
          { origin },
        );
      }
    };
    const answers = [{ query: "gift", sql: "SELECT * FROM other" }, { query: "gift" }, NO_CLAIMS];
    const { asked } = await setUp("Which gift?", answers, { prepare });
    expect(textOf(asked[1])).toContain("no such table: other");
    expect(textOf(asked[2])).toContain("dmkayak");
    expect(asked.map(textOf).join()).not.toContain("otherkayak");
  });

  test("plans SQL under the schema, mends it once, and cites the rows", async () => {
    const answers = [
      { query: "sales", sql: "SELECT SUM(total) FROM sales" },
      { query: "sales", sql: "SELECT SUM(amount) FROM sales WHERE city = 'Oslo'" },
      claim("Oslo sold 1,300.50.", "1300.5"),
      PASS,
    ];
    const { outcome, asked } = await setUp("How much did Oslo sell?", answers, { tables: true });
    expect(textOf(asked[0])).toContain('"amount" (real) 1200.5, 100, 7');
    expect(textOf(asked[1])).toContain("no such column: total");
    expect(outcome.citations).toMatchObject([
      { documentId: "sales.csv", text: expect.stringMatching(/^SELECT SUM[\s\S]*1300\.5$/) },
    ]);
  });

  test("says when rows were cut, and takes no query for evidence that read no table", async () => {
    const answers = [
      { query: "x", sql: "SELECT 42" },
      { query: "x", sql: "SELECT city FROM sales" },
      claim("Oslo.", "Oslo"),
      PASS,
    ];
    const { told } = await setUp("Which cities?", answers, { tables: true, sql: { maxRows: 1 } });
    expect(told()).toContain("More rows matched");
  });

  test("says what the table that it added up leaves out", async () => {
    const csv = "city,amount\nOslo,10\nBergen,20\nMolde,about 5\nBodø,30\nAlta,40";
    const prepare = (knowledge) => knowledge.addFile({ name: "tolls.csv", bytes: Buffer.from(csv) });
    const answers = [{ query: "x", sql: "SELECT SUM(amount) FROM tolls" }, claim("It is 100.", "100"), PASS];
    const { told } = await setUp("What do the tolls come to?", answers, { prepare });
    expect(told()).toMatch(
      /It is 100.*In tolls.csv: Column .*amount.* has words for a number in 1 of its rows/s,
    );
  });

  test("searches for the question itself if the planner makes no sense", async () => {
    const { outcome } = await setUp("Can boots be returned?", ["hm", "hm", GOOD, PASS], { tables: true });
    expect(outcome.citations).toMatchObject([{ documentId: "handbook" }]);
  });

  test("can ask for more detail, and goes on without repeating a model call", async () => {
    const { mira, outcome } = await setUp("What about those?", [{ query: "those" }, GOOD, PASS], {
      fallback: "ask",
    });
    expect(outcome.request).toMatchObject({ kind: "input" });
    const resumed = await mira.resume(outcome.request.id, { by: "u1", input: { detail: "boots" } }).outcome;
    expect(resumed.citations).toMatchObject([{ section: "Returns" }]);
  });
});

test.each([
  [{}, true],
  [{ knowledge_search: "disabled" }, false],
  [{ knowledge_search: "confirm" }, false],
  [{ knowledge: "disabled" }, false],
  [{ knowledge_query: "disabled" }, true],
])("under the stored policy %j, consult reads the documents: %s", async (policy, isOpen) => {
  const store = memoryStore();
  const knowledge = createKnowledge({ store });
  await knowledge.add({ id: "handbook", text: HANDBOOK });
  const steps = [callTool("consult", { query: "boots" })];
  const model = scriptedModel(() => steps.shift() ?? reply("There."));
  const workers = [knowledgeWorker({ knowledge })];
  const mira = createCharacter({
    persona: { name: "Mira" },
    model,
    store,
    knowledge,
    workers,
    learning: false,
  });
  onTestFinished(() => mira.close());
  await mira.policy.set(policy);
  await mira.hear("Boots?").outcome;
  const isTaught = model.requests[0].tools?.some((tool) => tool.function.name === "consult") ?? false;
  expect([isTaught, JSON.stringify(model.requests).includes("within 30 days")]).toEqual([isOpen, isOpen]);
});

describe("the web", () => {
  const QUESTION = "When does the ferry open?";
  const ANSWERS = [
    NO_CLAIMS,
    { query: "words from a document", forbidsWeb: false },
    claim("At ten.", "sails at ten"),
    PASS,
  ];

  function standIn() {
    const queries: string[] = [];
    const search = async (query) => {
      queries.push(query);
      return [{ title: "Ferry", url: "https://ferry.test/", text: "It sails at ten." }];
    };
    return { queries, search };
  }

  test("is not searched by default, when the question forbids it, or when the model does not say", async () => {
    const web = standIn();
    await setUp(QUESTION, ANSWERS.slice(0, 2), { web });
    await setUp(QUESTION, [NO_CLAIMS, { query: "ferry", forbidsWeb: true }], { web, fallback: "web" });
    await setUp(QUESTION, [NO_CLAIMS, { query: "ferry" }, { query: "ferry" }], { web, fallback: "web" });
    expect(web.queries).toEqual([]);
    expect(() => knowledgeWorker({ knowledge: web, fallback: "web" })).toThrow(/web: this fallback needs it/);
  });

  test("gets the question alone, and its results pass the same check", async () => {
    const web = standIn();
    const { outcome, told } = await setUp(QUESTION, ANSWERS, { web, fallback: "web" });
    expect([web.queries, outcome.citations]).toMatchObject([[QUESTION], [{ url: "https://ferry.test/" }]]);
    expect(told()).toContain("comes from the web");
  });

  test("can wait for the requester's approval", async () => {
    const web = standIn();
    const { mira, outcome } = await setUp(QUESTION, ANSWERS, { web, fallback: "confirm-web" });
    expect([outcome.request.input, web.queries]).toEqual([{ query: QUESTION }, []]);
    expect(
      (await mira.resume(outcome.request.id, { by: "u1", approve: true }).outcome).citations,
    ).toHaveLength(1);
  });
});
