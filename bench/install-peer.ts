import { execFileSync } from "node:child_process";
import { cpSync, existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Outside the workspace, so that no peer's packages can end up in Greenroom's builds or tests. */
const PEERS_HOME = process.env.GREENROOM_PEERS ?? join(tmpdir(), "greenroom-peers");

const read = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : undefined);

/** Native peers are compiled for the Node that runs them, whose package carries its headers. */
function nodeHeaders(): string {
  const prefix = join(dirname(process.execPath), "..");
  const [packaged] = globSync("node_modules/node-*/include", { cwd: prefix });
  return packaged ? join(prefix, dirname(packaged)) : prefix;
}

/**
 * Copies a folder of `bench/` to the same place under the peers' home, installs its package.json there
 * if that has changed, and returns the copy. Install scripts run only for the packages in `build`.
 */
export function installPeer(folder: string, { build = [] }: { build?: readonly string[] } = {}): string {
  const source = join(import.meta.dirname, folder);
  const target = join(PEERS_HOME, folder);
  const manifest = read(join(source, "package.json"));
  const wanted = `${manifest}\n${build}`;
  const stamp = join(target, build.length > 0 ? ".built" : ".installed");
  cpSync(source, target, { recursive: true });
  if (manifest === undefined || read(stamp) === wanted) return target;

  console.error(`Installing ${folder} in ${target}`);
  const env = { ...process.env, npm_config_build_from_source: "true", npm_config_nodedir: nodeHeaders() };
  const npm = (...args: string[]) =>
    execFileSync("npm", args, { cwd: target, env, stdio: ["ignore", "ignore", "inherit"] });
  npm("install", "--ignore-scripts", "--loglevel=error");
  if (build.length > 0) npm("rebuild", ...build, "--loglevel=error");
  writeFileSync(stamp, wanted);
  return target;
}
