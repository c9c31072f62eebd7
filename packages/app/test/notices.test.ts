import { expect, test } from "vitest";
import { bundleRenderers } from "../src/console/bundle.ts";

test("a bundle comes with the licences of the libraries in it, and holds none of Live2D's code", {
  timeout: 60_000,
}, async () => {
  const files = await bundleRenderers(["live2d"]);
  const [script, notices] = ["live2d.js", "live2d.js.LICENSE.txt"].map((name) =>
    new TextDecoder().decode(files.get(name)),
  );
  expect(notices).toMatch(/^pixi\.js \S+ \(MIT\)\s+The MIT License/m);
  expect(notices).not.toContain("live2d");
  expect(script).not.toContain("CubismFramework");
});
