import { createHash } from "node:crypto";
import { listen } from "./kit.mjs";

/** A file server with ranges. Set `fault` to "cut", "hang", "no-ranges", "corrupt" or "endless". */
export async function fileServer() {
  const contents = new Map();
  const { baseURL } = await listen((request, response) => {
    const whole = contents.get(request.url);
    server.ranges.push(request.headers.range);
    if (!whole) return response.writeHead(404).end();
    const start = server.fault === "no-ranges" ? 0 : Number(/\d+/.exec(request.headers.range ?? "0")[0]);
    const range = { "content-range": `bytes ${start}-${whole.length - 1}/${whole.length}` };
    const body = whole.subarray(start);
    response.writeHead(start > 0 ? 206 : 200, start > 0 ? range : {});
    if (server.fault === "corrupt") return response.end(body.map((byte) => byte ^ 1));
    if (server.fault === "endless") return response.write(Buffer.concat([body, body]));
    if (server.fault !== "cut" && server.fault !== "hang") return response.end(body);
    response.write(body.subarray(0, body.length / 2));
    if (server.fault === "cut") setTimeout(() => response.destroy(), 200);
  });
  const server = {
    ranges: [],
    fault: undefined,
    /** A catalogue entry for these files, which are served from now on. */
    offer: (id, version, files) => ({
      id,
      version,
      description: `The ${id} model.`,
      files: Object.entries(files).map(([path, text]) => {
        const sha256 = createHash("sha256").update(text).digest("hex");
        contents.set(`/${sha256}?key=signed`, Buffer.from(text));
        return { path, url: `${baseURL}/${sha256}?key=signed`, sha256, size: Buffer.byteLength(text) };
      }),
    }),
  };
  return server;
}
