import { defineTool, GreenroomError } from "@greenroom/core";
import * as z from "zod";
import { type ExportedMessage, FORMATS } from "./formats.ts";

/** The part of a character's `history` that an export needs. */
export interface RoomHistory {
  list(query: { room: string; after: number; limit: number }): Promise<readonly ExportedMessage[]>;
}

const PAGE = 1_000;

async function* pages(history: RoomHistory, room: string, signal: AbortSignal) {
  for (let after: number | undefined = 0; after !== undefined; ) {
    signal.throwIfAborted();
    const page: readonly ExportedMessage[] = await history.list({ room, after, limit: PAGE });
    yield page;
    after = page[PAGE - 1]?.seq;
  }
}

/** The tool takes no room, so nothing that is said to it can export another. */
export const exportTool = (history: () => RoomHistory) =>
  defineTool({
    name: "export_conversation",
    description: "Export this room's whole conversation as a file, which is sent with your reply.",
    input: z.strictObject({ format: z.enum(["markdown", "text", "json"]).default("markdown") }),
    mutatesData: false,
    direct: true,
    // A group's history may be older than the person who asks.
    access: ({ id, isOwner }, { room }) => isOwner || room.person === id,
    async run(input, { room, files, messageId, signal, attach }) {
      const { extension, mediaType, open, line, close } = FORMATS[input.format];
      const encoder = new TextEncoder();
      let messages = 0;
      let lastSeq = 0;
      async function* write() {
        yield encoder.encode(open(room.id));
        for await (const page of pages(history(), room.id, signal)) {
          yield encoder.encode(page.map((message) => line(message, messages++)).join(""));
          lastSeq = page.at(-1)?.seq ?? lastSeq;
        }
        yield encoder.encode(close);
      }
      const name = `conversation.${extension}`;
      const file = await files.save({ name, mediaType, bytes: write(), messageId, copies: [room.id] });

      // An erasure that came before the file was saved could not find it.
      let left = 0;
      for await (const page of pages(history(), room.id, signal))
        left += page.filter(({ seq }) => seq <= lastSeq).length;
      if (left < messages) {
        await files.remove(file.id).catch(() => {});
        const message = "Messages were erased while the conversation was being exported.";
        throw new GreenroomError("conflict", { message, hint: "Export it again." });
      }
      attach(file);
      return { file: name, messages };
    },
  });
