import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "./source.ts";
import * as tables from "./tables.ts";

const MARK = "<!-- The rest is generated from the source: vitest run tests/reference -u -->\n\n";

test.each(Object.entries(tables))(
  "docs/reference/%s.md agrees with the source (update with vitest -u)",
  async (name, generate) => {
    const page = join(root, `docs/reference/${name}.md`);
    const [introduction] = readFileSync(page, "utf8").split(MARK);
    await expect(introduction + MARK + generate()).toMatchFileSnapshot(page);
  },
);
