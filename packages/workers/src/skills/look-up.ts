import { clip, type Finding, GreenroomError, type Lookup } from "@greenroom/core";
import { listFiles, readWithin } from "./folder.ts";

/** Instructions from one SKILL.md folder, which a character loads when it needs them. */
export interface Skill {
  readonly name: string;
  readonly description: string;
  readonly folder: string;
  /** The Markdown after its front matter. */
  readonly instructions: string;
}

/**
 * With the notes after it, a part fits what one lookup may show.
 * @limit Characters of a skill loaded at once
 */
const PART_LENGTH = 20_000;
const LISTING_LENGTH = 3_000;

/** Models write "PDF tools" for `pdf-tools`. */
export const keyOf = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "-");

function partsOf(text: string): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > PART_LENGTH) {
    const lineEnd = rest.lastIndexOf("\n", PART_LENGTH - 1) + 1;
    const splitsPair = (rest.codePointAt(PART_LENGTH - 1) ?? 0) > 0xffff;
    const end = lineEnd > PART_LENGTH / 2 ? lineEnd : PART_LENGTH - Number(splitsPair);
    parts.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...parts, rest];
}

async function read(skill: Skill, path: string, part: number): Promise<Finding> {
  const label = path ? `${skill.name}/${path}` : skill.name;
  const parts = partsOf(path ? await readWithin(skill.folder, path) : skill.instructions);
  const files = path || part > 1 ? [] : await listFiles(skill.folder);
  const text = [
    parts[part - 1] ?? `It has only ${parts.length} part(s).`,
    part < parts.length && `[Part ${part} of ${parts.length}. Load "${label}#${part + 1}" for the next.]`,
    files.length > 0 &&
      `[Load "${skill.name}/FILE" to read one of: ${clip(files.join(", "), LISTING_LENGTH)}]`,
  ];
  return { label, text: text.filter(Boolean).join("\n\n") };
}

/** Answers `name`, `name/path/to/file`, and either with `#2` for a further part. */
export function skillLookup(skills: ReadonlyMap<string, Skill>): Lookup["run"] {
  return async (query) => {
    const [, target = "", part = "1"] = /^(.*?)(?:#([1-9]\d*))?$/s.exec(query.trim()) ?? [];
    const [name = "", ...path] = target.split(/[/\\]/);
    const skill = skills.get(keyOf(name));
    if (!skill) return [{ text: `There is no such skill. Skills: ${[...skills.keys()].join(", ")}.` }];
    try {
      return [await read(skill, path.join("/"), Number(part))];
    } catch (error) {
      if (error instanceof GreenroomError) return [{ text: error.message }];
      throw error;
    }
  };
}
