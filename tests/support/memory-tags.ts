import type { ModelRequest } from "greenroom";

export const promptOf = (request: ModelRequest | undefined): string =>
  request?.messages.map(({ content }) => content).join("\n") ?? "";

export type Tag = Record<string, string> & { text: string };

/** The fences of one name in a request's last message, each as its attributes and its text. */
export function tagsOf(request: ModelRequest | undefined, name: string): Tag[] {
  const fences = request?.messages
    .at(-1)
    ?.content.matchAll(new RegExp(`<${name}( [^>]*)?>([^]*?)</${name}>`, "g"));
  return [...(fences ?? [])].map(([, attributes = "", text = ""]) => ({
    ...Object.fromEntries([...attributes.matchAll(/(\w+)="(.*?)"/g)].map(([, key, value]) => [key, value])),
    text,
  }));
}

/** A fact for a digest's answer, which cites the last message that holds `words`, if there is one. */
export function factFrom(request: ModelRequest, words: string, text: string, more: object = {}) {
  const line = tagsOf(request, "message").findLast((tag) => tag.id && tag.text.includes(words));
  return line ? [{ who: line.who, lines: [line.id], text, kind: "preference", ...more }] : [];
}

export const knownId = (request: ModelRequest, words: string) =>
  tagsOf(request, "memory").find(({ text }) => text.includes(words))?.id;
