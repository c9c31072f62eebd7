export { bm25, bm25Rarity, countTerms } from "./bm25.ts";
export { pointsByMeaning } from "./fusion.ts";
export { type QueryWord, queryTerms, queryWords, stemTerms, textTerms } from "./languages.ts";
export { byPlace, checkIndexEntries, mergeListings, type Place } from "./listing.ts";
export { byScore, createShortlist, fuseRankings } from "./ranking.ts";
export { createTermIndex, type TermIndex } from "./term-index.ts";
export { tokenize, tokenizeQuery } from "./tokenize.ts";
export { checkVector, unitScale } from "./vector.ts";
export { createVectorIndex, type VectorIndex } from "./vector-index.ts";
