// A model and a channel of your own. Both are plain objects.
import { EventEmitter, once } from "node:events";
import { type Channel, createCharacter, type Model, memoryStore } from "greenroom";

const chat = new EventEmitter(); // stands in for a platform's client

const model: Model = {
  name: "echo",
  async *stream({ messages, signal }) {
    for (const text of ["I have read ", `${messages.length} messages.`]) {
      signal?.throwIfAborted();
      yield { type: "text", text };
    }
    yield { type: "usage", inputTokens: 12, outputTokens: 6 };
  },
};

const channel: Channel = {
  name: "acme",
  start(host) {
    const onMessage = (event: { id: number; user: number; nick: string; text: string }) =>
      host.hear({
        id: String(event.id),
        room: { id: `acme:${event.user}`, kind: "direct" },
        from: { id: `acme:${event.user}`, name: event.nick },
        text: event.text,
      });
    chat.on("message", onMessage);
    return () => void chat.off("message", onMessage);
  },
  async send(delivery) {
    if (delivery.type === "text") chat.emit("post", delivery.room.id, delivery.text);
    return undefined;
  },
};

const mira = createCharacter({ persona: { name: "Mira" }, model, protocol: "plain", store: memoryStore() });
await mira.connect(channel);
chat.emit("message", { id: 1, user: 7, nick: "Ann", text: "Anyone there?" });
console.log(...(await once(chat, "post")));
await mira.close();
