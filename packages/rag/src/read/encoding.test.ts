import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { file } from "../../test/files.mjs";
import { readDocument } from "../index.ts";

const read = (name, content, more) => readDocument(file(name, content, more));

test.each([
  ["gbk", "gb18030", "营业时间是九点"],
  ["utf8", "utf-8", "营业时间是九点"],
  ["utf16le", "utf-16le", "营业时间是九点"],
  ["utf16be", "utf-16be", "营业时间是九点"],
  ["big5", "big5", "營業時間是九點"],
  ["shift_jis", "shift_jis", "営業時間は九時からです"],
  [
    "win1252",
    "windows-1252",
    "Le café ouvre à neuf heures, et la crème brûlée coûte 5 € l’été.\n".repeat(20).trim(),
  ],
  ["win1252", "windows-1252", "Mira’s shop opens at nine. “Welcome” – come in."],
  ["win1250", "windows-1250", "miasto;ile\nŁódź;5\nGdańsk;6"],
  ["win1252", "windows-1252", `${"Ann Lee,1\n".repeat(30_000)}José García,2\nZoë Müller,3\nSøren Ødegård,4`],
  ["win1251", "windows-1251", "Магазин открывается в девять"],
])("C25 %s gives the same text, and is named", async (saved, encoding, text) => {
  expect(await read("a.txt", iconv.encode(text, saved, { addBOM: true }))).toMatchObject({
    text,
    encoding,
  });
});

test("a guess is named in the warnings, and a known encoding is not", async () => {
  const bytes = iconv.encode("营业时间是九点", "gbk");
  expect((await read("a.txt", bytes)).warnings).toEqual([expect.stringContaining("guessed to be gb18030")]);
  expect((await read("a.txt", bytes, { encoding: "gbk" })).warnings).toEqual([]);
  expect((await read("a.txt", "营业时间是九点")).warnings).toEqual([]);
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
  ["win1250", "Győr"],
  ["win1252", "Tea is £3, and cake is £4."],
  ["win1250", "Ask Łukasz"],
  ["win1252", "It’s a “test” – café for £5"],
  ["win1252", `${"plain words ".repeat(30_000)}crème brûlée`],
])(
  "a few words in %s are read in the encoding that is reported, or in the one that is named",
  async (saved, text) => {
    const encoding = saved.replace("win", "windows-");
    const guessed = await read("a.txt", iconv.encode(text, encoding));
    expect(guessed.text).toBe(iconv.decode(iconv.encode(text, encoding), guessed.encoding));
    expect((await read("a.txt", iconv.encode(text, encoding), { encoding })).text).toBe(text);
  },
);

test.each([
  ["win1252", "Café René"],
  ["win1252", "José García"],
  ["win1252", "Hélène Lefèvre"],
  ["win1252", "Città di Forlì"],
  ["win1252", "It’s a “test” – café for £5"],
  ["win1250", "Jiří Novák"],
  ["win1251", "Ask Олег"],
  ["win1253", "Αθήνα"],
])("%s is guessed from %j alone", async (saved, text) => {
  expect((await read("a.txt", iconv.encode(text, saved))).text).toBe(text);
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

test.each([
  ["koi8-u", "Не вдалося створити тимчасовий файл, і її місце є зайнятим."],
  ["cp949", "똠방각하는 아홉 시에 가게 문을 엽니다."],
  ["big5hkscs", "我哋嘅營業時間是九點，星期日休息。"],
])("%s is read rightly or refused, never misread", async (encoding, line) => {
  const text = Array(20).fill(line).join("\n");
  const outcome = await read("a.txt", iconv.encode(text, encoding)).catch((error) => error);
  expect([text, "ambiguous_document"]).toContain(outcome.text ?? outcome.code);
});

test("a stray NUL is dropped, and many mean UTF-16", async () => {
  expect((await read("a.txt", "Caf\0é")).text).toBe("Café");
  expect((await read("a.txt", Buffer.from("Open at nine", "utf16le"))).text).toBe("Open at nine");
});

test("a byte order mark outranks a named encoding", async () => {
  expect((await read("a.txt", "\ufeffcafé", { encoding: "gbk" })).text).toBe("café");
});

test("text that starts like a binary file, or has terminal colours, is text", async () => {
  expect((await read("a.txt", "BM25 is \x1b[1mgood\x1b[0m")).text).toBe("BM25 is good");
});
