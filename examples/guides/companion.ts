import { createCharacter, memoryStore, mood } from "greenroom";
import { manualClock, reply, scriptedModel } from "greenroom/testing";

const clock = manualClock(new Date("2027-01-04T09:00+01:00"));
const mira = createCharacter({
  persona: { name: "Mira", description: "A warm, dry-witted friend." },
  model: scriptedModel([
    reply('<say>I will ask at ten.</say><promise at="2027-01-04 10:00" what="ask about the interview"/>'),
    reply("How did the interview go?"),
  ]),
  store: memoryStore(),
  timeZone: "Europe/Berlin",
  initiative: { promises: true, topics: true, sleep: { from: "23:30", to: "07:00" } },
  affinity: true,
  features: [mood()],
  spending: { person: { calls: 300 } },
  // Remove these three for real use.
  clock,
  background: "manual",
  learning: false,
});
mira.on("reply.committed", ({ text, unprompted }) => console.log(unprompted ? `(later) ${text}` : text));

const ann = { id: "ann", name: "Ann" };
const room = { id: "chat-ann", kind: "direct" } as const;
await mira.memory.remember({ about: ann, text: "Wants to be a ferry pilot" });
await mira.hear({ room, from: ann, text: "My interview is starting. Check on me in an hour?" }).outcome;

await clock.advance(60 * 60_000);
await mira.runDue();

for (const fact of await mira.memory.list({ about: ann.id })) console.log(`Remembered: ${fact.text}`);
await mira.close();
