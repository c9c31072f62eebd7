import mammoth from "mammoth";
import type { Content } from "./document.ts";
import { readHtml } from "./html.ts";

export async function readDocx(buffer: Buffer): Promise<Content> {
  const { value } = await mammoth.convertToHtml(
    { buffer },
    {
      styleMap: ["p[style-name='Title'] => h1:fresh"],
      includeEmbeddedStyleMap: false,
      convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
    },
  );
  return readHtml(value);
}
