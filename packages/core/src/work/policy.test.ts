import { expect, test } from "vitest";
import { permissionOf, policySchema } from "./policy.ts";

test.each([
  [{}, "enabled"],
  [{ "*": "disabled" }, "disabled"],
  [{ shop: "disabled" }, "disabled"],
  [{ "bank/*": "disabled", "sh*/list": "disabled", "refund*d": "disabled" }, "enabled"],
  [{ "*": "disabled", "shop/*": "confirm" }, "confirm"],
  [{ "shop/*": "disabled", refund: "enabled" }, "enabled"],
  [{ refund: "enabled", "shop/refund": "confirm" }, "confirm"],
  [{ "r*f*d": "confirm", "*": "enabled" }, "confirm"],
  [{ "re*": "enabled", "*nd": "disabled" }, "disabled"],
  [{ "*nd": "disabled", "re*": "enabled" }, "disabled"],
])("under %j, shop/refund is %s", (policy, permission) => {
  expect(permissionOf(policy, "shop", "refund")).toBe(permission);
});

test.each([{ "a/b/c": "disabled" }, { "": "disabled" }, { refund: false }])("%j is refused", (policy) => {
  expect(policySchema.safeParse(policy).success).toBe(false);
});
