import { strict as assert } from "node:assert";
import { once } from "node:events";
import { Agent, request } from "node:http";
import type { Frame } from "greenroom/server";
import { WebSocket } from "ws";
import { crowdReply, question, stopwatch, type Timing, TURNS_PER_CHAT } from "./workloads.ts";

const ROOMS = "/api/characters/Mira/rooms";
const agent = new Agent({ keepAlive: true });
const headersFor = (token: string) => ({ authorization: `Bearer ${token}` });

export async function httpTurn(url: string, token: string, text: string, events: boolean): Promise<Timing> {
  const watch = stopwatch();
  const headers = { ...headersFor(token), accept: events ? "text/event-stream" : "application/json" };
  const sent = request(`${url}${ROOMS}/${events ? "sse" : "http"}/messages`, {
    method: "POST",
    agent,
    headers,
  });
  const [response] = await once(sent.end(JSON.stringify({ text })), "response");
  let body = "";
  for await (const chunk of response) {
    body += chunk;
    if (body.includes('"type":"text"')) watch.text();
  }
  const timing = watch.done();
  assert.match(body, /"status":"replied"/);
  return timing;
}

/** One person's chat. It keeps the messages and the streamed text that it got, across reconnections. */
export class Chat {
  readonly messages: string[] = [];
  readonly #address: string;
  readonly #token: string;
  #socket: WebSocket | undefined;
  #seq = 0;
  #onFrame: (frame: Frame) => void = () => {};

  constructor(url: string, token: string) {
    this.#address = `${url.replace("http", "ws")}${ROOMS}/socket/socket`;
    this.#token = token;
  }

  async connect(): Promise<void> {
    this.close();
    const socket = new WebSocket(`${this.#address}?after=${this.#seq}`, { headers: headersFor(this.#token) });
    this.#socket = socket;
    socket.on("message", (data) => {
      const frame: Frame = JSON.parse(String(data));
      if (frame.type === "message") {
        this.#seq = frame.message.seq;
        this.messages.push(frame.message.text);
      }
      this.#onFrame(frame);
    });
    await once(socket, "open");
  }

  /** With `drop`, the connection is cut at the first text and made again. `streamed` is then the second one's. */
  say(text: string, drop = false): Promise<Timing & { streamed: string }> {
    const watch = stopwatch();
    const expected = this.messages.length + 2;
    let streamed = "";
    return new Promise((resolve, reject) => {
      this.#onFrame = (frame) => {
        if (frame.type === "error") reject(new Error(frame.error.message));
        if (frame.type === "turn.ended" && frame.outcome.status === "failed")
          reject(new Error(frame.outcome.error.message));
        if (frame.type === "text") {
          watch.text();
          if (drop) this.connect().catch(reject);
          else streamed += frame.text;
          drop = false;
        }
        if (this.messages.length >= expected) resolve({ ...watch.done(), streamed });
      };
      this.#socket?.send(JSON.stringify({ text }));
    });
  }

  close(): void {
    this.#socket?.removeAllListeners("message").terminate();
  }
}

/** Every tenth chat loses its connection in the middle of its second reply. Throws if anything is lost or doubled. */
export async function converse(chat: Chat, number: number): Promise<Timing[]> {
  const asked = Array.from({ length: TURNS_PER_CHAT }, (_, turn) => question(number, turn));
  const timings: Timing[] = [];
  for (const [turn, text] of asked.entries()) {
    const drop = number % 10 === 0 && turn === 1;
    const { streamed, ...timing } = await chat.say(text, drop);
    // A reply that ended while the connection was down comes back as a message, with no stream.
    if (!drop) assert.equal(streamed, crowdReply(text));
    timings.push(timing);
  }
  assert.deepEqual(
    chat.messages,
    asked.flatMap((text) => [text, crowdReply(text)]),
  );
  return timings;
}
