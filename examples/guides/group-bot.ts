import { chatCommands, createCharacter } from "greenroom";
import { telegram } from "greenroom/channels";
import { sqliteStore } from "greenroom/sqlite";
import { reply, scriptedModel } from "greenroom/testing";

const token = process.env.TELEGRAM_TOKEN;
const mira = createCharacter({
  persona: { name: "Mira", description: "A dry-witted lighthouse keeper." },
  model: scriptedModel(() => reply("Fog again.")),
  store: sqliteStore(token ? "bot.db" : ":memory:"),
  learning: false, // Remove this once the model is real.
  features: [chatCommands()],
  newRooms: "closed",
  spending: { day: { tokens: 2_000_000 } },
});

if (token) {
  await mira.connect(telegram({ token }));
  console.log("Send the bot this code:", (await mira.owners.createCode()).code);
} else {
  const room = { id: "harbour", kind: "group" } as const;
  for (const [name, text] of [
    ["Bo", "the bus was late again"],
    ["Ann", "Mira, how's the weather?"],
    ["Bo", "lol"],
  ] as const) {
    const outcome = await mira.hear({ room, from: { id: name, name }, text }).outcome;
    console.log(text, "->", outcome.status === "replied" ? outcome.text : outcome.status);
  }
  await mira.close();
}
