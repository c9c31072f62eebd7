import { createTagParser, type DecisionFrame, splitBubbles } from "greenroom/core";

const frame: DecisionFrame = {
  turnId: "t1",
  roomKind: "group",
  disposition: "deliberate",
  selectable: [7],
  watermark: 7,
  actions: ["reply", "silent"],
  capabilities: {},
};

let reply = "";
const parser = createTagParser({
  frame,
  onEvent(event) {
    if (event.type === "text") reply += event.text;
    else console.log(event);
  },
});

// A model's stream is cut anywhere, even inside a tag.
const deltas = [
  "<think>She wants the time.</thi",
  'nk><decision action="reply" targets="7" reasons="direct_question" length="brief"/><sa',
  'y emotion="cheerful">The ferry leaves at 9.30.</say><say>Bring a coat <3</say>',
];
for (const delta of deltas) parser.push(delta);
parser.end();

console.log(splitBubbles(reply));
