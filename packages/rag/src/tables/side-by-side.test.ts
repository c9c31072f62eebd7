import { expect, test } from "vitest";
import { file } from "../../test/files.mjs";
import { readDocument } from "../index.ts";

const read = (...lines) => readDocument(file("shop.csv", lines.join("\n")));
const rowsOf = async (...lines) => (await read(...lines)).tables.map(({ rows }) => rows.join(";"));

test("tables side by side are apart, each with its own header and total", async () => {
  const { tables, text, warnings } = await read(
    "Sales,,,Staff,",
    "item,sold,,name,age",
    "Tea,4,,Ann,30",
    "Jam,5,,Bob,41",
    "Total,9,,Cyd,52",
  );
  expect(tables.map(({ name, columns, rows }) => [name, columns[1].name, rows.join(";")])).toEqual([
    ["shop", "sold", "Tea,4;Jam,5"],
    ["shop_2", "age", "Ann,30;Bob,41;Cyd,52"],
  ]);
  expect(text).not.toMatch(/Tea.*Ann/);
  expect(warnings).toEqual([expect.stringMatching(/"name".* another table/)]);
});

test.each([
  ["start on different rows", ["item,sold", "Tea,4,,name,age", "Jam,5,,Ann,30"], ["Tea,4;Jam,5", "Ann,30"]],
  ["repeat a header", [",year,n,,year,n,,year,n", ",2020,4,,2021,5,,2022,6"], ["2020,4", "2021,5", "2022,6"]],
])("so are tables that %s", async (_, lines, expected) => {
  expect(await rowsOf(...lines)).toEqual(expected);
});

test.each([
  ["figures", ["item,cost,,q1,q2", "Tea,4,,1,2", "Jam,5,,,"]],
  ["one column", ["item,cost,,remark", "Tea,4,,new", "Jam,5,,"]],
  ["remarks on some rows", ["item,cost,,remark,by", "Tea,4,,new,Ann", "Jam,5,,,", "Oil,6,,old,Bob"]],
  ["figures that start late", ["name,q1,,bonus,tax", "Ann,1,,,", "Bob,3,,50,5", "Cy,5,,60,6"]],
  ["details that stop early", ["id,item,,shipped,carrier", "1,Tea,,yes,Post", "2,Jam,,yes,Van", "3,Oil,,,"]],
  ["more about each row", ["name,age,,city,country", "Ann,30,,Oslo,Norway", "Bob,41,,Rome,Italy"]],
])("an empty column before %s parts nothing", async (_, lines) => {
  expect(await rowsOf(...lines)).toHaveLength(1);
});
