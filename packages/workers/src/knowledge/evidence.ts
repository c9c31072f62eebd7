import { type Citation, clip, queryTerms, textTerms } from "@greenroom/core";
import { citationId, type QueryResult, type RegisteredTable, type WebResult } from "@greenroom/rag";

/** A passage, the result of a query or a web page, as the worker's model is shown it. */
export interface Evidence extends Citation {
  /** Goes with any answer that cites it. */
  readonly caveat?: string;
}

/** @limit Tables shown to the knowledge worker */
const MOST_TABLES = 10;
const MOST_COLUMNS = 50;
const ROWS_LENGTH = 12_000;
const CELL_LENGTH = 1_000;

export function rowsEvidence(sql: string, { columns, rows, truncated, tables }: QueryResult): Evidence {
  const lines: string[] = [];
  let room = ROWS_LENGTH;
  for (const row of rows) {
    const line = row
      .map((value) => clip(String(value ?? "NULL"), CELL_LENGTH).replace(/\s+/g, " "))
      .join(" | ");
    room -= line.length;
    if (room < 0 && lines.length > 0) break;
    lines.push(line);
  }
  const isCut = truncated || lines.length < rows.length;
  const cut = isCut
    ? [`Only the first ${lines.length} rows of the result were read. More rows matched.`]
    : [];
  const doubts = tables.flatMap(({ title, warnings = [] }) => warnings.map((each) => `In ${title}: ${each}`));
  const caveat = [...cut, ...doubts].join("\n") || undefined;
  const text = [sql, "", columns.join(" | "), ...lines, ...(caveat ? ["", caveat] : [])].join("\n");
  const titles = [...new Set(tables.map(({ title }) => title))];
  return {
    id: citationId(text),
    title: titles.join(", "),
    text,
    documentId: tables[0]?.documentId,
    section: tables.map(({ name }) => name).join(", "),
    caveat,
  };
}

export const webEvidence = ({ title, url, text }: WebResult): Evidence => ({
  id: citationId(url + text),
  title,
  url,
  text,
  caveat: "This comes from the web, not from the documents.",
});

/** The `count` that share most words with the question, in their own order. */
function mostRelevant<Item>(
  items: readonly Item[],
  count: number,
  question: string,
  textOf: (item: Item) => string,
) {
  if (items.length <= count) return items;
  const asked = new Set(queryTerms(question));
  const scored = items.map((item) => ({
    item,
    score: new Set(textTerms(textOf(item)).filter((term) => asked.has(term))).size,
  }));
  const kept = new Set(
    scored
      .sort((a, b) => b.score - a.score)
      .slice(0, count)
      .map(({ item }) => item),
  );
  return items.filter((item) => kept.has(item));
}

function describeTable(
  { name, title, rowCount, columns, sample }: RegisteredTable,
  question: string,
): string {
  const lines = columns.map(({ name, type, unit }, at) => {
    const examples = new Set(sample.flatMap((row) => (row[at] === null ? [] : JSON.stringify(row[at]))));
    const kind = unit === "%" ? `${type}, a fraction: 12% is 0.12` : unit ? `${type}, in ${unit}` : type;
    return `  "${name}" (${kind}) ${[...examples].join(", ")}`;
  });
  const shown = mostRelevant(lines, MOST_COLUMNS, question, (line) => line);
  const rest = lines.length > shown.length ? [`  and ${lines.length - shown.length} more columns`] : [];
  return [`"${name}", ${rowCount} rows, from ${title}`, ...shown, ...rest].join("\n");
}

/** The tables that the planner is shown, with example values. Empty if there are none. */
export function describeTables(tables: readonly RegisteredTable[], question: string): string {
  const described = tables.map((table) => describeTable(table, question));
  return mostRelevant(described, MOST_TABLES, question, (text) => text).join("\n\n");
}
