import type { Feature, FeatureParts, Job, JobDefinition, Jobs } from "@greenroom/core";
import type { Staged } from "./library/ingestion.ts";
import type { AddOptions, FileSource, TextSource } from "./library/intake.ts";
import type { DocumentInfo, ListOptions } from "./library/listing.ts";
import type { Published, WorkOptions } from "./library/publish.ts";
import type { DocumentFile, Parsed, Section } from "./read/document.ts";
import type { ReadDocument, ReadDocumentOptions } from "./sandbox/read-document.ts";
import type { Passage } from "./search/passage.ts";
import type { QueryOptions, QueryResult, RegisteredTable } from "./search/query.ts";
import type { SearchOptions } from "./search/search.ts";
import type { TableSchema } from "./tables/table.ts";
import type { UrlSource } from "./web/naming.ts";

/** A document that was just added to a knowledge base, and whether that changed anything. */
export interface Added extends DocumentInfo {
  readonly change: Published["change"];
}

/** How a file would be read, without storing it: its first passages, its tables and any warnings. */
export interface Preview extends Pick<Parsed, "title" | "format" | "encoding" | "warnings"> {
  /** The first passages, as they would be indexed. */
  readonly passages: readonly Section[];
  readonly tables: readonly TableSchema[];
}

/** Documents and tables to answer from. Pass it to `createCharacter` as `knowledge`, or use it alone. */
export interface Knowledge extends Feature, Required<Pick<FeatureParts, "jobs" | "erase">> {
  /**
   * Searchable once resolved. Adding the same again changes nothing, and a rejection leaves what was there. A search
   * sees either the old version or the new one. If the embedder fails, so does the adding.
   */
  add(source: TextSource, options?: AddOptions): Promise<Added>;
  /** Its id defaults to its name. */
  addFile(source: FileSource, options?: AddOptions): Promise<Added>;
  /**
   * Its id defaults to its address, with a digest in place of any query. Pass an `id` if the query changes between
   * imports, or each one adds a document. No proxy is used.
   */
  addUrl(source: UrlSource, options?: AddOptions): Promise<Added>;
  /** Fetches an address under the `urls` policy, as a file for `preview` or `ingest`. */
  download(source: UrlSource, options?: { signal?: AbortSignal }): Promise<FileSource>;
  /** What adding a file would index. Stores nothing. */
  preview(file: DocumentFile, options?: { signal?: AbortSignal }): Promise<Preview>;
  /** `readDocument` with its readers and OCR. Stores nothing. A character reads the files sent in chat with it. */
  read(file: DocumentFile, options?: ReadDocumentOptions): Promise<ReadDocument>;

  /**
   * Stores a file and starts a durable job that adds it. The job has the progress, and can be retried. It is tried
   * three times. A failed or cancelled file stays listed until it is retried, given again or removed.
   */
  ingest(jobs: Jobs, source: FileSource, options?: AddOptions): Promise<Staged & { job: Job }>;
  /** The first half of `ingest`, for a tool: pass the result to `context.startJob` with `ingestJob`. */
  stage(source: FileSource, options?: AddOptions): Promise<Staged>;
  readonly ingestJob: JobDefinition<Staged>;

  get(id: string, options?: Pick<ListOptions, "audience">): Promise<DocumentInfo | undefined>;
  /** Newest first. */
  list(options?: ListOptions): Promise<DocumentInfo[]>;
  /** Removes a document of any audience, even while it is being added, and purges the store. False if there was none. */
  remove(id: string): Promise<boolean>;

  /** Best first. */
  search(query: string, options?: SearchOptions): Promise<Passage[]>;
  tables(options?: QueryOptions): Promise<RegisteredTable[]>;
  /**
   * Runs one SELECT over `tables()`, in a process that is killed at its limits. Pragmas, the schema table and virtual
   * tables are refused.
   */
  query(sql: string, options?: QueryOptions): Promise<QueryResult>;

  /** Embeds every document that the embedder has not, and counts them. It also starts by itself on first use. */
  reindex(options?: WorkOptions): Promise<number>;
  /** Stops reindexing, and lets go of the store. */
  close(): Promise<void>;
}
