import { DomUtils } from "htmlparser2";
import mammoth from "mammoth";
import { type Archive, elements, type XmlNode } from "./archive.ts";
import type { Content } from "./document.ts";
import { childOf, NUMBERING, readNumbering, settingOf } from "./docx-numbering.ts";
import { readHtml } from "./html.ts";
import { HIDDEN_TEXT } from "./html-hidden.ts";

const STYLES = "word/styles.xml";

/** Undefined if the run or style does not say. */
function vanishes(node: XmlNode): boolean | undefined {
  const vanish = childOf(childOf(node, "rPr"), "vanish");
  return vanish && !/^(?:0|false|off)$/.test(vanish.attribs["w:val"] ?? "");
}

/** The ids of the styles that hide their text, themselves or through the style that they are based on. */
function hidingStyles(styles: readonly XmlNode[]): Set<string | undefined> {
  const heirs = Map.groupBy(styles, (style) => settingOf(style, "basedOn"));
  const hiding = new Set(styles.filter(vanishes));
  for (const { attribs } of hiding) {
    for (const heir of heirs.get(attribs["w:styleId"]) ?? []) if (vanishes(heir) ?? true) hiding.add(heir);
  }
  return new Set([...hiding].flatMap(({ attribs }) => attribs["w:styleId"] ?? []));
}

/** Removes hidden text, which mammoth would keep. Tells whether there was any. */
function removeHidden(paragraphs: readonly XmlNode[], styles: Set<string | undefined>): boolean {
  const hidden = paragraphs.flatMap((paragraph) => {
    const isInHidden = styles.has(settingOf(childOf(paragraph, "pPr"), "pStyle"));
    return elements(paragraph, "r")
      .filter((run) => vanishes(run) ?? (isInHidden || styles.has(settingOf(childOf(run, "rPr"), "rStyle"))))
      .flatMap((run) => elements(run, "t", "footnoteReference", "endnoteReference"));
  });
  for (const node of hidden) DomUtils.removeElement(node);
  return hidden.length > 0;
}

export async function readDocx(archive: Archive): Promise<Content> {
  const styles = archive.has(STYLES) ? elements(archive.xml(STYLES), "style") : [];
  const hiding = hidingStyles(styles);
  const numbering = readNumbering(archive, styles);
  const warnings = new Set<string>();
  // In place of a buffer, mammoth takes an open archive as `file`, though its types omit that.
  const file = {
    exists: archive.has,
    async read(path: string) {
      if (numbering && path === NUMBERING) return numbering.bullets;
      const text = archive.text(path);
      const mayHide = text.includes(":vanish") || [...hiding].some((id) => text.includes(`"${id}"`));
      if (path === STYLES || !(mayHide || numbering?.mayApplyTo(text))) return text;
      const part = archive.xml(path);
      const paragraphs = elements(part, "p");
      if (mayHide && removeHidden(paragraphs, hiding)) warnings.add(HIDDEN_TEXT);
      numbering?.label(paragraphs);
      return DomUtils.getOuterHTML(part.children, { xmlMode: true });
    },
  };
  const { value } = await mammoth.convertToHtml({ file } as never, {
    styleMap: ["p[style-name='Title'] => h1:fresh"],
    includeEmbeddedStyleMap: false,
    convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
  });
  return { ...readHtml(value), warnings: [...warnings] };
}
