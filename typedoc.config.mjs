import manifest from "./package.json" with { type: "json" };

export default {
  name: "Greenroom",
  entryPoints: Object.values(manifest.exports).flatMap((target) => target["greenroom-source"] ?? []),
  out: "docs/api",
  readme: "none",
  excludePrivate: true,
  disableSources: true,
  // `pnpm typecheck` has done it.
  skipErrorChecking: true,
  validation: { notExported: false, invalidLink: true },
  treatWarningsAsErrors: true,
};
