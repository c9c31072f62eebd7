import {
  availableActions,
  type DecisionFrame,
  declareActions,
  renderHeader,
  validateDecision,
} from "greenroom/core";

const room = { roomKind: "group", disposition: "deliberate", capabilities: { reactions: ["love"] } } as const;
const actions = availableActions(room);
const frame: DecisionFrame = { ...room, turnId: "t1", selectable: [7, 8], watermark: 8, actions };

console.log(declareActions(actions).map((tool) => tool.function.name));
// [ 'react', 'reply', 'silent', 'speak', 'wait' ]

const call = { action: "react", targets: "8", reasons: ["natural_reaction"], reaction: "love" };
for (const raw of [call, { ...call, targets: "Ann" }]) {
  const result = validateDecision(raw, frame);
  console.log(result.ok ? renderHeader(result.decision) : result.problem);
}
// <decision action="react" targets="8" reasons="natural_reaction" reaction="love"/>
// targets cannot be "Ann". Legal values: 7, 8.
