import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { file } from "../../test/files.mjs";
import { readDocument } from "../index.ts";

const read = (name, content, more) => readDocument(file(name, content, more));

test.each([
  ["gbk", "gb18030", "营业时间是九点"],
  ["utf8", "utf-8", "营业时间是九点"],
  ["utf16le", "utf-16", "营业时间是九点"],
  ["utf16be", "utf-16be", "营业时间是九点"],
  ["big5", "big5hkscs", "營業時間是九點"],
  ["shift_jis", "cp932", "営業時間は九時からです"],
  ["win1252", "cp1252", "It’s a “test” – café for £5"],
  ["win1251", "cp1251", "Магазин открывается в девять"],
])("C25 %s gives the same text, and is named", async (saved, encoding, text) => {
  expect(await read("a.txt", iconv.encode(text, saved, { addBOM: true }))).toMatchObject({
    text,
    encoding,
  });
});

test("C25 an explicit encoding is used, and a wrong one is refused with its line", async () => {
  const bytes = iconv.encode("hours\n九点", "gbk");
  expect((await read("a.txt", bytes, { encoding: "GBK" })).text).toBe("hours\n九点");
  await expect(read("a.txt", bytes, { encoding: "utf-8" })).rejects.toThrow(/Line 2 .* utf-8/);
  await expect(read("a.txt", bytes, { encoding: "klingon" })).rejects.toMatchObject({
    code: "invalid_input",
  });
});

test.each([
  ["win1250", "miasto;ile\nŁódź;5\nGdańsk;6"],
  ["win1254", "ad;şehir\nAyşe;İstanbul"],
  ["gbk", "Please send the invoice to 王芳 before the end of the month."],
  ["euc-jp", "名前,年齢\n田中,20"],
])("a few words in %s that read as well in another encoding are refused", async (encoding, text) => {
  await expect(read("a.txt", iconv.encode(text, encoding))).rejects.toMatchObject({
    code: "ambiguous_document",
    message: expect.stringMatching(/^Line \d .* may be .* or /),
  });
  expect((await read("a.txt", iconv.encode(text, encoding), { encoding })).text).toBe(text);
});

test("UTF-8 with a stray byte is refused with its line", async () => {
  const text = Buffer.from("Größe für Köln.\n".repeat(5));
  await expect(read("a.txt", Buffer.concat([text, Buffer.of(0x92), text]))).rejects.toThrow(
    /Line 6 .* utf-8/,
  );
});

test("a page is read in the encoding that it declares, unless it was saved again as UTF-8", async () => {
  const page = '<meta charset="iso-8859-2"><p>Śląsk';
  expect((await read("a.html", iconv.encode(page, "iso-8859-2"))).text).toBe("Śląsk");
  expect((await read("a.html", page)).text).toBe("Śląsk");
});

test("the first accent may come late", async () => {
  const text = `${"plain words ".repeat(30_000)}crème brûlée à la française`;
  expect((await read("a.txt", iconv.encode(text, "win1252"))).text).toBe(text);
});

test("text that starts like a binary file, or has terminal colours, is text", async () => {
  expect((await read("a.txt", "BM25 is \x1b[1mgood\x1b[0m")).text).toBe("BM25 is good");
});
