const MiB = 2 ** 20;

/** Sizes and times past which a document or a query is refused. */
export const DOCUMENT_LIMITS = {
  /** @limit A file, download or text */
  fileBytes: 100 * MiB,
  /** @limit A DOCX, PPTX, XLSX or EPUB, unpacked */
  unpackedBytes: 500 * MiB,
  /** @limit Files in an archive */
  archiveEntries: 20_000,
  /** @limit Characters taken from one file */
  textLength: 300 * MiB,
  /** @limit Reading one file */
  readMs: 600_000,
  /** @limit Memory for reading one file */
  readMemoryBytes: 4_096 * MiB,
  /** @limit Pages of one file that go through OCR */
  ocrPages: 1_000,
  /** @limit OCR of one picture */
  ocrMs: 180_000,
  /** @limit Columns of a table */
  tableColumns: 1_000,
  /** @limit Tables in a sheet */
  sheetTables: 200,
  queryLength: 32_000,
  /** @limit Characters of a SQL query */
  sqlLength: 12_000,
} as const;

export const inMiB = (bytes: number): string => `${Number((bytes / MiB).toPrecision(4))} MiB`;
