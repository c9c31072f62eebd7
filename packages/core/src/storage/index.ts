export {
  type Audience,
  audienceKeys,
  canRead,
  narrowAudience,
  ownWordsAudience,
  readerKeys,
  roomAudience,
} from "./audience.ts";
export { type Collection, defineCollection } from "./collection.ts";
export type { MoveTarget, StoreEntry } from "./entries.ts";
export { type Eraser, guardAgainstErasure, leaveTombstone, type Source, sourceKey } from "./erasure.ts";
export { escapeId, unescapeId } from "./escape.ts";
export { storeKey } from "./key.ts";
export { isAbandoned, LEASE_MS, LEASE_RENEW_MS, type Lease } from "./lease.ts";
export {
  eraseAllFiles,
  eraseRoomFiles,
  type RoomFile,
  type RoomFiles,
  readAll,
  roomFiles,
} from "./room-files.ts";
export type {
  Bytes,
  CommitResult,
  FileStore,
  IndexEntry,
  LogEntry,
  LogRange,
  LogReader,
  Match,
  Presence,
  RecordQuery,
  RecordReader,
  Store,
  TextIndex,
  VectorEntry,
  VectorStore,
  Versioned,
  Watcher,
  Write,
} from "./store.ts";
