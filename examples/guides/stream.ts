import { createCharacter, memoryStore } from "greenroom";
import { goLive } from "greenroom/media";
import { reply, scriptedModel, testChannel } from "greenroom/testing";

const mira = createCharacter({
  persona: { name: "Mira" },
  model: scriptedModel([reply('<say emotion="happy">Welcome aboard.</say>')]),
  store: memoryStore(),
});

const sent = Promise.withResolvers<undefined>();
const channel = testChannel({ live: true, send: async () => void sent.resolve(undefined) });
const goOffAir = await goLive(mira, {
  channel,
  voice: {
    async *speak() {
      yield { sampleRate: 16_000, samples: new Int16Array(1_600).fill(4_000) };
    },
  },
  onEvent(event) {
    if (event.type === "caption") console.log("Caption:", event.text);
    if (event.type === "expression") console.log("Face:", event.emotion);
  },
});

channel.host.hear({ room: { id: "test:live", kind: "group" }, from: { id: "7", name: "Ann" }, text: "Hi!" });
await sent.promise;
await goOffAir();
await mira.close();
