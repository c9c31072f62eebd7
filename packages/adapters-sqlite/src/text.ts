import { createTermIndex, type TermIndex, type TextIndex, type Write } from "@greenroom/core";
import type { Connection } from "./connection.ts";
import type { IndexKind, Mirrors } from "./mirrors.ts";
import { putEntry, removeEntry } from "./search-entries.ts";
import { packTerms, unpackTerms } from "./terms.ts";

export const TEXT: IndexKind<TermIndex, string> = {
  create: createTermIndex,
  add: (index, id, terms, audience) => index.set(id, unpackTerms(terms), audience),
};

export function writeText(sql: Connection, tenant: string, write: Extract<Write, { index: string }>): void {
  const name = { tenant, kind: "text", name: write.index } as const;
  if (write.op === "index") putEntry(sql, sql.intern(name), write, packTerms(write.terms));
  else removeEntry(sql, sql.lookUp(name), write.id);
}

export const textIndex = (mirrors: Mirrors<TermIndex>, tenant: string): TextIndex => ({
  search: async (name, query) => (await mirrors.current({ tenant, kind: "text", name })).search(query),
});
