import { OptionDefaults } from "typedoc";
import manifest from "./package.json" with { type: "json" };

export default {
  name: "Greenroom",
  entryPoints: Object.values(manifest.exports).flatMap((target) => target["greenroom-source"] ?? []),
  out: "docs/api",
  readme: "none",
  // Marks a constant for docs/reference/limits.md.
  blockTags: [...OptionDefaults.blockTags, "@limit"],
  excludePrivate: true,
  disableSources: true,
  // `pnpm typecheck` has done it.
  skipErrorChecking: true,
  validation: { notExported: false, invalidLink: true },
  treatWarningsAsErrors: true,
};
