import { execFile } from "node:child_process";
import { delimiter, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";

export const root = resolve(import.meta.dirname, "../..");

/** A user's npm has none of the settings that pnpm passes to its scripts. */
export const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(p?npm_|NODE_PATH$)/i.test(name)),
);
// The workspace's `node` is a shell script, which a signal would kill without reaching Node.
env.PATH = `${dirname(process.execPath)}${delimiter}${env.PATH}`;

export async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(command, args, { cwd, env })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** What a folder takes on disk, in MiB. */
export async function mebibytesIn(folder: string): Promise<number> {
  return Number.parseInt(await run(folder, "du", "-sk", "."), 10) / 1024;
}

/** Throws unless publint and Are the Types Wrong both accept it. Core holds them, so a git install need not. */
export async function lintTarball(tarball: string): Promise<void> {
  const tool = (name: string) => join(root, "packages/core/node_modules/.bin", name);
  await run(root, tool("publint"), "run", tarball, "--strict");
  await run(root, tool("attw"), tarball, "--profile", "esm-only", "--no-definitely-typed");
}

/** Imports each of a package's subpaths in `app`, and gives those that export nothing. */
export async function emptySubpaths(app: string, { name, exports }): Promise<string[]> {
  const paths = Object.keys(exports).filter((subpath) => subpath !== "./package.json");
  const script = `for (const path of process.argv.slice(1))
    if (Object.keys(await import(path)).length === 0) console.log(path);`;
  const specifiers = paths.map((subpath) => name + subpath.slice(1));
  const printed = await run(app, process.execPath, "--input-type=module", "-e", script, ...specifiers);
  return printed.split("\n").filter(Boolean);
}
