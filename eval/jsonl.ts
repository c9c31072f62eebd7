import { existsSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { check, GreenroomError } from "greenroom/core";
import type { z } from "zod";

const hint = "Pass --data the folder that holds the evaluation sets, with their files unchanged.";

/** The rows of `path`, or of `path.gz` where only that exists. Fields outside the schema are left behind. */
export function readJsonl<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema>[] {
  const file = [path, `${path}.gz`].find(existsSync);
  if (!file) throw new GreenroomError("not_found", { message: `There is no ${path} or ${path}.gz.`, hint });
  const bytes = readFileSync(file);
  const lines = new TextDecoder().decode(file === path ? bytes : gunzipSync(bytes)).split("\n");
  return lines.flatMap((line, index) => {
    const what = `line ${index + 1} of ${file}`;
    return line.trim() ? [check(schema, parseJson(line, what), { what, hint })] : [];
  });
}

function parseJson(line: string, what: string): unknown {
  try {
    return JSON.parse(line);
  } catch (cause) {
    throw new GreenroomError("invalid_input", {
      message: `Invalid ${what}. It is not UTF-8 JSON.`,
      hint,
      cause,
    });
  }
}
