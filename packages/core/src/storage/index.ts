export {
  type Audience,
  audienceKeys,
  canRead,
  keyTarget,
  narrowAudience,
  ownWordsAudience,
  readerKeys,
  roomAudience,
} from "./audience.ts";
export { type Collection, defineCollection } from "./collection.ts";
export { CONFLICT, retryOnConflict } from "./conflict.ts";
export type { MoveTarget, StoreEntry } from "./entries.ts";
export {
  type Erasable,
  type ErasedPerson,
  type Eraser,
  type ErasureScope,
  guardAgainstErasure,
  leaveTombstone,
  type Origin,
  type Source,
  type Statement,
  sourceKey,
} from "./erasure.ts";
export { escapeId, unescapeId } from "./escape.ts";
export { storeKey } from "./key.ts";
export { isAbandoned, keepRenewing, LEASE_MS, LEASE_RENEW_MS, type Lease, newLease } from "./lease.ts";
export {
  eraseAllFiles,
  erasePersonFiles,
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
