import type { Person } from "@greenroom/core";

/** What an export reads of a line of history. */
export interface ExportedMessage {
  readonly id: string;
  readonly seq: number;
  readonly at: Date;
  readonly kind: string;
  readonly from?: Person;
  readonly text: string;
  readonly replyTo?: string;
  readonly attachments?: readonly { readonly name: string }[];
}

interface Format {
  readonly extension: string;
  readonly mediaType: string;
  open(roomId: string): string;
  line(message: ExportedMessage, position: number): string;
  readonly close: string;
}

const BREAK = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/g;

const heading = ({ at, from, kind }: ExportedMessage) =>
  [from?.name, kind !== "message" && `(${kind})`, `${at.toISOString().slice(0, 19).replace("T", " ")} UTC`]
    .filter(Boolean)
    .join(" ")
    .replace(BREAK, " ");

/** Every line of a message is marked, so that none can pass for the start of another. */
const body = ({ text, attachments = [] }: ExportedMessage, mark: string) =>
  mark +
  [text, ...attachments.map(({ name }) => `(attached: ${name})`)]
    .filter(Boolean)
    .join("\n")
    .replace(BREAK, `\n${mark}`);

/** Emphasis stays, since stories are written in it. HTML, links, images and code become plain text. */
const inert = (text: string) => text.replace(/[\\<&[\]`#]/g, "\\$&");

export const FORMATS = {
  json: {
    extension: "json",
    mediaType: "application/json",
    open: (roomId) => `{"room":${JSON.stringify(roomId)},"messages":[`,
    line: (message, position) => `${position > 0 ? "," : ""}\n${JSON.stringify(message)}`,
    close: "\n]}\n",
  },
  text: {
    extension: "txt",
    mediaType: "text/plain",
    open: () => "",
    line: (message) => `${heading(message)}\n${body(message, "  ")}\n\n`,
    close: "",
  },
  markdown: {
    extension: "md",
    mediaType: "text/markdown",
    open: () => "# Conversation\n\n",
    line: (message) => `### ${inert(heading(message))}\n\n${inert(body(message, "> "))}\n\n`,
    close: "",
  },
} satisfies Record<string, Format>;
