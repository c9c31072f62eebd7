// On Node, `fetch` is a layer of web streams and objects over an undici dispatcher, and that layer costs more than
// all the rest of a reply. So a streamed request goes straight to the same dispatcher, which holds the connection
// pool and the program's proxy and TLS settings.
import type { Transform } from "node:stream";
import { BadResponse, rootCause } from "../service/failure.ts";

/** A response whose headers are in. */
export interface TextResponse {
  readonly status: number;
  readonly headers: Pick<Headers, "get">;
  /** The body, one network read at a time. */
  readonly text: AsyncIterable<string>;
  /** Hangs up on a body that will not be read. */
  cancel(): unknown;
}

interface PostRequest {
  readonly origin: string;
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

interface Dispatcher {
  dispatch(options: PostRequest & { method: "POST"; maxRedirections: 0 }, handler: Exchange): unknown;
}

/** Where every copy of undici, Node's own included, keeps the dispatcher that takes version 1 of its handlers. */
const GLOBAL_DISPATCHER = Symbol.for("undici.globalDispatcher.1");

/**
 * The dispatcher behind the global `fetch`, if that is Node's own. Other runtimes have none, and a program that has
 * replaced `fetch`, to mock or to trace it, expects requests to go through its replacement.
 */
export function nodeDispatcher(): Dispatcher | undefined {
  // Not `String(fetch)`, since a tracer's wrapper may answer with the source of what it wraps.
  return Function.prototype.toString.call(fetch).includes("internal/deps/undici")
    ? Reflect.get(globalThis, GLOBAL_DISPATCHER)
    : undefined;
}

/** Headers that `fetch` adds too. Some firewalls refuse a request without them. */
const USUAL_HEADERS = { accept: "*/*", "accept-encoding": "gzip", "user-agent": "node" };

/** Like `fetch`, it forgives a missing trailer, which servers that flush each event may leave out. */
function decompressorFor(encoding: string): Transform | undefined {
  const zlib = process.getBuiltinModule("node:zlib");
  if (/^(gzip|x-gzip|deflate)$/.test(encoding))
    return zlib.createUnzip({ finishFlush: zlib.constants.Z_SYNC_FLUSH });
  if (encoding === "br")
    return zlib.createBrotliDecompress({ finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH });
  return encoding === "zstd" ? zlib.createZstdDecompress() : undefined;
}

/** The socket is paused while this much text waits for a slow reader. */
const MOST_UNREAD = 65_536;

/** A body often ends a moment after its last event. Waiting for that keeps the connection for the next request. */
const LINGER_MS = 1_000;

/** One request and its response. The `on` methods are undici's handler interface. */
class Exchange implements TextResponse, AsyncIterableIterator<string> {
  status = 0;
  readonly text = this;
  readonly headers = { get: (name: string) => this.#headers.get(name) ?? null };
  readonly #headers = new Map<string, string>();
  readonly #signal: AbortSignal | undefined;
  readonly #decoder = new (process.getBuiltinModule("node:string_decoder").StringDecoder)();
  #decompressor: Transform | undefined;
  #unread = "";
  #state: "open" | "lingering" | "ended" = "open";
  #error: unknown;
  #wake: (() => void) | undefined;
  #abort: ((reason: unknown) => void) | undefined;
  #resume: (() => void) | undefined;
  #lingering: NodeJS.Timeout | undefined;

  constructor(signal: AbortSignal | undefined) {
    this.#signal = signal;
    signal?.addEventListener("abort", this.cancel);
  }

  readonly cancel = (): void => this.#fail(new Error("The request was cancelled."));

  async opened(): Promise<void> {
    while (!this.status && !this.#error) await this.#changed();
    if (!this.status) throw new BadResponse({ kind: "unreachable", detail: rootCause(this.#error) });
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async next(): Promise<IteratorResult<string>> {
    while (!this.#unread && this.#state === "open") await this.#changed();
    const value = this.#take();
    if (value) return { done: false, value };
    if (this.#error) throw this.#error;
    return { done: true, value: undefined };
  }

  async return(): Promise<IteratorResult<string>> {
    if (this.#state === "open") {
      this.#state = "lingering";
      this.#lingering = setTimeout(this.cancel, LINGER_MS);
      this.#take();
    }
    return { done: true, value: undefined };
  }

  onConnect(abort: (reason: unknown) => void): void {
    this.#abort = abort;
    if (this.#error) abort(this.#error);
  }

  onHeaders(status: number, raw: readonly Buffer[], resume: () => void): boolean {
    if (status < 200) return true;
    for (let at = 0; at < raw.length; at += 2)
      this.#headers.set(`${raw[at]}`.toLowerCase(), `${raw[at + 1]}`);
    const encoding = this.#headers.get("content-encoding");
    if (encoding) this.#decompressor = decompressorFor(encoding.toLowerCase());
    if (this.#decompressor) {
      this.#decompressor.on("data", (bytes) => this.#add(bytes));
      this.#decompressor.on("end", () => this.#end()).on("error", (error) => this.#fail(error));
    }
    this.status = status;
    this.#resume = resume;
    this.#notify();
    return true;
  }

  onData(bytes: Buffer): boolean {
    if (this.#decompressor) this.#decompressor.write(bytes);
    else this.#add(bytes);
    return this.#unread.length < MOST_UNREAD;
  }

  onComplete(): void {
    if (this.#decompressor) this.#decompressor.end();
    else this.#end();
  }

  onError(error: Error): void {
    this.#end(error);
  }

  #add(bytes: Buffer): void {
    if (this.#state !== "open") return;
    this.#unread += this.#decoder.write(bytes);
    this.#notify();
  }

  #take(): string {
    const text = this.#unread;
    this.#unread = "";
    if (text.length >= MOST_UNREAD && this.#state !== "ended") this.#resume?.();
    return text;
  }

  #fail(error: Error): void {
    if (this.#state === "ended") return;
    this.#end(error);
    this.#abort?.(error);
  }

  #end(error?: Error): void {
    if (this.#state === "ended") return;
    this.#state = "ended";
    this.#error = error;
    this.#signal?.removeEventListener("abort", this.cancel);
    this.#decompressor?.destroy();
    clearTimeout(this.#lingering);
    this.#notify();
  }

  #changed(): Promise<void> {
    return new Promise((wake) => {
      this.#wake = wake;
    });
  }

  /** Resolving a promise twice is slow in Node, and one read may hold hundreds of chunks. */
  #notify(): void {
    this.#wake?.();
    this.#wake = undefined;
  }
}

/** Posts a request, and resolves once the headers of its response are in. Redirects are not followed. */
export async function dispatch(
  dispatcher: Dispatcher,
  { origin, path, headers: given, body }: PostRequest,
  signal: AbortSignal | undefined,
): Promise<TextResponse> {
  signal?.throwIfAborted();
  const exchange = new Exchange(signal);
  const headers = { ...USUAL_HEADERS, ...given };
  dispatcher.dispatch({ origin, path, method: "POST", headers, body, maxRedirections: 0 }, exchange);
  await exchange.opened();
  return exchange;
}
