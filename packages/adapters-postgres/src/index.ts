export type { PostgresPool } from "./pool.ts";
export { type PostgresStore, type PostgresStoreOptions, postgresStore } from "./store.ts";
