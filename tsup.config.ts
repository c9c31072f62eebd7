import { defineConfig } from "tsup";
import manifest from "./package.json" with { type: "json" };
import { shared } from "./tsup.package.ts";

/** One entry for each subpath that the umbrella exports. */
const entry = Object.fromEntries(
  Object.values(manifest.exports).flatMap((target) =>
    typeof target === "string"
      ? []
      : [[target.default.replace(/^\.\/dist\/|\.js$/g, ""), target["greenroom-source"]]],
  ),
);

export default defineConfig({
  ...shared,
  entry,
  dts: { ...shared.dts, entry },
  esbuildOptions(options) {
    options.conditions = ["greenroom-source"];
  },
});
