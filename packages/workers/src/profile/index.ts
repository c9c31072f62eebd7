import { defineWorker, GreenroomError, type Personas, type WorkerSpec } from "@greenroom/core";
import { KEYWORDS } from "../keywords.ts";
import { exportTool, type RoomHistory } from "./export-tool.ts";
import { personaTools } from "./persona-tools.ts";

/** Options of {@link profileWorker}. They are functions, because a worker is made before its character. */
export interface ProfileWorkerOptions {
  /** `() => character.personas` */
  personas(): Personas;
  /** `() => character.history` */
  history(): RoomHistory;
}

const INSTRUCTIONS =
  "An update replaces the whole of each field that it gives. To add to one, read it with show_persona first.";

/**
 * Edits the persona for owners, and exports the conversation of the room that asks. Edits and rollbacks need
 * approval. Anyone may export their own private room. An export is erased as soon as any message of its room is.
 */
export function profileWorker(options: ProfileWorkerOptions): WorkerSpec {
  if (typeof options?.personas !== "function" || typeof options.history !== "function") {
    throw new GreenroomError("invalid_options", {
      message: "profileWorker needs the functions `personas` and `history`.",
      hint: "Pass { personas: () => character.personas, history: () => character.history }.",
    });
  }
  return defineWorker({
    name: "profile",
    keywords: KEYWORDS.profile,
    description:
      "Shows and edits your own name and persona, lists, compares and restores its versions, and exports this conversation as a file.",
    /** @limit A run of the profile worker */
    timeoutMs: 30_000,
    instructions: INSTRUCTIONS,
    tools: [...personaTools(options.personas), exportTool(options.history)],
  });
}
