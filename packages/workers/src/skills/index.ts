export { loadSkills, type Skills, type SkillsOptions } from "./load-skills.ts";
export type { Skill } from "./look-up.ts";
