import { expect, test } from "vitest";
import { docxOf, epub, file, pptx } from "../../test/files.mjs";
import { readDocument } from "../index.ts";

const read = (name, content) => readDocument(file(name, content));
const warnings = [expect.stringMatching(/hidden/i)];

test.each([
  "<span hidden>9</span>",
  '<div style="color: red; DISPLAY : none !important"><p>9</p></div>',
  '<span style="visibility:hidden">9</span>',
  "<span style='display:none;mso-hide:all'>9</span>",
])("a page leaves out %s, and says so", async (hidden) => {
  const page = `<p>Tea costs 4${hidden}`;
  expect(await read("a.html", page)).toMatchObject({ text: "Tea costs 4", warnings });
  expect(await read("a.epub", epub([page]))).toMatchObject({ text: "Tea costs 4", warnings });
});

test.each([
  '<p hidden="until-found">Nine',
  '<p role="tabpanel" hidden>Nine',
  '<button aria-controls="a b"></button><p id="b" style="display:none">Nine',
  '<body style="display:none">Nine',
  '<div hidden id="S:0">Nine',
  '<p style="--display:none; overflow:hidden">Nine<input type="hidden"><img hidden>',
])("a page keeps what a reader gets to see: %s", async (page) => {
  expect(await read("a.html", page)).toMatchObject({ text: "Nine", warnings: [] });
});

const run = (text, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;

test("DOCX leaves out text that is hidden directly or by its style", async () => {
  const styles = `<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
    <w:style w:styleId="Note"><w:basedOn w:val="Secret"/></w:style>
    <w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>`;
  const body = `<w:p>${run("茶 &amp; milk:")}${run("9", "<w:vanish/>")}${run("8", '<w:rStyle w:val="Secret"/>')}
    ${run("4", '<w:rStyle w:val="Loop"/><w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>')}</w:p>
    <w:p><w:pPr><w:pStyle w:val="Note"/></w:pPr>${run("7")}${run("Shown", '<w:vanish w:val="0"/>')}</w:p>`;
  expect(await read("a.docx", docxOf(body, styles))).toMatchObject({
    text: "茶 & milk:4\n\nShown",
    warnings,
  });
});

test("DOCX reads as if its tracked changes were accepted", async () => {
  const body = `<w:p><w:del><w:r><w:delText>9</w:delText></w:r></w:del><w:ins>${run("4")}</w:ins>
    <w:moveFrom>${run("8")}</w:moveFrom><w:moveTo>${run("5")}</w:moveTo></w:p>`;
  expect(await read("a.docx", docxOf(body))).toMatchObject({ text: "45", warnings: [] });
});

test("PPTX leaves out a hidden slide, and keeps the others' numbers", async () => {
  const slides = pptx({ title: "Old", body: "9", show: 0 }, { title: "New", body: "4" });
  expect(await read("a.pptx", slides)).toMatchObject({ sections: [{ text: "New\n\n4", page: 2 }], warnings });
});
