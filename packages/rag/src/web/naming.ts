import { createHash } from "node:crypto";
import { unescape as unescapeUrl } from "node:querystring";
import { GreenroomError } from "@greenroom/core";
import type { Labels } from "../library/intake.ts";
import type { ReadOptions } from "../read/document.ts";

/** A web page or file to fetch and add to a knowledge base. */
export interface UrlSource extends Omit<Labels, "url">, ReadOptions {
  /** What is fetched. It may be signed, so its query is never stored or shown. */
  readonly url: string;
  /** Where a citation should link to. Defaults to the origin and path of `url`, or nothing if that path may hold a key. */
  readonly link?: string | undefined;
}

export function addressOf({ url }: UrlSource): URL {
  const address = URL.parse(url);
  if (!address) {
    const hint = "Give a whole address, such as https://example.com/page.";
    throw new GreenroomError("invalid_input", { message: "That is not a web address.", hint });
  }
  address.hash = "";
  return address;
}

const LONG_RUN = /[\w-]{15,}/g;

/** A slug has words and numbers, while a key mixes letters and digits, or small letters and capitals, all through. */
const isMixed = (run: string) =>
  (run.match(/\d[a-z]|[a-z]\d/gi) ?? []).length + (run.match(/[A-Z]{2}[a-z]|[a-z][A-Z]{2}/g) ?? []).length >=
  4;

/** Whoever knows the key in a shared document's address gets in, and citations show addresses to anyone. */
export const mayHoldKey = (path: string): boolean => (unescapeUrl(path).match(LONG_RUN) ?? []).some(isMixed);

/** An address as it may be stored or logged. */
export const shownAddress = ({ origin, pathname }: URL): string =>
  origin + (mayHoldKey(pathname) ? "/…" : pathname);

export function linkOf(source: UrlSource): string | undefined {
  const address = addressOf(source);
  return source.link ?? (mayHoldKey(address.pathname) ? undefined : shownAddress(address));
}

/** The id that `addUrl` gives a document. A digest keeps apart the addresses that share a link. */
export function urlDocumentId(source: UrlSource): string {
  const address = addressOf(source);
  const [{ href }, link] = [address, source.link ?? shownAddress(address)];
  const digest = createHash("sha256").update(href).digest("hex").slice(0, 12);
  return source.id ?? (link === href ? link : `${link}#${digest}`);
}
