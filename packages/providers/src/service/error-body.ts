import type { Failure } from "./failure.ts";

const isWebPage = (text: string) => /^\s*<(!doctype|html)/i.test(text);

/** Undefined where the body is not JSON. */
export function parseBody(text = ""): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Reads the many shapes of an error object. It takes named fields only, as the rest may echo the request. */
export function readError(error: unknown): Failure {
  if (typeof error === "string") return { detail: isWebPage(error) ? "It sent a web page." : error };
  if (Array.isArray(error)) return { detail: error.map((item) => readError(item).detail).join("; ") };
  if (typeof error !== "object" || error === null) return { detail: "" };

  const fields: Record<string, unknown> = { ...error };
  const inner = readError(fields.error ?? fields.message ?? fields.detail ?? fields.msg);
  // FastAPI names the refused field in `loc`, and OpenRouter keeps its upstream's words in `metadata.raw`.
  const place = Array.isArray(fields.loc) ? `${fields.loc.join(".")}:` : "";
  const upstream = readError(Object(fields.metadata).raw).detail;
  const names = [fields.code, fields.type, fields.param].filter((name) => typeof name === "string");
  // llama.cpp gives the sizes of an overflow as fields.
  const sizes = ["n_prompt_tokens", "n_ctx"].map((name) =>
    typeof fields[name] === "number" ? `(${name}: ${fields[name]})` : "",
  );
  const status = Number(fields.code);
  return {
    detail: [place, inner.detail, upstream, ...sizes].filter(Boolean).join(" "),
    code: inner.code || names.join(" "),
    status: status >= 400 && status < 600 ? status : inner.status,
  };
}
