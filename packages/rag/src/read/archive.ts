import { posix } from "node:path";
import { crc32 } from "node:zlib";
import { DomUtils, parseDocument } from "htmlparser2";
import yauzl from "yauzl";
import { DOCUMENT_LIMITS, inMiB } from "../limits.ts";
import { corrupt, encrypted, tooLarge } from "./refusals.ts";

export type XmlNode = Parameters<typeof DomUtils.getAttributeValue>[0];
type XmlParent = Pick<XmlNode, "children">;

/** A ZIP file whose sizes and checksums have been verified. */
export interface Archive {
  has(path: string): boolean;
  /** Throws if the part is missing. */
  bytes(path: string): Buffer;
  text(path: string): string;
  xml(path: string): XmlParent;
}

/** Never read, so never unpacked. */
const MEDIA = /\.(?:png|jpe?g|gif|bmp|tiff?|webp|emf|wmf|mp[34]|m4[av]|mov|wav|[ot]tf|woff2?)$/i;

async function listParts(name: string, zip: yauzl.ZipFile): Promise<yauzl.Entry[]> {
  const { archiveEntries, unpackedBytes } = DOCUMENT_LIMITS;
  if (zip.entryCount > archiveEntries) throw tooLarge(name, `holds more than ${archiveEntries} files`);
  const parts: yauzl.Entry[] = [];
  let size = 0;
  for await (const entry of zip.eachEntry()) {
    if (entry.isEncrypted()) throw encrypted(name);
    size += entry.uncompressedSize;
    if (size > unpackedBytes) throw tooLarge(name, `unpacks to more than ${inMiB(unpackedBytes)}`);
    if (!MEDIA.test(entry.fileName)) parts.push(entry);
  }
  return parts;
}

/** Declared sizes are checked first, and yauzl stops at the first byte by which a part outgrows its own. */
export async function openArchive(name: string, bytes: Buffer): Promise<Archive> {
  const zip = await yauzl.fromBufferPromise(bytes);
  const parts = new Map<string, Buffer>();
  for (const entry of await listParts(name, zip)) {
    const part = Buffer.concat(await (await zip.openReadStreamPromise(entry)).toArray());
    if (crc32(part) !== entry.crc32) throw corrupt(name, `its part ${entry.fileName} fails its checksum`);
    parts.set(entry.fileName.toLowerCase(), part);
    // Many tools write UTF-8 names without saying so.
    parts.set(entry.fileNameRaw.toString().toLowerCase(), part);
  }
  const archive: Archive = {
    has: (path) => parts.has(path.toLowerCase()),
    bytes(path) {
      const part = parts.get(path.toLowerCase());
      if (!part) throw corrupt(name, `its part ${path} is missing`);
      return part;
    },
    text: (path) => new TextDecoder().decode(archive.bytes(path)),
    xml: (path) => parseDocument(archive.text(path), { xmlMode: true }),
  };
  return archive;
}

export const localName = ({ name }: XmlNode): string => name.slice(name.indexOf(":") + 1);

/** The descendants with any of these names, whatever their namespace prefix, in document order. */
export const elements = (parent: XmlParent, ...names: string[]): XmlNode[] =>
  DomUtils.findAll((node) => names.includes(localName(node)), parent.children);

export const textOf = (node: XmlNode | undefined): string => (node ? DomUtils.textContent(node) : "");

/** The part that `href` names, as seen from the part `from`. */
export const resolvePart = (from: string, href: string): string =>
  posix.resolve("/", posix.dirname(from), decodeURIComponent(href.replace(/#.*/, ""))).slice(1);

/** The parts that an Office part links to, with the last word of each link's type. */
export function linksOf(archive: Archive, part: string): { id?: string; type: string; path: string }[] {
  const list = posix.join(posix.dirname(part), "_rels", `${posix.basename(part)}.rels`);
  if (!archive.has(list)) return [];
  return elements(archive.xml(list), "Relationship")
    .filter(({ attribs }) => attribs.TargetMode !== "External")
    .map(({ attribs: { Id, Type = "", Target = "" } }) => ({
      id: Id,
      type: posix.basename(Type),
      path: resolvePart(part, Target),
    }));
}

/** The parts that the `tag` elements of an Office part stand for, in order: its slides or its sheets. */
export function listedParts(archive: Archive, part: string, tag: string): { node: XmlNode; path: string }[] {
  const paths = new Map(linksOf(archive, part).map(({ id, path }) => [id, path]));
  return elements(archive.xml(part), tag).flatMap((node) => {
    const path = paths.get(Object.entries(node.attribs).find(([key]) => key.endsWith(":id"))?.[1]);
    return path ? [{ node, path }] : [];
  });
}
