import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { globSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../package.json" with { type: "json" };

const ROOT = resolve(import.meta.dirname, "..");
const scratch = mkdtempSync(join(tmpdir(), "greenroom-bench-"));
const newFolder = () => mkdtempSync(join(scratch, "run-"));

/** A user's environment, with empty caches and none of the settings that pnpm passes to its scripts. */
function freshEnv(): NodeJS.ProcessEnv {
  const own = Object.entries(process.env).filter(([name]) => !/^(p?npm_|NODE_COMPILE_CACHE)/.test(name));
  const [cache, store] = [newFolder(), newFolder()];
  const caches = { npm_config_cache: cache, XDG_CACHE_HOME: cache, XDG_DATA_HOME: store };
  return { ...Object.fromEntries(own), ...caches };
}

/** Seconds until a command ends, or until it prints something that matches `ready`. */
async function time(cwd: string, [command = "", ...args]: string[], ready?: RegExp): Promise<number> {
  const start = performance.now();
  const child = spawn(command, args, {
    cwd,
    env: freshEnv(),
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const closed = once(child, "close");
  let printed = "";
  for await (const chunk of child.stdout) {
    printed += chunk;
    if (ready?.test(printed)) break;
  }
  const seconds = Math.round((performance.now() - start) / 1000);
  const isReady = ready?.test(printed);
  if (isReady && child.pid) process.kill(-child.pid, "SIGKILL");
  const [code] = await closed;
  if (ready ? !isReady : code !== 0) throw new Error(`${command} ${args.join(" ")} failed:\n${printed}`);
  return seconds;
}

function mebibytes(cwd: string, path: string): number {
  const kibibytes = Number.parseInt(execFileSync("du", ["-sk", path], { cwd, encoding: "utf8" }), 10);
  return Number((kibibytes / 1024).toFixed(1));
}

async function install(...sources: string[]) {
  const app = newFolder();
  writeFileSync(join(app, "package.json"), "{}");
  const seconds = await time(app, ["npm", "install", "--no-audit", "--no-fund", ...sources]);
  const modules = join(app, "node_modules");
  const largest = globSync(["[!@]*", "@*/*"], { cwd: modules })
    .map((name) => ({ name, size: mebibytes(modules, name) }))
    .sort((a, b) => b.size - a.size)
    .slice(0, 6)
    .map(({ name, size }) => `${name} ${size}`);
  return { seconds, MiB: mebibytes(modules, "."), largest: largest.join(", ") };
}

function pack(folder: string): string {
  const tarball = join(newFolder(), "package.tgz");
  execFileSync("pnpm", ["pack", "--out", tarball], { cwd: join(ROOT, folder) });
  return tarball;
}

async function inClone(args: string[], ready: RegExp) {
  const clone = newFolder();
  execFileSync("git", ["clone", "--quiet", ROOT, clone]);
  const seconds = await time(clone, ["npx", "-y", manifest.packageManager, ...args], ready);
  return { seconds, MiB: mebibytes(clone, "node_modules") };
}

/** Each is run once. The git install and the clones are of the last commit. */
export async function run(): Promise<void> {
  const chat = ["core", "agent", "adapters-sqlite"].map((name) => pack(`packages/${name}`));
  const rows = {
    "the tarball": await install(pack(".")),
    "agent and SQLite": await install(...chat),
    "the git URL": await install(`git+${pathToFileURL(ROOT)}`),
    "clone, start": await inClone(["start", "--port", "0"], /Greenroom is running/),
    "clone, first test": await inClone(["test", "--reporter=verbose"], /✓/),
  };
  console.log("\ninstall: with empty caches");
  console.table(rows);
  rmSync(scratch, { recursive: true });
}
