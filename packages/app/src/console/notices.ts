import { readdir, readFile } from "node:fs/promises";
import { join, resolve } from "node:path";

// A bundle is a copy of other people's libraries, and their licences ask that a copy carry their notices.

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice)/i;

async function noticeOf(folder: string): Promise<string> {
  const read = (file: string) => readFile(join(folder, file), "utf8");
  const { name, version, license } = JSON.parse(await read("package.json"));
  const texts = await Promise.all(
    (await readdir(folder)).filter((file) => LICENCE_FILE.test(file)).map(read),
  );
  return [`${name} ${version} (${license})`, ...texts].join("\n\n").trim();
}

/** The notices of the packages that these files, given by their paths from `folder`, belong to. */
export async function noticesFor(folder: string, files: readonly string[]): Promise<string> {
  const packages = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []));
  const notices = await Promise.all([...packages].map((path) => noticeOf(resolve(folder, path))));
  return notices.sort().join(`\n\n${"-".repeat(80)}\n\n`);
}
