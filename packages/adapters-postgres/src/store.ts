import { randomUUID } from "node:crypto";
import { GreenroomError, type MoveTarget, type Presence, type Store, storeKey } from "@greenroom/core";
import { createCommits } from "./commit.ts";
import { createDatabase } from "./database.ts";
import { Delivery } from "./delivery/delivery.ts";
import { fileStore } from "./files.ts";
import { logReader } from "./logs.ts";
import { logProgress } from "./migrate.ts";
import type { PostgresPool } from "./pool.ts";
import { purge } from "./purge.ts";
import { moveTarget } from "./receive.ts";
import { createRecords } from "./records.ts";
import { textIndex } from "./text.ts";
import { vectorStore } from "./vectors.ts";

/** Options of {@link postgresStore}. */
export interface PostgresStoreOptions {
  /** Holds the store's tables, and with `_boss` added, those of pg-boss. The default is `greenroom`. */
  readonly schema?: string;
  /** How long a call waits for the server before it fails. The default is 10 seconds. */
  readonly timeoutMs?: number;
  /** Follows a slow migration of a store from an earlier release. By default it reports to stderr. */
  readonly onMigrate?: (progress: { readonly done: number; readonly total: number }) => void;
}

/** A store in a Postgres database, from {@link postgresStore}. */
export interface PostgresStore extends Store, MoveTarget {
  /** Finishes its commits and frees its connections, whoever retains it. A later call opens them again. */
  close(): Promise<void>;
}

const invalid = (message: string, hint: string) => new GreenroomError("invalid_options", { message, hint });

/** A bare /, ? or # ends the host, so the start of a password would be dialled and the rest shown in errors. */
const CUT_PASSWORD = /^\w+:\/\/[^/?#]*(?:#|\/[^?]*@|\?[^=]*@)/;

function checkSource(source: unknown): void {
  const isUrl = typeof source === "string" && /^postgres(ql)?:\/\//.test(source);
  if (!isUrl && typeof Object(source).totalCount !== "number") {
    const hint =
      'Pass a URL such as "postgres://user:password@host/database", or a Pool from the package pg.';
    throw invalid("postgresStore needs a Postgres URL or a pool.", hint);
  }
  if (isUrl && CUT_PASSWORD.test(source)) {
    const hint = "In a password, write / as %2F, ? as %3F and # as %23, or set PGPASSWORD instead.";
    throw invalid("The Postgres URL has a character that must be escaped.", hint);
  }
}

function withDefaults({
  schema = "greenroom",
  timeoutMs = 10_000,
  onMigrate = logProgress(schema),
  ...unknown
}: PostgresStoreOptions) {
  const [stray] = Object.keys(unknown);
  if (stray)
    throw invalid(
      `postgresStore has no option "${stray}".`,
      "Its options are schema, timeoutMs and onMigrate.",
    );
  if (!/^(?!pg_)[a-z_][a-z0-9_]{0,44}$/.test(schema)) {
    throw invalid(
      `The schema is "${schema}".`,
      "Use up to 45 lower-case letters, digits and underscores, without pg_ in front.",
    );
  }
  if (!(typeof timeoutMs === "number" && timeoutMs > 0 && timeoutMs < 2 ** 31)) {
    throw invalid(`timeoutMs is ${timeoutMs}.`, "Pass a positive number of milliseconds.");
  }
  if (typeof onMigrate !== "function")
    throw invalid("onMigrate is not a function.", "Pass a function that takes { done, total }.");
  return { schema, timeoutMs, onMigrate };
}

/**
 * A store on Postgres with pgvector, which any number of machines may share. It connects and makes its tables on
 * first use. A pool of your own is never closed. Give it a `connectionTimeoutMillis`, and its own TLS settings. A URL
 * gives a pool of ten connections, and one more that listens.
 *
 * Every commit is synced, whatever `sync` or the server's `synchronous_commit` say. Index keys and search terms are
 * stored as hashes, which until they are overwritten can confirm a guess at erased words.
 *
 * @example
 * ```ts
 * import { postgresStore } from "greenroom/postgres";
 *
 * const store = postgresStore("postgres://localhost/mira", { schema: "greenroom" });
 * ```
 */
export function postgresStore(
  source: string | PostgresPool,
  options: PostgresStoreOptions = {},
): PostgresStore {
  checkSource(source);
  const { schema, timeoutMs, onMigrate } = withDefaults(options);
  const database = createDatabase(source, { schema, timeoutMs, onMigrate });
  const commits = createCommits(database, timeoutMs);
  const records = createRecords(database);
  const delivery = new Delivery(database, schema);
  // A broken connection does not prove that its process has ended, so leases are always waited out.
  const presence: Presence = { process: randomUUID(), hasEnded: async () => false };
  const users = new Set<object>();

  async function close(): Promise<void> {
    await Promise.all([delivery.close(), commits.settled(), records.settled()]);
    await database.close();
  }

  function retain(): () => Promise<void> {
    const release = async () => {
      if (users.delete(release) && users.size === 0) await close();
    };
    users.add(release);
    return release;
  }

  const open = (tenant: string): Store => ({
    tenant,
    records: records.reader(tenant),
    logs: logReader(database, tenant),
    text: textIndex(database, tenant),
    vectors: vectorStore(database, tenant),
    files: fileStore(database, tenant),
    watcher: delivery.watcher(tenant),
    presence,
    commit: (writes) => commits.commit(tenant, writes),
    scope: (name) => open(`${tenant}/${storeKey(name)}`),
    purge: () => purge(database),
    retain,
  });
  return { ...open(""), ...moveTarget(database), close };
}
