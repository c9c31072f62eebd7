import { expect, test } from "vitest";
import { docxOf, file } from "../../test/files.mjs";
import { parse } from "./parse.ts";

const level = (depth, format, text, start = 1) =>
  `<w:lvl w:ilvl="${depth}"><w:start w:val="${start}"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
const define = (id, ...levels) => `<w:abstractNum w:abstractNumId="${id}">${levels.join("")}</w:abstractNum>`;
const num = (id, definition, more = "") =>
  `<w:num w:numId="${id}"><w:abstractNumId w:val="${definition}"/>${more}</w:num>`;
const inList = (id, depth = 0) => `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${id}"/></w:numPr>`;
const paragraph = (text, properties = "") =>
  `<w:p><w:pPr>${properties}</w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;

test("clauses have the numbers that Word shows, whatever stands between them", async () => {
  const numbering = [
    define(1, level(0, "decimal", "%1.", 7), level(1, "decimal", "%1.%2"), level(2, "lowerLetter", "(%3)")),
    define(2, level(0, "bullet", "•")),
    define(3, level(0, "upperRoman", "Part %1", 4)),
    ...[1, 2, 3].map((id) => num(id, id)),
    num(4, 1, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'),
  ];
  const style = `<w:style w:type="paragraph" w:styleId="Part"><w:pPr>${inList(3)}</w:pPr></w:style>`;
  const lines = [
    ["Part IV ", "Terms", '<w:pStyle w:val="Part"/>'],
    ["7. ", "Returns", inList(1)],
    ["7.1 ", "Boots", inList(1, 1)],
    ["", "Keep the receipt.", ""],
    ["7.2 ", "Hats", inList(1, 1)],
    ["(a) ", "Felt", inList(1, 2)],
    ["- ", "Unworn", inList(2)],
    ["(b) ", "Straw", inList(1, 2)],
    ["8. ", "Repairs", inList(1)],
    ["8.1 ", "Soles", inList(1, 1)],
    ["", "Unnumbered", `<w:pStyle w:val="Part"/>${inList(0)}`],
    ["1. ", "Annex", inList(4)],
    ["2. ", "Prices", inList(4)],
  ];
  const body = lines.map(([, text, properties]) => paragraph(text, properties)).join("");
  const { sections } = await parse(file("terms.docx", docxOf(body, style, numbering.join(""))));
  expect(sections[0].text.split(/\n+/)).toEqual(lines.map(([label, text]) => label + text));
});

async function linesOf(body, ...levels) {
  const { sections } = await parse(file("terms.docx", docxOf(body, "", define(1, ...levels) + num(1, 1))));
  return sections[0].text.split(/\n+/);
}

test("a text box, which Word stores twice, is counted once", async () => {
  const box = `<w:pict><w:txbxContent>${paragraph("Boxed", inList(1))}</w:txbxContent></w:pict>`;
  const both = `<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">
    <mc:Choice Requires="wps">${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent>`;
  const body = `<w:p><w:r>${both}</w:r></w:p>${paragraph("After", inList(1))}`;
  expect(await linesOf(body, level(0, "decimal", "%1."))).toEqual(["1. Boxed", "2. After"]);
});

test.each([
  ["chineseCounting", 9, ["九", "十", "十一"]],
  ["japaneseCounting", 19, ["十九", "二十", "二十一"]],
  ["chineseCountingThousand", 99, ["九十九", "一百", "一百零一"]],
  ["chineseCountingThousand", 1009, ["一千零九", "一千零一十", "一千零一十一"]],
])("%s from %i is spelled %j", async (format, start, numbers) => {
  const lines = await linesOf(paragraph("退货", inList(1)).repeat(3), level(0, format, "第%1条", start));
  expect(lines).toEqual(numbers.map((number) => `第${number}条 退货`));
});
