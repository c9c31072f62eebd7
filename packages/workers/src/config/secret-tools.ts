import { decodeText, defineTool, GreenroomError, readAll } from "@greenroom/core";
import type { Secrets } from "@greenroom/media";
import * as z from "zod";

const name = z.string().describe("A name from list_secrets");
const LARGEST_FILE = 32_768;

export const secretTools = (secrets: Secrets) => [
  defineTool({
    name: "list_secrets",
    description: "List the secrets, and whether each is set. Nothing can read a value.",
    input: z.strictObject({}),
    mutatesData: false,
    access: "owner",
    run: async () => ({ secrets: await secrets.list() }),
  }),
  // A value typed into the chat would stay in history, prompts, the journal and the approval.
  defineTool({
    name: "set_secret",
    description: "Set a secret from an attached text file that holds only its value, and delete that file.",
    input: z.strictObject({ name, attachmentId: z.string() }),
    mutatesData: true,
    async run(input, { files }) {
      const file = await files.get(input.attachmentId);
      if (file.size > LARGEST_FILE) {
        const hint = "Attach a text file that holds only the value.";
        throw new GreenroomError("too_large", { message: "That file is too large for a secret.", hint });
      }
      const { text } = decodeText(file.name, await readAll(await files.read(input.attachmentId)));
      await secrets.set(input.name, text);
      await files.remove(input.attachmentId);
      return { isSet: true };
    },
  }),
  defineTool({
    name: "clear_secret",
    description: "Erase a secret.",
    input: z.strictObject({ name }),
    mutatesData: true,
    idempotent: true,
    async run(input) {
      await secrets.clear(input.name);
      return { isSet: false };
    },
  }),
];
