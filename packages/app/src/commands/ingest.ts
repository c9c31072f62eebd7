import { isUtf8 } from "node:buffer";
import { type Command, Option } from "commander";
import { GreenroomError, type Progress } from "greenroom/core";
import {
  DOCUMENT_EXTENSIONS,
  describeDocument,
  type Knowledge,
  type Preview,
  type ReadOptions,
  urlDocumentId,
} from "greenroom/rag";
import { openKnowledge, withKnowledgeHelp } from "../config.ts";
import { expand, idOf, isUrl, readSource } from "../knowledge/sources.ts";
import { openProject, type ProjectFlags, withProjectFlags } from "../open-project.ts";
import { printable } from "../terminal/printable.ts";
import { progressBar } from "../terminal/progress-bar.ts";
import { withFlags } from "../terminal/with-flags.ts";

interface Flags extends ReadOptions, ProjectFlags {
  readonly preview?: boolean;
  readonly remove?: boolean;
}

const MOST_NAMED = 10;

function describePreview({ format, encoding, warnings, tables, passages }: Preview): string {
  const schemas = tables.map(({ name, rowCount, columns }) => {
    return `table ${name}, ${rowCount} rows: ${columns.map((column) => `${column.name} ${column.type}`).join(", ")}`;
  });
  return [
    [format, encoding].filter(Boolean).join(", "),
    ...warnings,
    ...schemas,
    "",
    passages[0]?.text,
    "",
  ].join("\n");
}

const documentIdOf = (source: string) => (isUrl(source) ? urlDocumentId({ url: source }) : idOf(source));

async function remove(knowledge: Knowledge, source: string): Promise<string[]> {
  if (await knowledge.remove(documentIdOf(source))) return ["removed"];
  const hint = "Give the path or address that it was added from.";
  throw new GreenroomError("not_found", { message: "No document was added from there.", hint });
}

function failure(error: unknown): string[] {
  if (!(error instanceof GreenroomError)) throw error;
  process.exitCode = 1;
  return ["failed", `${error.message} ${withFlags(error.hint)}`];
}

/** Gives what happened in a word, and then the details. */
async function take(
  knowledge: Knowledge,
  source: string,
  flags: Flags,
  onProgress: (progress: Progress) => void,
) {
  const { encoding, decimal, dateOrder } = flags;
  const found = await (isUrl(source) ? knowledge.download({ url: source }) : readSource(source));
  // One flag serves a whole folder, where the UTF-8 files must stay UTF-8.
  const file = {
    ...found,
    decimal,
    dateOrder,
    encoding: isUtf8(found.bytes) && !found.bytes.includes(0) ? undefined : encoding,
  };
  if (flags.preview) return ["previewed", describePreview(await knowledge.preview(file))];
  const added = await knowledge.addFile({ ...file, id: documentIdOf(source) }, { onProgress });
  const saved = added.encoding && added.encoding !== "utf-8" ? ` Read as ${added.encoding}.` : "";
  return [added.change, describeDocument(added) + saved];
}

async function ingest(given: string[], flags: Flags): Promise<void> {
  const { sources, skipped } = await expand(given);
  if (skipped.length > 0) {
    const more = skipped.length > MOST_NAMED ? ` and ${skipped.length - MOST_NAMED} more` : "";
    console.error(
      printable(
        `Skipped, as links or other kinds of file: ${skipped.slice(0, MOST_NAMED).join(", ")}${more}`,
      ),
    );
  }
  if (sources.length === 0) {
    const hint = `In a folder, it looks for ${DOCUMENT_EXTENSIONS.join(" ")}`;
    throw new GreenroomError("not_found", { message: "There are no documents there.", hint });
  }
  const { store, embedder } = await openProject(flags);
  const knowledge = openKnowledge(store, { embedder });
  const counts = new Map<string, number>();
  try {
    for (const [at, source] of sources.entries()) {
      const show = ({ done = 0, total = 1 }: Progress) =>
        progressBar.show(at + done / total, sources.length, source);
      show({});
      const work = flags.remove ? remove(knowledge, source) : take(knowledge, source, flags, show);
      const [outcome = "", details] = await work.catch(failure);
      progressBar.clear();
      console.log(printable([outcome.padEnd(9), source, details].filter(Boolean).join("  ")));
      counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    }
  } finally {
    progressBar.clear();
    await knowledge.close();
  }
  console.log([...counts].map(([outcome, count]) => `${count} ${outcome}`).join(", "));
}

export function define(command: Command): void {
  withKnowledgeHelp(withProjectFlags(command))
    .argument("<source...>", "files, folders or web addresses")
    .option("--preview", "show how each would be read, and add nothing")
    .addOption(new Option("--remove", "remove what was added from them").conflicts("preview"))
    .option("--encoding <name>", "the encoding of text files that are not UTF-8")
    .addOption(
      new Option("--decimal <mark>", "the decimal mark, where a table leaves it open").choices([".", ","]),
    )
    .addOption(
      new Option("--date-order <order>", "which part of a date comes first, likewise").choices([
        "dmy",
        "mdy",
        "ymd",
      ]),
    )
    .action(ingest);
}
