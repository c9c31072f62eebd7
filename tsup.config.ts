import { mkdir, writeFile } from "node:fs/promises";
import { defineConfig } from "tsup";
import manifest from "./package.json" with { type: "json" };
import { bundleConsole, bundleRenderers } from "./packages/app/src/console/bundle.ts";
import { copyCharacterMaps, shared, writeDeclarations } from "./tsup.package.ts";

/** One entry for each subpath that the umbrella exports. */
const entry = Object.fromEntries(
  Object.values(manifest.exports).flatMap((target) =>
    typeof target === "string"
      ? []
      : [[target.default.replace(/^\.\/dist\/|\.js$/g, ""), target["greenroom-source"]]],
  ),
);

// `prepublish` runs this for a git install. `prepare` would run it twice there, and needlessly in a clone.
export default defineConfig(({ dts = true }) => ({
  ...shared,
  entry: { ...entry, cli: "packages/app/src/cli.ts" },
  esbuildOptions(options) {
    options.conditions = ["greenroom-source"];
    // Otherwise core is cut into twenty chunks by who uses which file, and each one slows every import.
    options.ignoreAnnotations = true;
  },
  async onSuccess() {
    copyCharacterMaps();
    await mkdir("dist/console", { recursive: true });
    for (const [name, bytes] of [...(await bundleConsole()), ...(await bundleRenderers())])
      await writeFile(`dist/console/${name}`, bytes);
    // The types plugin starts a new program at an entry that shares its folder with an earlier one, so that goes last.
    const { chat = "", ...others } = entry;
    if (dts) await writeDeclarations({ ...others, chat }, /^(?!\.|@greenroom\/)/);
  },
}));
