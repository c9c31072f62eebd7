import { globSync, readFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { BUNDLED } from "../../tsup.package.ts";

const root = resolve(import.meta.dirname, "../..");
const manifestOf = (folder) => JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
/** What a package's users get: the libraries that they install, and those that its build copies in. */
const librariesOf = ({ dependencies, peerDependencies, devDependencies = {} }) => ({
  dependencies,
  peerDependencies,
  devDependencies: Object.fromEntries(
    Object.entries(devDependencies).filter(([name]) => BUNDLED.includes(name)),
  ),
});
const isForTests = (file) =>
  /\.(test|test-d|test-support|fixture)\.tsx?$|providers\/src\/testing\//.test(file);

function importsOf(pattern) {
  return globSync(pattern, { cwd: root, exclude: (path) => path.includes("node_modules") })
    .filter((file) => !isForTests(file))
    .flatMap((file) =>
      ts
        .preProcessFile(readFileSync(join(root, file), "utf8"))
        .importedFiles.map(({ fileName }) => ({ file, name: fileName })),
    );
}

const packageOf = (name) => name.match(/^(@[^/]+\/)?[^/]+/)[0];
const targetOf = ({ file, name }) => relative(root, resolve(root, dirname(file), name));

const MAY_IMPORT = {
  core: [],
  workers: ["core", "rag", "media"],
  server: ["core", "agent", "workers", "rag", "media", "providers", "channels"],
};

// The app has no manifest of its own, and has its own rules below.
const packages = globSync("*", { cwd: join(root, "packages") }).filter((folder) => folder !== "app");

describe.each(packages)("the package %s", (folder) => {
  const imports = importsOf(`packages/${folder}/src/**/*.ts`);
  const manifest = manifestOf(`packages/${folder}`);

  test("imports only the packages beneath it, and only by name", () => {
    const allowed = (MAY_IMPORT[folder] ?? ["core"]).map((name) => `@greenroom/${name}`);
    if (allowed.includes("@greenroom/workers")) allowed.push("@greenroom/workers/cards");
    const strays = imports.filter((entry) =>
      entry.name.startsWith(".")
        ? !targetOf(entry).startsWith(`packages/${folder}/`)
        : /^(@greenroom\/|greenroom)/.test(entry.name) && !allowed.includes(entry.name),
    );
    expect(strays).toEqual([]);
  });

  test("declares what it imports", () => {
    const declared = Object.assign({}, ...Object.values(librariesOf(manifest)));
    const isTypeOnly = ({ file, name }) =>
      new RegExp(`import type [^;]* from "${name}"`).test(readFileSync(join(root, file), "utf8"));
    const undeclared = imports.filter(
      ({ name }) => !/^(\.|node:)/.test(name) && !(packageOf(name) in declared),
    );
    expect(undeclared.filter((entry) => !isTypeOnly(entry))).toEqual([]);
  });

  test("has the umbrella's version, and its libraries there at the same ranges", () => {
    const umbrella = manifestOf(".");
    expect(manifest.version).toBe(umbrella.version);
    for (const [field, ranges = {}] of Object.entries(librariesOf(manifest))) {
      const libraries = Object.entries(ranges).filter(([name]) => !name.startsWith("@greenroom/"));
      expect(umbrella[field]).toMatchObject(Object.fromEntries(libraries));
    }
  });
});

test("core and agent import nothing of Node's", () => {
  const imports = importsOf("packages/{core,agent}/src/**/*.ts");
  expect(imports.filter(({ name }) => name.startsWith("node:") || builtinModules.includes(name))).toEqual([]);
});

describe("the app", () => {
  const imports = importsOf("packages/app/src/**/*.{ts,tsx}");
  const umbrella = manifestOf(".");

  test("uses public names only", () => {
    const subpaths = Object.keys(umbrella.exports).map((subpath) => `greenroom${subpath.slice(1)}`);
    const strays = imports.filter((entry) =>
      entry.name.startsWith(".")
        ? !targetOf(entry).startsWith("packages/app/") && targetOf(entry) !== "package.json"
        : /^@?greenroom/.test(entry.name) && !subpaths.includes(entry.name),
    );
    expect(imports.map(({ name }) => name)).toContain("greenroom/server");
    expect(strays).toEqual([]);
  });

  test("has its libraries in the umbrella", () => {
    // The console is bundled when the package is built, so its libraries are not needed afterwards.
    const isDeclared = ({ file, name }) =>
      packageOf(name) in umbrella.dependencies ||
      packageOf(name) in umbrella.peerDependencies ||
      (file.startsWith("packages/app/src/console/") && packageOf(name) in umbrella.devDependencies);
    const libraries = imports.filter(({ name }) => !/^(\.|node:|greenroom)/.test(name));
    expect(libraries.filter((entry) => !isDeclared(entry))).toEqual([]);
  });
});

test("examples use public names only", () => {
  const imports = importsOf("examples/**/*.{ts,tsx}");
  const isPrivate = (entry) =>
    entry.name.startsWith("@greenroom/") ||
    (entry.name.startsWith(".") && targetOf(entry).startsWith("packages/"));
  expect(imports.filter(isPrivate)).toEqual([]);
});
