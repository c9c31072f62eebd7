import { cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Plugin } from "esbuild";
import { defineConfig, type Options } from "tsup";
import { noticesFor } from "./packages/app/src/console/notices.ts";
import tsconfig from "./tsconfig.json" with { type: "json" };

/**
 * The libraries that are copied into the build, because we use a small part of each and the rest would weigh
 * on every install. They are dev dependencies, and none of their types is public.
 */
export const BUNDLED = ["@e965/xlsx", "@orama/stemmers", "csv-parse", "diff", "jschardet"];

/** zod 3.25 has version 4 under this name, and so has zod 4. Importing it lets the user have either. */
const ZOD = "zod/v4";

const importZod4: Plugin = {
  name: "zod 4",
  setup: (build) => build.onResolve({ filter: /^zod$/ }, () => ({ path: ZOD, external: true })),
};

const writeNotices: Plugin = {
  name: "notices",
  setup(build) {
    build.initialOptions.metafile = true;
    build.onEnd(async ({ metafile }) => {
      const notices = await noticesFor(process.cwd(), Object.keys(metafile?.inputs ?? {}));
      mkdirSync("dist", { recursive: true });
      if (notices) writeFileSync("dist/NOTICE", notices);
    });
  },
};

export const shared = {
  format: "esm",
  target: "node22",
  clean: true,
  // Without the prefix, `node:sqlite` does not resolve.
  removeNodeProtocol: false,
  // Otherwise tsup leaves the import as it is written, before our plugin sees it.
  noExternal: [/^zod$/],
  esbuildPlugins: [importZod4, writeNotices],
} satisfies Options;

/**
 * Bundles the types of the entries, leaving in place the imports that are `external`. tsup's own `dts` would
 * parse the whole workspace again for each entry.
 */
export async function writeDeclarations(input: Record<string, string>, external: RegExp): Promise<void> {
  const [{ rollup }, { dts }] = await Promise.all([import("rollup"), import("rollup-plugin-dts")]);
  const { paths } = tsconfig.compilerOptions;
  const bundle = await rollup({
    input,
    external: (name, _importer, isResolved) => !isResolved && external.test(name),
    plugins: [dts({ compilerOptions: { paths, pathsBasePath: import.meta.dirname } })],
  });
  await bundle.write({ dir: "dist", paths: { zod: ZOD } });
}

/** The PDF reader needs these 1.2 MB of `pdfjs-dist`, which with its canvas would add 73 MiB to every install. */
export function copyCharacterMaps(): void {
  const pdfjs = dirname(
    createRequire(join(process.cwd(), "package.json")).resolve("pdfjs-dist/package.json"),
  );
  cpSync(join(pdfjs, "cmaps"), "dist/cmaps", { recursive: true });
  // pnpm adds the workspace's own licence only to a package that has no file of that name.
  renameSync("dist/cmaps/LICENSE", "dist/cmaps/NOTICE");
}

/** Builds the workspace package in the current folder, for packing it alone. */
export default defineConfig(() => {
  const { name, exports } = JSON.parse(readFileSync("package.json", "utf8")) as {
    name: string;
    exports: Record<string, string>;
  };
  const entry = Object.fromEntries(
    Object.values(exports).map((source) => [source.replace(/^\.\/src\/|\.ts$/g, ""), source]),
  );
  async function onSuccess(): Promise<void> {
    if (name === "@greenroom/rag") copyCharacterMaps();
    await writeDeclarations(entry, /^[^.]/);
  }
  return { ...shared, entry, onSuccess };
});
