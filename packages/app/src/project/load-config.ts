import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createCharacter, GreenroomError, memoryStore } from "greenroom";
import { check, toError } from "greenroom/core";
import { z } from "zod";
import { MIRA } from "../mira.ts";
import { rehearsalModel } from "../rehearsal/model.ts";
import { type Config, SET_BY_COMMAND } from "./define-config.ts";

export const CONFIG_FILE = "greenroom.config.ts";

const hint = "Correct it, and start again.";
const method = z.custom((value) => typeof value === "function", "expected a function");
const channelList = z.array(z.looseObject({ name: z.string(), start: method, send: method }));
const configSchema = z.looseObject(
  {
    ...Object.fromEntries(SET_BY_COMMAND.map((key) => [key, z.never("is set by the command").optional()])),
    channels: z
      .union([channelList, z.record(z.string(), channelList)], "expected a list of channels")
      .optional(),
  },
  "End it with `export default defineConfig({ … })`.",
);

function located(thrown: unknown, file: string, line: number | undefined): GreenroomError {
  const error = toError(thrown, "invalid_options", hint);
  const isMissing = (thrown as NodeJS.ErrnoException | undefined)?.code === "ERR_MODULE_NOT_FOUND";
  const place = [relative("", file), ...(line ? [line] : [])].join(":");
  const source = line ? `\n  ${line} | ${linesOf(file)[line - 1]?.trim()}` : "";
  return new GreenroomError("invalid_options", {
    message: `${place}: ${error.message}${source}`,
    hint: isMissing ? "Run npm install in its folder, and import your own files with their .ts." : error.hint,
    cause: thrown,
  });
}

const linesOf = (file: string) => readFileSync(file, "utf8").split("\n");

/** The first line of the file that holds one of these words, or undefined. */
function lineWith(file: string, words: readonly RegExp[]): number | undefined {
  const lines = linesOf(file);
  return words.map((word) => lines.findIndex((line) => word.test(line)) + 1).find(Boolean);
}

/** The innermost place in the project's own files that an error came through. */
function placeOf(thrown: unknown, file: string): [file: string, line: number | undefined] {
  const { stack = "", message = "" }: Partial<Error> = Object(thrown);
  const folder = `${pathToFileURL(dirname(file))}/`;
  for (const [, url = "", line] of stack.matchAll(/(file:\/\/\S+?):(\d+)/g))
    if (url.startsWith(folder) && !url.slice(folder.length).includes("node_modules/"))
      return [fileURLToPath(url), Number(line)];
  // Node gives no line for an import that it cannot find.
  const [, name, importer] = /^Cannot find \w+ '(?:.*[\\/])?(.+)' imported from (.+)/.exec(message) ?? [];
  if (!name || !importer) return [file, undefined];
  return [
    importer,
    linesOf(importer).findIndex((line) => /\bfrom\b|\bimport\b/.test(line) && line.includes(name)) + 1,
  ];
}

/** A character that is never used finds every mistake that a real one would, before any data is touched. */
async function checkConfig(config: Config): Promise<void> {
  check(configSchema, config, { what: "configuration", hint });
  const { channels: _, ...options } = config;
  const model = options.model ?? rehearsalModel();
  await createCharacter({
    ...options,
    model,
    persona: MIRA,
    store: memoryStore(),
    background: "manual",
  }).close();
}

/** The project's configuration: the file that is named, or else the usual one if the current folder has it. */
export async function loadConfig(named?: string): Promise<Config> {
  const path = resolve(named ?? CONFIG_FILE);
  if (!existsSync(path)) {
    if (named === undefined) return {};
    const message = `There is no configuration at "${path}".`;
    throw new GreenroomError("not_found", { message, hint: "Correct --config, or run greenroom init." });
  }
  const file = realpathSync(path);
  const config: Config = await import(pathToFileURL(file).href).then(
    (module) => module.default,
    (thrown) => Promise.reject(located(thrown, ...placeOf(thrown, file))),
  );
  await checkConfig(config).catch((thrown) => {
    // The value is wrong, and no line has thrown. So look for the option that the message names.
    const words = `${thrown?.message}`.match(/\w+/g) ?? [];
    const keys = words.filter((word) => Object.hasOwn(Object(config), word));
    const patterns = [...keys.map((key) => new RegExp(`\\b${key}\\s*[:,}]`)), /^export default/];
    const [source, line] = thrown instanceof GreenroomError ? [file] : placeOf(thrown, file);
    throw located(thrown, source, line ?? lineWith(file, patterns));
  });
  return config;
}
