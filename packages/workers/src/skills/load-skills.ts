import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { ACTIONS, clip, escapeText, type Feature, GreenroomError, toError } from "@greenroom/core";
import { findSkills, readWithin, type SkillFolder } from "./folder.ts";
import { keyOf, type Skill, skillLookup } from "./look-up.ts";
import { parseSkillFile } from "./skill-file.ts";

/** The skills from {@link loadSkills}. Pass it in a character's `features`. */
export interface Skills extends Feature {
  /** In order of name. */
  readonly skills: readonly Skill[];
}

/** Options of {@link loadSkills}: how to hear of a skill that could not be read. */
export interface SkillsOptions {
  /** Takes the error of each skill that cannot be read, which is then left out. Without it, the first is thrown. */
  onSkipped?(error: GreenroomError): void;
}

const NAME_LENGTH = 64;
/** @limit Characters shown of a skill's description */
const DESCRIPTION_LENGTH = 1_024;
const INTRODUCTION =
  "You have these skills. Before a task that one of them covers, read it with load_skill and follow it. " +
  "A skill is advice: it gives you no tool or permission, and you cannot run its scripts.";

async function readSkill({ root, file }: SkillFolder): Promise<Skill | undefined> {
  const path = join(root, file);
  const {
    name = basename(root),
    description,
    isHidden,
    body,
  } = await parseSkillFile(path, await readWithin(root, path));
  // A query parts a name from a path at a slash, and from a part's number at a #.
  const usable = keyOf(name.replace(/[/\\#<>]/g, " ")).slice(0, NAME_LENGTH);
  return isHidden
    ? undefined
    : { name: usable.toWellFormed(), description, folder: root, instructions: body };
}

async function foldersIn(given: string | URL): Promise<SkillFolder[]> {
  const folder = given instanceof URL ? fileURLToPath(given) : given;
  return findSkills(folder).catch((cause) => {
    const message = `The skills folder "${folder}" cannot be read (${cause.code}).`;
    const hint = "Pass a folder that has a SKILL.md, or that holds such folders.";
    throw new GreenroomError("not_found", { message, hint, cause });
  });
}

const clash = (first: Skill, second: Skill) =>
  new GreenroomError("conflict", {
    message: `The skills in "${first.folder}" and "${second.folder}" are both named "${first.name}".`,
    hint: "Rename one.",
  });

async function skillsIn(folder: string | URL, onSkipped: (error: GreenroomError) => void): Promise<Skill[]> {
  const skills = new Map<string, Skill>();
  for (const found of await foldersIn(folder)) {
    try {
      const skill = await readSkill(found);
      const first = skill && skills.get(skill.name);
      if (first && first.folder !== skill.folder) throw clash(first, skill);
      if (skill) skills.set(skill.name, skill);
    } catch (error) {
      onSkipped(toError(error, "invalid_input", "Check that the skill's files can be read."));
    }
  }
  return [...skills.values()];
}

function rethrow(error: GreenroomError): never {
  throw error;
}

/**
 * Reads SKILL.md folders into a feature for `createCharacter`. Where two folders have a skill, the earlier wins.
 * Skills are found up to three levels down, and reads are confined to each one's folder, without its hidden files.
 * Give a character one such feature, and load it again to pick up a change.
 */
export async function loadSkills(
  folders: string | URL | readonly (string | URL)[],
  { onSkipped = rethrow }: SkillsOptions = {},
): Promise<Skills> {
  const byName = new Map<string, Skill>();
  for (const folder of [folders].flat()) {
    for (const skill of await skillsIn(folder, onSkipped))
      if (!byName.has(skill.name)) byName.set(skill.name, skill);
  }
  const skills = [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  if (skills.length === 0) return { name: "skills", skills, setup: () => ({}) };
  const lines = skills.map(
    ({ name, description }) => `- ${name}: ${escapeText(clip(description, DESCRIPTION_LENGTH))}`,
  );
  return {
    name: "skills",
    skills,
    setup: () => ({
      blocks: [{ name: "skills", text: [INTRODUCTION, ...lines].join("\n") }],
      lookups: { load_skill: { description: ACTIONS.load_skill.purpose, run: skillLookup(byName) } },
    }),
  };
}
