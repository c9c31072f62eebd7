import MiniSearch from "minisearch";

/** With its default settings: whole words, any of them, ranked by BM25. */
export function indexTexts(texts) {
  const index = new MiniSearch({ fields: ["text"] });
  index.addAll(texts.map((text, id) => ({ id, text })));
  return (query) => index.search(query).slice(0, 10);
}
