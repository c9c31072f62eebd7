import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, test, vi } from "vitest";
import { emptySubpaths, lintTarball, mebibytesIn, root, run } from "../support/installing.ts";

vi.setConfig({ maxConcurrency: 2 });

const scratch = mkdtempSync(join(tmpdir(), "greenroom-packages-"));
afterAll(() => rmSync(scratch, { recursive: true }));

// The app ships only inside the umbrella.
const folders = readdirSync(join(root, "packages")).filter((folder) => folder !== "app");
const manifestOf = (folder) =>
  JSON.parse(readFileSync(join(root, "packages", folder, "package.json"), "utf8"));
const tarballs = new Map<string, Promise<string>>();

/** Builds a package once, however many others need it. */
function pack(folder: string): Promise<string> {
  const tarball = join(scratch, `${folder}.tgz`);
  const build = () =>
    run(join(root, "packages", folder), "pnpm", "pack", "--out", tarball).then(() => tarball);
  if (!tarballs.has(folder)) tarballs.set(folder, build());
  return tarballs.get(folder);
}

const needs = (folder: string): string[] =>
  Object.keys(manifestOf(folder).dependencies)
    .flatMap((name) => name.match(/^@greenroom\/(.+)/)?.[1] ?? [])
    .flatMap((other) => [other, ...needs(other)]);

test.concurrent.for(folders)("%s is well packed, and installs alone", async (folder, { expect }) => {
  const manifest = manifestOf(folder);
  const tarball = await pack(folder);
  await lintTarball(tarball);

  const overrides = {};
  for (const other of needs(folder)) overrides[`@greenroom/${other}`] = `file:${await pack(other)}`;
  const app = join(scratch, folder);
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), JSON.stringify({ pnpm: { overrides } }));
  // With nothing hoisted, a package finds only the libraries that it declares.
  await run(app, "pnpm", "add", tarball, "--prefer-offline", "--ignore-scripts", "--config.hoist=false");
  expect(await emptySubpaths(app, manifest)).toEqual([]);
  expect(readdirSync(join(app, "node_modules", manifest.name))).toEqual(
    expect.arrayContaining(["LICENSE", "README.md"]),
  );
});

test("the agent with SQLite takes at most 15 MiB", async ({ expect }) => {
  const app = join(scratch, "chat");
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), "{}");
  const packed = await Promise.all(["core", "agent", "adapters-sqlite"].map(pack));
  await run(app, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...packed);
  expect(await mebibytesIn(join(app, "node_modules"))).toBeLessThanOrEqual(15);
});
