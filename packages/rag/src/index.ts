export { createKnowledge } from "./create-knowledge.ts";
export { type Question, readQuestions } from "./evaluation/questions.ts";
export { holdsAnswer, type RetrievalScores, scoreRetrieval } from "./evaluation/score.ts";
export type { Added, Knowledge, Preview, UrlSource } from "./knowledge.ts";
export type { Staged } from "./library/ingestion.ts";
export type { AddOptions, FileSource, Labels, Origin, TextSource } from "./library/intake.ts";
export { type DocumentInfo, describeDocument, type ListOptions } from "./library/listing.ts";
export type { WorkOptions } from "./library/publish.ts";
export { DOCUMENT_LIMITS } from "./limits.ts";
export type { KnowledgeOptions } from "./options.ts";
export type { DocumentFile, DocumentFormat, ReadOptions, Section } from "./read/document.ts";
export { DOCUMENT_EXTENSIONS } from "./read/formats.ts";
export { type ReadDocument, readDocument, readOptionsShape } from "./read/read-document.ts";
export { checkFileSize } from "./read/refusals.ts";
export { citationId, citationOf, type Passage, placeLabel } from "./search/passage.ts";
export type { Profile, SearchOptions } from "./search/search.ts";
export type { QueryOptions, QueryResult, RegisteredTable, SqlLimits } from "./tables/query.ts";
export type { Column, TableOptions, TableSchema, Value } from "./tables/table.ts";
export type { Download, UrlPolicy } from "./web/download.ts";
export {
  type SearxngOptions,
  searxngSearch,
  type TavilyOptions,
  tavilySearch,
  type WebResult,
  type WebSearch,
} from "./web/web-search.ts";
