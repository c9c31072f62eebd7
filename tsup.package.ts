import { readFileSync } from "node:fs";
import { defineConfig, type Options } from "tsup";

export const shared = {
  format: "esm",
  target: "node22",
  clean: true,
  // Without the prefix, `node:sqlite` does not resolve.
  removeNodeProtocol: false,
  dts: { compilerOptions: { ignoreDeprecations: "6.0" } },
} satisfies Options;

/** Builds the workspace package in the current folder, for packing it alone. */
export default defineConfig(() => {
  const { exports } = JSON.parse(readFileSync("package.json", "utf8")) as { exports: Record<string, string> };
  const entry = Object.values(exports).map((source) => [source.replace(/^\.\/src\/|\.ts$/g, ""), source]);
  return { ...shared, entry: Object.fromEntries(entry) };
});
