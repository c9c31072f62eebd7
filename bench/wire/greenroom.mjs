// Greenroom as built, with default settings but for caps. Its store holds each chat's history, and keeps the reply.
import { createCharacter, memoryStore } from "greenroom";
import { openaiModel } from "greenroom/openai";

export const clients = {
  greenroom({ baseURL, system, messages }) {
    const mira = createCharacter({
      persona: { name: "Mira", description: system },
      model: openaiModel({ model: "m", baseURL }),
      store: memoryStore(),
      gate: { limits: false },
    });
    const speakers = { user: { id: "ann", name: "Ann" }, assistant: { id: mira.id, name: mira.name } };
    const line = (chat, { role, content }) => ({
      room: { id: `room-${chat}`, kind: "direct" },
      from: speakers[role],
      text: content,
    });
    return {
      async prepare(chat) {
        for (const message of messages.slice(0, -1)) await mira.record(line(chat, message));
      },
      async reply(chat, onText) {
        for await (const event of mira.hear(line(chat, messages.at(-1))))
          if (event.type === "text") onText(event.text);
      },
    };
  },
};
