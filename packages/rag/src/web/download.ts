import { isIP, type LookupFunction } from "node:net";
import { extname } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { GreenroomError } from "@greenroom/core";
import type { Response } from "undici";
import type { FileSource } from "../library/intake.ts";
import { DOCUMENT_LIMITS } from "../limits.ts";
import type { DocumentFile } from "../read/document.ts";
import { checkFileSize } from "../read/refusals.ts";
import { type AddressPolicy, admit } from "./addresses.ts";
import { readBody, reasonOf } from "./body.ts";
import { addressOf, linkOf, mayHoldKey, shownAddress, type UrlSource, urlDocumentId } from "./naming.ts";

export interface UrlPolicy extends AddressPolicy {
  /** After decompression. Defaults to the limit for a file. */
  readonly maxBytes?: number | undefined;
  /** For the whole download, redirects included. Defaults to 60 seconds. */
  readonly timeoutMs?: number | undefined;
}

/** @limit Redirects of a download */
const MOST_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Where Node's `fetch` finds its dispatcher, which holds the program's proxy and TLS settings. */
const GLOBAL_DISPATCHER = Symbol.for("undici.globalDispatcher.1");

/** On loading, undici replaces a dispatcher that an older copy of it set, such as that of an older Node. */
async function loadUndici() {
  const dispatcher = Reflect.get(globalThis, GLOBAL_DISPATCHER);
  const undici = await import("undici");
  if (dispatcher) Reflect.set(globalThis, GLOBAL_DISPATCHER, dispatcher);
  return undici;
}

/** Dials the addresses that were checked, so a second answer from DNS cannot change the target. */
function pinnedTo(addresses: readonly string[]) {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (_host, _options, done) => done(null, found);
  // With this, Node asks for all the addresses at once.
  return { connect: { lookup, autoSelectFamily: true } };
}

function nameOf(url: URL, response: Response, mediaType: string): string {
  const attached = /filename\*?=(?:UTF-8'')?"?([^";]+)/i.exec(
    response.headers.get("content-disposition") ?? "",
  );
  const last = url.pathname.split("/").findLast(Boolean) ?? url.hostname;
  const name = unescapeUrl(attached?.[1] ?? (mayHoldKey(last) ? url.hostname + extname(last) : last));
  // A page about report.pdf or data.csv is still a page.
  return !attached && /^[^;]*html/i.test(mediaType) && !/\.x?html?$/i.test(name) ? `${name}.html` : name;
}

async function toFile(url: URL, response: Response, maxBytes: number): Promise<DocumentFile> {
  if (!response.ok) throw new Error(`it answered ${response.status} ${response.statusText}`.trim());
  const mediaType = response.headers.get("content-type") ?? "";
  const name = nameOf(url, response, mediaType);
  checkFileSize(name, Number(response.headers.get("content-length")), maxBytes);
  const bytes = await readBody(name, response.body, maxBytes);
  return { name, bytes, mediaType };
}

async function follow(start: URL, policy: UrlPolicy, signal: AbortSignal): Promise<DocumentFile> {
  const stopped = new Promise<never>((_, reject) =>
    signal.addEventListener("abort", () => reject(signal.reason)),
  );
  stopped.catch(() => {});
  const { Agent, fetch } = await loadUndici();
  let url = start;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const dispatcher = new Agent(pinnedTo(await Promise.race([admit(url, policy), stopped])));
    try {
      const headers = { "user-agent": "Greenroom" };
      const response = await fetch(url, { dispatcher, signal, headers, redirect: "manual" });
      const location = REDIRECTS.has(response.status) && response.headers.get("location");
      if (!location) return await toFile(url, response, policy.maxBytes ?? DOCUMENT_LIMITS.fileBytes);
      url = new URL(location, url);
    } finally {
      await dispatcher.destroy();
    }
  }
  throw new Error(`it redirects more than ${MOST_REDIRECTS} times`);
}

export async function download(
  source: UrlSource,
  policy: UrlPolicy,
  signal?: AbortSignal,
): Promise<FileSource> {
  signal?.throwIfAborted();
  const url = addressOf(source);
  const { timeoutMs = 60_000 } = policy;
  const late = AbortSignal.timeout(timeoutMs);
  try {
    const file = await follow(url, policy, signal ? AbortSignal.any([signal, late]) : late);
    return { ...source, ...file, id: urlDocumentId(source), url: linkOf(source) };
  } catch (cause) {
    signal?.throwIfAborted();
    if (cause instanceof GreenroomError) throw cause;
    // The address may hold a token, and errors get logged.
    const message = `${shownAddress(url)} could not be imported: ${late.aborted ? `it took over ${timeoutMs} ms` : reasonOf(cause)}.`;
    throw new GreenroomError("download_failed", {
      message,
      hint: "Check the address, or add the file itself.",
      cause,
    });
  }
}
