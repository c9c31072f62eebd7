import { GreenroomError } from "@greenroom/core";
import * as z from "zod";
import { engineMissing } from "../system/errors.ts";

const START_API = 'Start VTube Studio, and switch on "Start API (allow plugins)" in its settings.';
const HINTS: Record<number, string> = {
  1: START_API,
  50: "Connect again, and click Allow in VTube Studio.",
  51: "Answer the window that is open in VTube Studio.",
  453: "Pass the name of one of its input parameters as `mouthParameter`.",
  454: "Turn off the other plugin that drives the mouth.",
};

/** An `APIError`, with its number as the cause. */
const refused = (errorId: number, message: string) =>
  new GreenroomError("engine_failed", {
    message: `VTube Studio refused (${errorId}): ${message}`,
    hint: HINTS[errorId] ?? "Look the number up in VTube Studio's list of API errors.",
    cause: errorId,
  });

export const errorIdOf = (error: unknown): number | undefined =>
  error instanceof GreenroomError && typeof error.cause === "number" ? error.cause : undefined;

const Frame = z.object({ requestID: z.string().nullish(), messageType: z.string(), data: z.unknown() });
const ErrorData = z.object({ errorID: z.number().catch(-1), message: z.string().catch("") });
const TIMEOUT_MS = 5_000;

const away = () => engineMissing("VTube Studio does not answer.", START_API);

function readFrame(text: unknown) {
  try {
    return Frame.parse(JSON.parse(String(text)));
  } catch {
    return undefined;
  }
}

/** One connection: requests matched to their answers. */
export class VtubeSocket {
  readonly closed: Promise<void>;
  onEvent: (name: string) => void = () => {};
  readonly #socket: WebSocket;
  readonly #opened: Promise<unknown>;
  readonly #close: () => void;
  readonly #pending = new Map<string, (type: string, data: unknown) => void>();
  #isClosed = false;
  #count = 0;

  constructor(url: string) {
    ({ promise: this.closed, resolve: this.#close } = Promise.withResolvers<void>());
    this.#socket = new WebSocket(url);
    this.#opened = new Promise((resolve) => this.#socket.addEventListener("open", resolve));
    this.#socket.addEventListener("close", () => this.close());
    this.#socket.addEventListener("error", () => this.close());
    this.#socket.addEventListener("message", ({ data }) => {
      const frame = readFrame(data);
      if (frame?.messageType.endsWith("Event")) this.onEvent(frame.messageType);
      else if (frame) this.#pending.get(frame.requestID ?? "")?.(frame.messageType, frame.data);
    });
  }

  /** A request that goes unanswered closes the connection, since nothing else reveals a frozen peer. */
  request(name: string, data: object = {}, timeoutMs = TIMEOUT_MS): Promise<unknown> {
    if (this.#isClosed) return Promise.reject(away());
    const requestID = String(++this.#count);
    const envelope = {
      apiName: "VTubeStudioPublicAPI",
      apiVersion: "1.0",
      requestID,
      messageType: `${name}Request`,
    };
    const timer = setTimeout(() => this.close(), timeoutMs);
    this.#opened.then(() => this.#socket.send(JSON.stringify({ ...envelope, data })));
    return new Promise((resolve, reject) => {
      this.#pending.set(requestID, (type, answer) => {
        clearTimeout(timer);
        this.#pending.delete(requestID);
        if (type === `${name}Response`) return resolve(answer);
        const refusal = type === "APIError" ? ErrorData.safeParse(answer).data : undefined;
        reject(refusal ? refused(refusal.errorID, refusal.message) : away());
      });
    });
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#socket.close();
    for (const settle of this.#pending.values()) settle("closed", undefined);
    this.#close();
  }
}
