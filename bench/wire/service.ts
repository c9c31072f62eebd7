// An OpenAI-compatible service on loopback, at /SHAPE/v1. It prints its port, and ends when its input does.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { SHAPES, type Shape } from "./shapes.ts";

const event = (fields: object) =>
  `data: ${JSON.stringify({ id: "c", object: "chat.completion.chunk", created: 1, model: "m", ...fields })}\n\n`;
const choice = (delta: object, finish_reason: string | null = null) =>
  event({ choices: [{ index: 0, delta, finish_reason }] });

/** Background learning asks for JSON, and is told that there was nothing to learn. */
const NOTHING_LEARNED: Pick<Shape, "deltas" | "pause"> = { deltas: ["{}"] };

let calls = 0;

const server = createServer(async (request, response) => {
  if (request.url === "/calls") return response.end(String(calls));
  calls++;
  const body = await text(request);
  const { response_format, stream_options } = JSON.parse(body);
  const shape = SHAPES[request.url?.split("/")[1] ?? ""] as Shape;
  const { deltas, pause } = response_format ? NOTHING_LEARNED : shape;
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(choice({ role: "assistant", content: "" }));
  for (const [at, content] of deltas.entries()) {
    response.write(choice({ content }));
    if (pause && (at + 1) % pause.every === 0) await sleep(pause.ms);
  }
  const usage = { prompt_tokens: Math.ceil(body.length / 4), completion_tokens: deltas.length };
  const count = stream_options?.include_usage ? event({ choices: [], usage }) : "";
  response.end(`${choice({}, "stop")}${count}data: [DONE]\n\n`);
});
server.listen({ port: 0, host: "127.0.0.1", backlog: 4_096 }, () =>
  console.log((server.address() as AddressInfo).port),
);
process.stdin.on("end", () => process.exit()).resume();
