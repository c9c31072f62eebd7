import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { decodeText, GreenroomError } from "@greenroom/core";

/** @limit A skill's file */
const FILE_BYTES = 2 ** 20;
/** @limit Files listed for a skill */
const MOST_FILES = 50;
/** @limit Folder depth searched for skills, and for a skill's files */
const DEPTH = 3;

const isHidden = (name: string) => name.startsWith(".") || name === "node_modules" || name === "__MACOSX";
const isSkillFile = (name: string) => name.toLowerCase() === "skill.md";

const visibleIn = async (folder: string) =>
  (await readdir(folder, { withFileTypes: true }))
    .filter(({ name }) => !isHidden(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1));

export interface SkillFolder {
  /** With links resolved. */
  readonly root: string;
  /** SKILL.md, as it is spelt there. */
  readonly file: string;
}

/** The folder itself if it is a skill, and otherwise the skills below it. Links to folders are followed. */
export async function findSkills(folder: string, depth = DEPTH): Promise<SkillFolder[]> {
  const entries = await visibleIn(folder);
  const file = entries.find(({ name }) => isSkillFile(name))?.name;
  if (file) return [{ root: await realpath(folder), file }];
  const found: SkillFolder[] = [];
  for (const { name } of depth > 0 ? entries : []) {
    const path = join(folder, name);
    if ((await stat(path).catch(() => undefined))?.isDirectory())
      found.push(...(await findSkills(path, depth - 1)));
  }
  return found;
}

/** The paths of a skill's other files, with `/` between their parts. */
export async function listFiles(root: string): Promise<string[]> {
  const paths: string[] = [];
  const folders = [[] as string[]];
  for (const parts of folders) {
    for (const entry of await visibleIn(join(root, ...parts))) {
      const path = [...parts, entry.name];
      if (entry.isDirectory() && path.length <= DEPTH) folders.push(path);
      if (entry.isFile() && !isSkillFile(path.join("/")) && paths.push(path.join("/")) === MOST_FILES)
        return paths;
    }
  }
  return paths;
}

function isWithin(root: string, path: string): boolean {
  const below = relative(root, path);
  return !isAbsolute(below) && !below.split(sep).some(isHidden);
}

/** A text file inside `root`. One that is outside, hidden or linked to such a file is as good as missing. */
export async function readWithin(root: string, path: string): Promise<string> {
  const asked = resolve(root, path);
  const real = isWithin(root, asked) ? await realpath(asked).catch(() => undefined) : undefined;
  const found = real && isWithin(root, real) ? await stat(real) : undefined;
  if (!real || !found?.isFile()) {
    const hint = "A skill's files must be inside its folder, and not hidden.";
    throw new GreenroomError("not_found", { message: `The skill has no file "${path}".`, hint });
  }
  if (found.size > FILE_BYTES) {
    const hint = "Split it, or add it to a knowledge base.";
    throw new GreenroomError("too_large", { message: `"${path}" is larger than 1 MiB.`, hint });
  }
  return decodeText(path, await readFile(real)).text;
}
