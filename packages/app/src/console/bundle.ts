import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { noticesFor } from "./notices.ts";

type Files = Map<string, Uint8Array<ArrayBuffer>>;

const PAGES = [
  { out: "index", in: "index.html" },
  { out: "icon", in: "icon.svg" },
  { out: "console", in: "main.tsx" },
  { out: "microphone", in: "stage/microphone.worklet.ts" },
  { out: "styles", in: "styles/index.css" },
  { out: "stage", in: "stage/page.html" },
  { out: "stage", in: "stage/page.tsx" },
  { out: "stage", in: "styles/stage-page.css" },
];

/** Each holds a large library, and is fetched only for an avatar of its kind. */
export const RENDERERS = ["vrm", "live2d"];

async function bundle(entryPoints: typeof PAGES): Promise<Files> {
  const folder = fileURLToPath(new URL(".", import.meta.url));
  const { outputFiles, metafile } = await build({
    absWorkingDir: folder,
    metafile: true,
    entryPoints,
    loader: { ".html": "copy", ".svg": "copy" },
    outdir: "console",
    write: false,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    conditions: ["greenroom-source"],
    logLevel: "silent",
  });
  const files = new Map(outputFiles.map(({ path, contents }) => [basename(path), new Uint8Array(contents)]));
  for (const [path, { inputs }] of Object.entries(metafile.outputs)) {
    const notices = await noticesFor(folder, Object.keys(inputs));
    if (notices) files.set(`${basename(path)}.LICENSE.txt`, new Uint8Array(Buffer.from(notices)));
  }
  return files;
}

/** The console and the stage as a browser gets them, by file name. Nothing is fetched from anywhere else. */
export const bundleConsole = (): Promise<Files> => bundle(PAGES);

export const bundleRenderers = (names = RENDERERS): Promise<Files> =>
  bundle(names.map((name) => ({ out: name, in: `stage/${name}.renderer.ts` })));
