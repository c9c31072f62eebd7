// A character on stream, with an avatar that prints its cues. With --vtube-studio it moves the real one.
import { Readable } from "node:stream";
import { type Channel, createCharacter, memoryStore } from "greenroom";
import { type Avatar, goLive, vtubeStudio } from "greenroom/media";
import { reply, scriptedModel } from "greenroom/testing";

const store = memoryStore();
const mira = createCharacter({
  persona: { name: "Mira", description: "A dry-witted lighthouse keeper." },
  model: scriptedModel([reply('<say emotion="happy" gesture="heart">Welcome aboard.</say>')]),
  store,
  learning: false,
});

const hum = {
  sampleRate: 16_000,
  samples: Int16Array.from({ length: 3_200 }, (_, at) => 8_000 * Math.sin(at / 12)),
};
const voice = { speak: () => Readable.from([hum]) };
const speakers: Int16Array[] = [];

const spoken = Promise.withResolvers<undefined>();
const channel: Channel = {
  name: "chat",
  start(host) {
    const room = { id: "chat:live", kind: "group" } as const;
    host.hear({ room, from: { id: "chat:7", name: "Ann" }, text: "Hello, Mira!", mentions: [host.id] });
    return () => {};
  },
  send: async () => void spoken.resolve(undefined),
};

const studio = process.argv.includes("--vtube-studio") ? vtubeStudio({ store }) : undefined;
await studio?.connect();
const avatar: Avatar = studio ?? { show: (cue) => console.log(cue) };

const goOffAir = await goLive(mira, {
  channel,
  voice,
  avatar,
  onEvent(event) {
    if (event.type === "audio") speakers.push(event.samples);
  },
});

await spoken.promise;
await goOffAir();
await studio?.close();
await mira.close();
