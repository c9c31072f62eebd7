import { countTerms } from "@greenroom/core";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { listTerms, packTerms, readCounts } from "./terms.ts";

test("packed terms keep every repeat, and are never longer than a plain list", async () => {
  const property = fc.property(fc.array(fc.constantFrom("tea", "2", "", "猫", '"')), (terms) => {
    expect(listTerms(readCounts(packTerms(countTerms(terms)))).sort()).toEqual(terms.toSorted());
    expect(packTerms(countTerms(terms)).length).toBeLessThanOrEqual(JSON.stringify(terms).length);
  });
  await fc.assert(property, { seed: 1 });
});
