import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import manifest from "../package.json" with { type: "json" };

const root = resolve(import.meta.dirname, "..");
const scratch = mkdtempSync(join(tmpdir(), "greenroom-package-"));
afterAll(() => rmSync(scratch, { recursive: true }));

// A user's npm has none of the settings that pnpm passes to its scripts.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(p?npm_|NODE_PATH$)/i.test(name)),
);
const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd, env })).stdout;

const SOURCES = {
  "a tarball": async () => {
    const output = await run(root, "npm", "pack", "--silent", "--pack-destination", scratch);
    return join(scratch, output.trim().split("\n").at(-1));
  },
  "a git URL": async () => `git+${pathToFileURL(root)}`,
};

describe.each(Object.keys(SOURCES))("installed from %s", (source) => {
  const app = join(scratch, source.replaceAll(" ", "-"));

  beforeAll(async () => {
    mkdirSync(app);
    writeFileSync(join(app, "package.json"), '{ "type": "module" }');
    writeFileSync(
      join(app, "hello.ts"),
      readFileSync(join(root, "README.md"), "utf8").match(/```ts\n(.*?)```/s)[1],
    );
    const types = ["typescript", "@types/node"].map((name) => `${name}@${manifest.devDependencies[name]}`);
    await run(app, "npm", "install", "--no-audit", "--no-fund", await SOURCES[source](), ...types);
  }, 600_000);

  test("the README's first example runs and type-checks", async () => {
    expect(await run(app, process.execPath, "hello.ts")).toContain("Fog again.");
    await run(
      app,
      "npx",
      "tsc",
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      "--types",
      "node",
      "hello.ts",
    );
  });

  test("every subpath imports", async () => {
    const subpaths = Object.keys(manifest.exports).filter((subpath) => subpath !== "./package.json");
    const script = subpaths.map(
      (subpath) => `console.log(Object.keys(await import("greenroom${subpath.slice(1)}")).length > 0);`,
    );
    expect(await run(app, process.execPath, "--input-type=module", "-e", script.join("\n"))).toBe(
      "true\n".repeat(subpaths.length),
    );
  });

  test("greenroom serve starts and serves its page", async () => {
    const server = spawn(
      join(app, "node_modules/.bin/greenroom"),
      ["serve", "--port", "0", "--data", "data"],
      { cwd: app, env },
    );
    onTestFinished(() => void server.kill("SIGKILL"));
    let printed = "";
    for await (const chunk of server.stdout.iterator({ destroyOnReturn: false })) {
      printed += chunk;
      if (/http:\/\/127\.0\.0\.1:\d+\D/.test(printed)) break;
    }
    const [origin] = printed.match(/http:\/\/127\.0\.0\.1:\d+/);
    expect((await fetch(`${origin}/api/health`)).status).toBe(200);
    const script = (await (await fetch(origin)).text()).match(/<script[^>]* src="([^"]+)"/)[1];
    expect((await fetch(new URL(script, origin))).status).toBe(200);
    server.kill("SIGTERM");
    expect(await once(server, "exit")).toEqual([0, null]);
  });
});
