// Each reader at two sizes, in this process and by CPU time, so that neither starting a child nor a busy machine counts.
import { utils, write } from "@e965/xlsx";
import { readChat } from "greenroom/cards";
import { parse } from "../packages/rag/src/read/parse.ts";
// @ts-expect-error: the tests' file builders have no types
import { docx, drawnPdf, epub, pptx } from "../packages/rag/test/files.mjs";
import type { SuiteOptions } from "./main.ts";

const times = <Item>(count: number, make: (at: number) => Item) =>
  Array.from({ length: count }, (_, at) => make(at));
const sentence = (at: number) => `Le café numéro ${at} ouvre à neuf heures, et ferme très tard.`;
const rows = (count: number) => [
  ["item", "day", "sum"],
  ...times(count, (at) => [`tea ${at}`, "2024-01-05", (at * 37) % 101]),
];
const workbook = (bookType: "xlsx" | "xls" | "ods") => (count: number) =>
  write(utils.book_new(utils.aoa_to_sheet(rows(count))), { bookType, type: "buffer" });
const drawnTable = rows(40)
  .flatMap((cells, y) =>
    cells.map((cell, x) => `BT /F 10 Tf ${50 + 150 * x} ${750 - 14 * y} Td (${cell}) Tj ET`),
  )
  .join("\n");

/** By file name: the smaller count of its lines, rows or pages, and how to make it. */
const FILES: Record<string, [count: number, make: (count: number) => string | Uint8Array]> = {
  "utf-8.txt": [20_000, (count) => times(count, sentence).join("\n")],
  "windows-1252.txt": [20_000, (count) => Buffer.from(times(count, sentence).join("\n"), "latin1")],
  "a.md": [5_000, (count) => times(count, (at) => `# ${at}\n${sentence(at)}`).join("\n")],
  "a.html": [3_000, (count) => times(count, (at) => `<h2>${at}</h2><p>${sentence(at)}`).join("")],
  "a.json": [5_000, (count) => JSON.stringify(times(count, (at) => ({ at, text: sentence(at) })))],
  "a.csv": [3_000, (count) => rows(count).join("\n")],
  "a.xlsx": [1_000, workbook("xlsx")],
  "a.xls": [1_000, workbook("xls")],
  "a.ods": [1_000, workbook("ods")],
  "a.docx": [500, (count) => docx(...times(count, (at) => ["", sentence(at)]))],
  "a.pptx": [50, (count) => pptx(...times(count, (at) => ({ title: `${at}`, body: sentence(at) })))],
  "a.epub": [100, (count) => epub(times(count, (at) => `<p>${sentence(at)}`))],
  "a.pdf": [15, (count) => drawnPdf(times(count, () => drawnTable))],
};

const stamp = (at: number) => new Date(Date.UTC(2020, 0, 1) + at * 600_000).toISOString();
const chat = (write: (at: number, time: string) => string) => (count: number) =>
  times(count, (at) => write(at, stamp(at))).join("\n");

/** The same for `readChat`, by the count of messages. */
const CHATS: typeof FILES = {
  WhatsApp: [
    5_000,
    chat(
      (at, time) =>
        `${time.slice(0, 10).split("-").reverse().join("/")}, ${time.slice(11, 16)} - Zoé: ${sentence(at)}\nOui.`,
    ),
  ],
  QQ: [
    5_000,
    chat((at, time) => `${time.slice(0, 10)} ${time.slice(11, 19)} 阿青(10001)\n${sentence(at)}\n`),
  ],
  IRC: [5_000, chat((at, time) => `[${time.slice(11, 16)}] <zoe> ${sentence(at)}`)],
  "Discord or Telegram": [
    5_000,
    (count) =>
      JSON.stringify({
        messages: times(count, (id) => ({
          id,
          author: { id: 1, name: "zoe" },
          timestamp: stamp(id),
          content: sentence(id),
        })),
      }),
  ],
  SillyTavern: [
    5_000,
    chat((at, time) => JSON.stringify({ name: "Zoé", is_user: true, send_date: time, mes: sentence(at) })),
  ],
};

async function cpuMs(name: string, content: string | Uint8Array, rounds: number): Promise<number> {
  const bytes = Buffer.from(content);
  let least = Number.POSITIVE_INFINITY;
  for (let round = 0; round < rounds; round++) {
    const before = process.cpuUsage();
    await (name in CHATS ? readChat(bytes) : parse({ name, bytes }));
    const { user, system } = process.cpuUsage(before);
    least = Math.min(least, (user + system) / 1_000);
  }
  return least;
}

export async function run({ rounds }: SuiteOptions): Promise<void> {
  console.log("\nreaders: CPU time for a file, and for one of ten times the size");
  const results = [];
  for (const [name, [count, make]] of Object.entries({ ...FILES, ...CHATS })) {
    // The first rounds load the parser, warm it up and grow the heap.
    const small = await cpuMs(name, make(count), rounds + 2);
    const large = await cpuMs(name, make(10 * count), rounds + 2);
    results.push({
      name,
      count,
      ms: Math.round(small),
      "ms at 10x": Math.round(large),
      ratio: +(large / small).toFixed(1),
    });
  }
  console.table(results);
}
