import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { defineConfig, type Options } from "tsup";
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

/** npm runs `prepare` twice for a git install. pnpm runs it in a clone, which works from source, and packs with `prepack`. */
const { npm_lifecycle_event: script, npm_execpath: installer = "" } = process.env;
const isNeedless = script === "prepare" && (/pnpm[^\\/]*$/.test(installer) || existsSync("dist/index.d.ts"));

const build = ({ dts = true }: Options): Options => ({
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
});

export default defineConfig((flags) => (isNeedless ? [] : build(flags)));
