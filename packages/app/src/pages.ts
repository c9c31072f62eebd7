import { readdir, readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { LIVE2D_SCRIPTS } from "./config.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
};

const HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    // Cubism Core may be WebAssembly, and the renderers fetch a model's files from addresses in the page.
    "script-src 'self' 'wasm-unsafe-eval'",
    "style-src 'self'",
    "connect-src 'self' blob:",
    "img-src 'self' blob:",
    "media-src blob:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; "),
  "referrer-policy": "no-referrer",
  "cache-control": "no-cache",
};

type Files = Map<string, Uint8Array<ArrayBuffer>>;

async function readBuilt(): Promise<Files> {
  const folder = new URL("./console/", import.meta.url);
  const read = async (name: string) => [name, await readFile(new URL(name, folder))] as const;
  return new Map(await Promise.all((await readdir(folder)).map(read)));
}

/** The pages are bundled afresh on each load of one, and a renderer once, when it is first asked for. */
function fromSource(): (name: string) => Promise<Files> {
  // Named by a variable, so that the packed command does not take the bundler with it.
  const bundler = "./console/bundle.ts";
  const built = new Map<string, Promise<Files>>();
  return async (name) => {
    const { RENDERERS, bundleConsole, bundleRenderers }: typeof import("./console/bundle.ts") = await import(
      bundler
    );
    const renderer = RENDERERS.find((each) => name === `${each}.js`);
    const key = renderer ?? "pages";
    const isPage = name === "index.html" || name === "stage.html";
    const files = (!isPage && built.get(key)) || (renderer ? bundleRenderers([renderer]) : bundleConsole());
    built.set(key, files);
    return files;
  };
}

/** The console's files, and Live2D's scripts if the operator has put them in the `data` folder. */
export function consolePages(data?: string): (request: Request) => Promise<Response | undefined> {
  let built: Promise<Files> | undefined;
  const filesFor = import.meta.url.endsWith(".ts") ? fromSource() : () => (built ??= readBuilt());
  return async ({ url }) => {
    const name = new URL(url).pathname.slice(1) || "index.html";
    const bytes =
      data && LIVE2D_SCRIPTS.includes(name)
        ? await readFile(join(data, name)).catch(() => undefined)
        : (await filesFor(name)).get(name);
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    return bytes && new Response(bytes, { headers: { ...HEADERS, "content-type": type } });
  };
}
