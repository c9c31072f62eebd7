import { describeIssues } from "@greenroom/core";
import type OpenAI from "openai";
import * as z from "zod";
import { parseBody, readError } from "../service/error-body.ts";
import { BadResponse, type Failure, malformed, rootCause, type Service } from "../service/failure.ts";
import { retryAfterMs } from "../service/retry.ts";
import { dispatch, nodeDispatcher, type TextResponse } from "./dispatch.ts";

/** Where a model is served. Nothing here is read from the environment. */
export interface ConnectionOptions {
  /** The service's name for the model. */
  readonly model: string;
  /** The root of the API, which usually ends in `/v1`. Default: OpenAI's. */
  readonly baseURL?: string | undefined;
  /** Sent as a bearer token. Local servers need none. */
  readonly apiKey?: string | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** Further fields for every request, such as `{ reasoning_effort: "low" }`. */
  readonly body?: Readonly<Record<string, unknown>> | undefined;
  readonly fetch?: ((url: string | URL | Request, init?: RequestInit) => Promise<Response>) | undefined;
}

// `Headers` would refuse these too, but with the value in its message.
const headerValue = z
  .string()
  .trim()
  .regex(/^[ -~]*$/, "holds a line break or a character outside ASCII");

export const connectionShape = {
  model: z.string().trim().min(1),
  baseURL: z
    .url({ protocol: /^https?$/, error: "expected an address such as http://localhost:8080/v1" })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "holds a user name or password; put them in `headers`")
    .optional(),
  apiKey: headerValue.optional(),
  headers: z.record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), headerValue).optional(),
  body: z.record(z.string(), z.unknown()).optional(),
  fetch: z.custom<typeof fetch>((value) => typeof value === "function", "expected a function").optional(),
};

export interface Connection extends Service {
  readonly host: string;
  /** The base URL without its query, which may hold a key. */
  readonly root: string;
  /** Posts JSON or a form, and resolves once the headers of a successful response are in. */
  post(path: string, body: object, signal: AbortSignal | undefined): Promise<Response>;
  /** As `post`, for JSON whose answer is a stream of text. */
  stream(path: string, body: object, signal: AbortSignal | undefined): Promise<TextResponse>;
}

/** Slow to import, so it waits for the first request that needs it. */
let sdk: typeof import("openai") | undefined;

function diagnose(thrown: unknown): Failure {
  if (thrown instanceof SyntaxError) return { kind: "malformed", detail: "It is not valid JSON." };
  if (sdk && thrown instanceof sdk.APIConnectionError)
    return { kind: "unreachable", detail: rootCause(thrown) };
  if (!sdk || !(thrown instanceof sdk.APIError)) return { kind: "cut-off", detail: rootCause(thrown) };
  const error = readError(thrown.error ?? thrown.message.replace(/^\d+ (status code \(no body\))?/, ""));
  return {
    ...error,
    status: thrown.status ?? error.status,
    retryAfterMs: retryAfterMs(thrown.headers),
  };
}

function headersOf(options: ConnectionOptions, isJson: boolean): Headers {
  const headers = new Headers(isJson ? { "content-type": "application/json" } : {});
  if (options.apiKey) headers.set("authorization", `Bearer ${options.apiKey}`);
  for (const [name, value] of Object.entries(options.headers ?? {})) headers.set(name, value);
  return headers;
}

async function createClient(baseURL: string, options: ConnectionOptions): Promise<OpenAI> {
  sdk ??= await import("openai");
  return new sdk.OpenAI({
    baseURL,
    // Each of these would otherwise come from the environment. The client insists on some key.
    apiKey: "unused",
    adminAPIKey: null,
    organization: null,
    project: null,
    webhookSecret: null,
    logLevel: "off",
    // The client would wait up to a minute between tries, which is a turn's whole deadline.
    maxRetries: 0,
    dangerouslyAllowBrowser: true,
    // No option stops the client from adding OPENAI_CUSTOM_HEADERS, so its headers are replaced.
    fetch(url, init) {
      const headers = headersOf(options, typeof init?.body === "string");
      // A redirect would take the prompt, and any key in `headers`, wherever it points.
      return (options.fetch ?? fetch)(url, { ...init, headers, redirect: "manual" });
    },
  });
}

/** Safari's streams are not iterable, and those of `node-fetch` have no reader. */
async function* decode(body: Response["body"]): AsyncIterable<string> {
  const decoder = new TextDecoder();
  const reader = body?.getReader?.();
  if (!reader) {
    for await (const bytes of body ?? []) yield decoder.decode(bytes, { stream: true });
    return;
  }
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read())
      yield decoder.decode(read.value, { stream: true });
  } finally {
    // Not awaited: if the response was cloned, this waits for the clone's reader too.
    reader.cancel().catch(() => {});
  }
}

export async function wholeText(response: TextResponse): Promise<string> {
  let whole = "";
  for await (const text of response.text) whole += text;
  return whole;
}

async function refusalIn(response: TextResponse): Promise<BadResponse> {
  // The status says enough if the body is lost.
  const text = await wholeText(response).catch(rootCause);
  const { status, headers } = response;
  return new BadResponse({
    ...readError(parseBody(text) ?? text),
    status,
    retryAfterMs: retryAfterMs(headers),
  });
}

const isWebPage = ({ headers }: Pick<TextResponse, "headers">) =>
  headers.get("content-type")?.includes("text/html");

export function createConnection(options: ConnectionOptions): Connection {
  const url = new URL(options.baseURL ?? "https://api.openai.com/v1");
  // Services show the whole endpoint in their docs, and people paste it.
  const prefix = url.pathname.replace(
    /(\/chat\/completions|\/responses|\/embeddings|\/rerank|\/audio\/\w+)?\/*$/,
    "",
  );
  const root = url.origin + prefix;
  const settings = [...Object.values(options.headers ?? {}), ...url.searchParams.values()];
  const longWords = settings.flatMap((value) => value.split(" ")).filter((word) => word.length >= 8);
  let client: OpenAI | undefined;
  let jsonHeaders: Record<string, string> | undefined;

  const post: Connection["post"] = async (path, body, signal) => {
    client ??= await createClient(root + url.search, options);
    const response = await client.post(path, { body, signal }).asResponse();
    if (!isWebPage(response)) return response;
    await response.body?.cancel();
    throw malformed("It is a web page.");
  };

  const stream: Connection["stream"] = async (path, body, signal) => {
    // This comes first, because Node sets up its dispatcher when `Headers` is first used.
    jsonHeaders ??= Object.fromEntries(headersOf(options, true));
    const dispatcher = !options.fetch && nodeDispatcher();
    if (!dispatcher) {
      const { status, headers, body: bytes } = await post(path, body, signal);
      return { status, headers, text: decode(bytes), cancel: () => bytes?.cancel() };
    }
    const target = { origin: url.origin, path: prefix + path + url.search };
    const request = { ...target, headers: jsonHeaders, body: JSON.stringify(body) };
    const response = await dispatch(dispatcher, request, signal);
    if (response.status >= 300) throw await refusalIn(response);
    if (!isWebPage(response)) return response;
    response.cancel();
    throw malformed("It is a web page.");
  };

  return {
    host: url.host,
    root,
    label: `${options.model} at ${root}`,
    secrets: options.apiKey ? [options.apiKey, ...longWords] : longWords,
    diagnose,
    post,
    stream,
  };
}

/** The JSON body of a successful response, which may still be an error. */
export async function readBody<Schema extends z.ZodType>(response: Response, schema: Schema) {
  const body = await response.json();
  if (body?.error) throw new BadResponse(readError(body.error));
  const result = schema.safeParse(body);
  if (!result.success) throw malformed(describeIssues(result.error));
  return result.data;
}
