import { createCharacter, memoryStore } from "greenroom";
import { manualClock, reply, scriptedModel } from "greenroom/testing";

const clock = manualClock(new Date("2027-01-04T09:00+01:00"));
const model = scriptedModel([
  reply('<say>Half past, then.</say><promise at="2027-01-04 09:30" what="tell Ann to take the bread out"/>'),
  reply("Bread. Out. Now."),
]);

const mira = createCharacter({
  persona: { name: "Mira", description: "A dry-witted shopkeeper." },
  model,
  store: memoryStore(),
  clock,
  background: "manual",
  learning: false,
  timeZone: "Europe/Berlin",
  initiative: {
    promises: true,
    followUps: true,
    topics: true,
    sleep: { from: "23:30", to: "07:00" },
    schedule: [{ from: "09:00", to: "18:00", activity: "minding the shop", busy: true }],
  },
  affinity: true,
  spending: { day: { tokens: 2_000_000 }, room: { tokens: 200_000 }, person: { calls: 100 } },
});
mira.on("reply.committed", ({ text, unprompted }) => console.log(unprompted ? `(later) ${text}` : text));

await mira.hear("Remind me about the bread in half an hour.").outcome;
clock.skip(30 * 60_000);
await mira.runDue();

console.log(await mira.spending.today({ room: "desktop" }));
await mira.close();
