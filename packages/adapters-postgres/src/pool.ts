import type { Pool } from "pg";
import { notInstalled } from "./errors.ts";

/** A `Pool` of the package `pg`. Only its outline is given, so that these types need no `@types/pg`. */
export interface PostgresPool {
  query(text: string): Promise<unknown>;
  connect(): Promise<unknown>;
  readonly totalCount: number;
}

/** Without a listener, an idle connection that breaks would end the process. The pool replaces it. */
export const ignore = () => {};

/** Loopback, or the folder of a socket. */
const THIS_MACHINE = /^(localhost|127\.[\d.]+|\[?::1]?|\/.*)$/i;

/** A pool, and how to let go of it. The user's own is never ended. */
export async function openPool(source: string | PostgresPool, timeoutMs: number) {
  if (typeof source !== "string") {
    const pool = (source as Pool).on("error", ignore);
    return { pool, release: async () => void pool.off("error", ignore) };
  }
  const pg = await import("pg").catch(notInstalled("pg"));
  const { host } = new pg.Client(source);
  const pool = new pg.Pool({
    connectionString: source,
    // Left to itself, pg sends everything in the clear. The URL's own `sslmode` overrides this.
    ssl: THIS_MACHINE.test(host) || process.env.PGSSLMODE ? undefined : true,
    fallback_application_name: "greenroom",
    connectionTimeoutMillis: timeoutMs,
    keepAlive: true,
    allowExitOnIdle: true,
  }).on("error", ignore);
  return { pool, release: () => pool.end() };
}
