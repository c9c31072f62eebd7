import { audienceKeys, defineTool, type Memory, type Remembered, type ToolSpec } from "@greenroom/core";
import * as z from "zod";
import { findQuoted, quoted, saidIn } from "./quoted.ts";

const note = z.string().trim().min(1).max(2_000);

const LAYERS = {
  persona: { scope: "character", reach: "that this character knows in every chat" },
  workspace: { scope: "workspace", reach: "that every character of the workspace knows in every chat" },
} as const;
type Layer = keyof typeof LAYERS;

export const layerOf = ({ audience }: Remembered): Layer =>
  audience.includes(audienceKeys.workspace) ? "workspace" : "persona";

function toolsOf(memory: () => Memory, layer: Layer): ToolSpec[] {
  const { scope, reach } = LAYERS[layer];
  const isInLayer = (found: Remembered) => found.type === "note" && layerOf(found) === layer;
  // They are the owner's alone, so in a group they are confirmed whatever this says.
  const policy = { mutatesData: true, requiresConfirmation: layer === "workspace" };
  return [
    defineTool({
      ...policy,
      name: `save_${layer}_memory`,
      description: `Save a note ${reach}. Never for something private.`,
      input: z.strictObject({ text: note }),
      idempotent: true,
      run: async ({ text }, work) => ({ id: (await memory().remember({ text, scope, ...saidIn(work) })).id }),
    }),
    defineTool({
      ...policy,
      name: `update_${layer}_memory`,
      description: `Reword a ${layer} note.`,
      input: z.strictObject({ ...quoted, newText: note }),
      async run(input, work) {
        const old = await findQuoted(memory(), input, work, isInLayer);
        const { id } = await memory().remember({ text: input.newText, scope, ...saidIn(work) });
        if (id !== old.id) await memory().remove({ id: old.id });
        return { id };
      },
    }),
    defineTool({
      ...policy,
      name: `delete_${layer}_memory`,
      description: `Delete a ${layer} note.`,
      input: z.strictObject(quoted),
      async run(input, work) {
        const { id } = await findQuoted(memory(), input, work, isInLayer);
        await memory().remove({ id });
        return "Deleted.";
      },
    }),
  ];
}

/** The owner's notes: persona memories, and workspace memories. */
export const noteTools = (memory: () => Memory): ToolSpec[] => [
  ...toolsOf(memory, "persona"),
  ...toolsOf(memory, "workspace"),
];
