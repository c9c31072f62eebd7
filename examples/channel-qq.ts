// A character on QQ, with an approval given in the chat. A few lines stand in for NapCat.
import { createCharacter, defineTool, memoryStore } from "greenroom";
import { oneBot } from "greenroom/channels";
import { callTool, reply, scriptedModel } from "greenroom/testing";
import { z } from "zod";

const refund = defineTool({
  name: "refund",
  description: "Refund an order.",
  input: z.object({ orderId: z.string() }),
  mutatesData: true,
  run: ({ orderId }) => console.log(`(Refunding ${orderId})`),
});
const model = scriptedModel([callTool("refund", { orderId: "A-1001" }), reply("That's refunded.")]);
const store = memoryStore();
const token = crypto.randomUUID();

const mira = createCharacter({ persona: { name: "Mira" }, model, store, owners: ["qq:7"], tools: [refund] });
const qq = oneBot({ listen: { port: 0 }, token, language: "en" });
await mira.connect(qq);

const napcat = new WebSocket(`ws://127.0.0.1:${qq.port}?access_token=${token}`);
let messages = 0;
function say(message: string): void {
  console.log(`Ann: ${message}`);
  const event = { post_type: "message", message_type: "group", self_id: 1, group_id: 42, user_id: 7 };
  const stamp = { message_id: ++messages, time: Math.floor(Date.now() / 1_000) };
  napcat.send(JSON.stringify({ ...event, ...stamp, message, sender: { nickname: "Ann" } }));
}
napcat.onopen = () => say("[CQ:at,qq=1] please refund A-1001");
napcat.onmessage = ({ data }) => {
  const { params, echo } = JSON.parse(data);
  const { text } = params.message.at(-1).data;
  console.log(`Mira: ${text}`);
  napcat.send(JSON.stringify({ status: "ok", retcode: 0, data: { message_id: ++messages }, echo }));
  const command = /^\/approve \w+$/m.exec(text)?.[0];
  if (command) say(command);
  else void mira.close();
};
