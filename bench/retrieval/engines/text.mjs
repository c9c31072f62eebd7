import { create, insertMultiple, search } from "@orama/orama";
import MiniSearch from "minisearch";

/** Each peer indexes the corpus with its defaults, and gives a function from a query to its ten best ids. */
export async function textEngines(corpus) {
  const orama = create({ schema: { title: "string", text: "string" } });
  await insertMultiple(orama, corpus);
  const mini = new MiniSearch({ fields: ["title", "text"] });
  mini.addAll(corpus);
  const ids = (hits) => hits.slice(0, 10).map(({ id }) => id);
  return {
    Orama: async (term) => ids((await search(orama, { term, limit: 10 })).hits),
    MiniSearch: (query) => ids(mini.search(query)),
  };
}
