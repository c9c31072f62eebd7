import { GATE_WINDOW, gate, type Line } from "greenroom/core";

const self = { id: "mira", names: ["Mira"] };
const chat = [
  ["Bob", "the bus was late again"],
  ["Ann", "Mira, are you open on Friday?"],
  ["Mira", "Until six."],
  ["Ann", "and on Saturday?"],
  ["Ann", "Bob, want to come?"],
  ["Bob", "lol"],
] as const;

const history: Line[] = [];
for (const [seq, [name, text]] of chat.entries()) {
  const from = { id: name.toLowerCase(), name };
  const line: Line = { seq, id: `m${seq}`, at: seq * 5_000, kind: "message", from, text };
  const { disposition, reasons } = gate({
    self,
    roomKind: "group",
    line,
    recent: history.slice(-GATE_WINDOW),
  });
  console.log(`${name}: ${text} -> ${disposition} (${reasons.join(", ")})`);
  history.push(line);
}
