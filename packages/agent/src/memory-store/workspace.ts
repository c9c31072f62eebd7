import type { LogEntry } from "@greenroom/core";
import { restoreFile, type StoredFile, saveFile } from "./files.ts";
import { type Log, restoreLog } from "./logs.ts";
import { type Records, restoreRecords, type SavedRecord } from "./records.ts";
import { createShelf, type SavedShelf, type Shelf } from "./shelf.ts";
import { restoreTexts, type SavedText, type Texts } from "./text.ts";
import { restoreVectors, type SavedVector, saveVectors, type Vectors } from "./vectors.ts";

/** Everything that one scope holds. */
export interface Workspace {
  readonly records: Shelf<Records, readonly SavedRecord[]>;
  readonly logs: Shelf<Log, readonly LogEntry[]>;
  readonly texts: Shelf<Texts, readonly SavedText[]>;
  readonly vectors: Shelf<Vectors, readonly SavedVector[]>;
  readonly files: Shelf<StoredFile, readonly string[]>;
}

export type SavedWorkspace = { readonly [Kind in keyof Workspace]: ReturnType<Workspace[Kind]["save"]> };
export type SavedScopes = SavedShelf<SavedWorkspace>;

export const restoreWorkspace = (saved?: SavedWorkspace): Workspace => ({
  records: createShelf(saved?.records, restoreRecords, ({ byId }) => [...byId.values()]),
  logs: createShelf(saved?.logs, restoreLog, ({ entries }) => [...entries]),
  texts: createShelf(saved?.texts, restoreTexts, ({ byId }) => [...byId.values()]),
  vectors: createShelf(saved?.vectors, restoreVectors, saveVectors),
  files: createShelf(saved?.files, restoreFile, saveFile),
});

export const saveWorkspace = ({ records, logs, texts, vectors, files }: Workspace): SavedWorkspace => ({
  records: records.save(),
  logs: logs.save(),
  texts: texts.save(),
  vectors: vectors.save(),
  files: files.save(),
});
