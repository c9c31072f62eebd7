import { expect, test } from "vitest";
import { faultOf } from "./check.ts";

const evidence = [
  {
    id: "k1",
    title: "Report 2024",
    text: "Sold 1234.5 units on 2024-01-05, a share of 0.1234, at 营业时间 <b>.",
  },
];
const fault = (text, quote = "sold") =>
  faultOf({ text, support: [{ id: "k1", quote }] }, evidence, "What of shop 7?");

test.each(["1,234.50", "1.234,5", "１２３４.５", "5 January 2024", "12%", "12.3 %", "0.12", "shop 7"])(
  "%s agrees with the evidence",
  (text) => {
    expect(fault(text)).toBeUndefined();
  },
);

test.each(["12345", "1235", "123.45", "13%", "12", "2025"])("%s does not", (text) => {
  expect(fault(text)).toMatch(/The figure/);
});

test("a quote may differ in case, spacing and escaping, but not in its words", () => {
  expect(fault("Yes.", "“AT营业时间 &lt;b>”")).toBeUndefined();
  expect(fault("Yes.", "sold no units")).toMatch(/is not in k1/);
});
