import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { arrayBuffer, json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Received {
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: Record<string, unknown>;
  /** Settles when the response ends, or when its socket closes first. */
  readonly closed: Promise<unknown>;
}

export type Answer = (response: ServerResponse, request: Received) => unknown;

async function bodyOf(incoming: IncomingMessage): Promise<Received["body"]> {
  const type = incoming.headers["content-type"];
  if (!type?.startsWith("multipart/")) return (await json(incoming)) as Received["body"];
  const form = new Response(await arrayBuffer(incoming), { headers: { "content-type": type } });
  return Object.fromEntries(await form.formData());
}

/** A real HTTP server for the length of one test. It gives each answer in turn, and then repeats the last. */
export async function serve(...answers: Answer[]) {
  const requests: Received[] = [];
  const server = createServer({ noDelay: true }, async (incoming, response) => {
    const closed = once(response, "close");
    const body = await bodyOf(incoming);
    const request = { url: incoming.url ?? "", headers: incoming.headers, body, closed };
    const answer = answers[requests.push(request) - 1] ?? answers.at(-1);
    await answer?.(response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  onTestFinished(async () => void (await close()));
  return { baseURL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests, close };
}

export const sse = (...events: unknown[]) =>
  events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join("");

export const startStream = (response: ServerResponse) =>
  response.writeHead(200, { "content-type": "text/event-stream" });

export const streams =
  (...events: unknown[]): Answer =>
  (response) =>
    startStream(response).end(sse(...events));

/** Sends the events and then nothing, with the socket left open. */
export const hangs =
  (...events: unknown[]): Answer =>
  (response) =>
    startStream(response).write(`: open\n\n${sse(...events)}`);

export const answers =
  (status: number, body: unknown, headers: Record<string, string> = {}): Answer =>
  (response) =>
    response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(typeof body === "string" ? body : JSON.stringify(body));

export const refuses = (status: number, message: string, fields: object = {}) =>
  answers(status, { error: { message, ...fields } });

/** One chunk of a chat completion. */
export const delta = (fields: object, finish: string | null = null) => ({
  choices: [{ index: 0, delta: fields, finish_reason: finish }],
});

export const says = (text: string) => streams(delta({ content: text }, "stop"), "[DONE]");
