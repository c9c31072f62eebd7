import type { Command } from "commander";
import { withModelFlags } from "../config.ts";
import { MIRA, OPERATOR } from "../mira.ts";
import { openProject, type ProjectFlags, withProjectFlags } from "../open-project.ts";
import { REHEARSAL_NOTICE } from "../rehearsal/model.ts";
import { converse } from "../terminal/converse.ts";
import { openWorkspace, wireCharacter } from "../wiring.ts";

async function chat(flags: ProjectFlags): Promise<void> {
  const project = await openProject(flags);
  const model = project.model();
  const workspace = openWorkspace(project.store, flags.data, project.config, project.others);
  const mira = wireCharacter(workspace, { id: MIRA.name, persona: MIRA, model });
  if (!model) console.error(`${REHEARSAL_NOTICE}\n`);
  try {
    if (!(await converse(mira, OPERATOR))) process.exitCode = 1;
  } finally {
    await mira.close();
  }
}

export function define(command: Command): void {
  withModelFlags(withProjectFlags(command)).action(chat);
}
