import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** A real HTTP server on loopback, for the length of one test. */
export async function serve(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    answer(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((closed) => server.close(closed).closeAllConnections()));
  const { port } = server.address();
  return { port, requests, url: `http://127.0.0.1:${port}` };
}

/** An embedder with one dimension for each pattern, and one for everything. */
export function topicEmbedder(id, topics) {
  const embedded = [];
  const embed = async (texts) => {
    embedded.push(...texts);
    return texts.map((text) => Float32Array.from([...topics.map((topic) => Number(topic.test(text))), 0.05]));
  };
  return { id, embed, embedded };
}

/** About `count` passages, each with `word` and its own number. */
export const longText = (word, count) =>
  Array.from({ length: count }, (_, at) => `${word} n${at} ${"and so on, ".repeat(80)}to the end.`).join(
    "\n\n",
  );
