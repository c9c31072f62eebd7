// A Postgres for tests and benchmarks: a new server from PATH on loopback, or a new database on the server that
// GREENROOM_TEST_DATABASE_URL names.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";

export interface Postgres {
  readonly url: string;
  /** Makes another empty database, and gives its URL. */
  createDatabase(): Promise<string>;
  /** Crashes a server of our own. Someone else's is only cut off from its clients. */
  interrupt(): Promise<void>;
  resume(): Promise<void>;
  stop(): Promise<void>;
}

type Server = Omit<Postgres, "createDatabase">;

/** Postgres refuses to run as root. */
const NOBODY = 65_534;

export async function query<Row>(url: string, text: string, values?: unknown[]): Promise<Row[]> {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** A system's own Postgres often comes first on PATH, and lacks pgvector. */
function findPrograms(): string {
  const found = process.env.PATH?.split(delimiter).find((folder) => {
    if (!existsSync(join(folder, "pg_config"))) return false;
    const shared = execFileSync(join(folder, "pg_config"), ["--sharedir"], { encoding: "utf8" }).trim();
    return existsSync(join(folder, "initdb")) && existsSync(join(shared, "extension", "vector.control"));
  });
  if (found) return found;
  throw new Error("No Postgres with pgvector is on PATH. Install one, or set GREENROOM_TEST_DATABASE_URL.");
}

async function startOwn(): Promise<Server> {
  const programs = findPrograms();
  const folder = mkdtempSync(join(tmpdir(), "greenroom-postgres-"));
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  execFileSync(
    join(programs, "initdb"),
    ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"],
    options,
  );
  const port = await freePort();
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  let server: ChildProcess;
  const crash = () => server.kill("SIGQUIT");
  async function resume(): Promise<void> {
    const args = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", ""];
    server = spawn(join(programs, "postgres"), args, { ...options, stdio: "ignore" });
    while (!(await query(url, "SELECT").catch(() => undefined))) {
      if (server.exitCode !== null) throw new Error("Postgres did not start.");
      await sleep(50);
    }
  }
  async function interrupt(): Promise<void> {
    if (crash()) await once(server, "exit");
  }
  async function stop(): Promise<void> {
    process.off("exit", crash);
    await interrupt();
    rmSync(folder, { recursive: true });
  }
  process.on("exit", crash);
  await resume();
  return { url, interrupt, resume, stop };
}

/** Passes connections on to `target`, until it is interrupted. `lose` drops what the server sends instead. */
export async function startRelay(target: string): Promise<Server & { lose(answers: boolean): void }> {
  const { hostname, port } = new URL(target);
  const url = Object.assign(new URL(target), { host: `127.0.0.1:${await freePort()}` });
  const sockets = new Set<Socket>();
  let losing = false;
  const relay = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: hostname, port: Number(port || 5432), noDelay: true });
    near.pipe(far).on("data", (data) => losing || near.write(data));
    for (const socket of [near, far]) {
      sockets.add(socket.on("error", () => {}));
      socket.on("close", () => sockets.delete(socket) && near.end() && far.end());
    }
  });
  const resume = async () => void (await once(relay.listen(Number(url.port), "127.0.0.1"), "listening"));
  async function interrupt(): Promise<void> {
    relay.close();
    for (const socket of sockets) socket.destroy();
  }
  await resume();
  return { url: url.href, interrupt, resume, stop: interrupt, lose: (answers) => (losing = answers) };
}

export async function startPostgres(): Promise<Postgres> {
  const given = process.env.GREENROOM_TEST_DATABASE_URL;
  const server = await (given ? startRelay(given) : startOwn());
  const names: string[] = [];
  async function createDatabase(): Promise<string> {
    const name = `greenroom_test_${randomUUID().replaceAll("-", "")}`;
    await query(server.url, `CREATE DATABASE ${name} ENCODING UTF8 TEMPLATE template0`);
    names.push(name);
    return Object.assign(new URL(server.url), { pathname: name }).href;
  }
  async function stop(): Promise<void> {
    await server.stop();
    if (given) for (const name of names) await query(given, `DROP DATABASE ${name} WITH (FORCE)`);
  }
  return { ...server, url: await createDatabase(), createDatabase, stop };
}
