import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };

const entries = Object.entries(manifest.exports)
  .filter(([, target]) => typeof target !== "string")
  .map(([subpath, target]) => [
    `greenroom${subpath.slice(1)}`,
    join(import.meta.dirname, "..", target["greenroom-source"]),
  ]);

test("the exported names change only on purpose (update with vitest -u)", async () => {
  const options = { module: ts.ModuleKind.NodeNext, noLib: true, types: [] };
  const program = ts.createProgram(
    entries.map(([, file]) => file),
    options,
  );
  const checker = program.getTypeChecker();
  const lines = entries.flatMap(([specifier, file]) => {
    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
    return [specifier, ...exported.map(({ name }) => `  ${name}`).sort()];
  });
  await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot("fixtures/exports.txt");
}, 120_000);
