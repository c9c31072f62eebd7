import { DomUtils } from "htmlparser2";
import mammoth from "mammoth";
import { type Archive, elements, localName, type XmlNode } from "./archive.ts";
import type { Content } from "./document.ts";
import { readHtml } from "./html.ts";
import { HIDDEN_TEXT } from "./html-hidden.ts";

const STYLES = "word/styles.xml";

const childOf = (node: XmlNode | undefined, name: string) =>
  node?.children.find((child): child is XmlNode => "attribs" in child && localName(child) === name);
const settingOf = (node: XmlNode | undefined, name: string) => childOf(node, name)?.attribs["w:val"];

/** Undefined if the run or style does not say. */
function vanishes(node: XmlNode): boolean | undefined {
  const vanish = childOf(childOf(node, "rPr"), "vanish");
  return vanish && !/^(?:0|false|off)$/.test(vanish.attribs["w:val"] ?? "");
}

/** The ids of the styles that hide their text, themselves or through the style that they are based on. */
function hidingStyles(archive: Archive): Set<string | undefined> {
  const styles = archive.has(STYLES) ? elements(archive.xml(STYLES), "style") : [];
  const heirs = Map.groupBy(styles, (style) => settingOf(style, "basedOn"));
  const hiding = new Set(styles.filter(vanishes));
  for (const { attribs } of hiding) {
    for (const heir of heirs.get(attribs["w:styleId"]) ?? []) if (vanishes(heir) ?? true) hiding.add(heir);
  }
  return new Set([...hiding].flatMap(({ attribs }) => attribs["w:styleId"] ?? []));
}

/** A part's XML without its hidden text, which mammoth would keep. Undefined if it has none. */
function withoutHidden(archive: Archive, path: string, styles: Set<string | undefined>): string | undefined {
  const text = archive.text(path);
  if (!text.includes(":vanish") && ![...styles].some((id) => text.includes(`"${id}"`))) return undefined;
  const part = archive.xml(path);
  const hidden = elements(part, "p").flatMap((paragraph) => {
    const isInHidden = styles.has(settingOf(childOf(paragraph, "pPr"), "pStyle"));
    return elements(paragraph, "r")
      .filter((run) => vanishes(run) ?? (isInHidden || styles.has(settingOf(childOf(run, "rPr"), "rStyle"))))
      .flatMap((run) => elements(run, "t", "footnoteReference", "endnoteReference"));
  });
  for (const node of hidden) DomUtils.removeElement(node);
  return hidden.length > 0 ? DomUtils.getOuterHTML(part.children, { xmlMode: true }) : undefined;
}

export async function readDocx(archive: Archive): Promise<Content> {
  const styles = hidingStyles(archive);
  const warnings = new Set<string>();
  // In place of a buffer, mammoth takes an open archive as `file`, though its types omit that.
  const file = {
    exists: archive.has,
    async read(path: string) {
      const shown = withoutHidden(archive, path, styles);
      if (shown) warnings.add(HIDDEN_TEXT);
      return shown ?? archive.text(path);
    },
  };
  const { value } = await mammoth.convertToHtml({ file } as never, {
    styleMap: ["p[style-name='Title'] => h1:fresh"],
    includeEmbeddedStyleMap: false,
    convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
  });
  return { ...readHtml(value), warnings: [...warnings] };
}
