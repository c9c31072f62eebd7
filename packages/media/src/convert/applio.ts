import { readFile, writeFile } from "node:fs/promises";
import { join, posix, resolve } from "node:path";
import { checkOptions } from "@greenroom/core";
import * as z from "zod";
import { engineFailed, notFound } from "../system/errors.ts";
import { filesUnder, hasContent, inScratch } from "../system/files.ts";
import { type Program, PYTHON_ENV, runProgram } from "../system/program.ts";
import type { ConversionSettings, Converter } from "./converter.ts";

export interface ApplioOptions {
  /** The folder that holds `core.py`. */
  readonly root: string;
  /** The interpreter of its own environment. Default: `python`. */
  readonly python?: string;
  /** Holds `.pth` voices, each with an optional `.index`. They can run code, so trust them. Default: its `logs`. */
  readonly models?: string;
  /** Default: `rmvpe`. */
  readonly f0Method?: "rmvpe" | "fcpe" | "crepe" | "crepe-tiny";
  /** Default: two minutes, since each piece starts Python anew. */
  readonly pieceMs?: number;
}

const optionsSchema = z.strictObject({
  root: z.string().min(1).overwrite(resolve),
  python: z.string().min(1).default("python"),
  models: z.string().min(1).overwrite(resolve).optional(),
  f0Method: z.enum(["rmvpe", "fcpe", "crepe", "crepe-tiny"]).default("rmvpe"),
  pieceMs: z.int().min(1_000).max(600_000).default(120_000),
});

/** Training leaves its generator and discriminator beside the voices. */
const isVoice = (file: string) => file.endsWith(".pth") && !/^[GD]_\d+\.pth$/.test(posix.basename(file));

/** A voice alone in its folder goes by the folder's name, since so many are called `model.pth`. */
async function findModels(folder: string): Promise<Map<string, { pth: string; index: string }>> {
  const files = await filesUnder(folder, 2);
  const voices = files.filter(isVoice);
  const models = new Map<string, { pth: string; index: string }>();
  for (const file of voices) {
    const { dir, name } = posix.parse(file);
    const isBeside = (other: string) => posix.parse(other).dir === dir;
    const indexes = files.filter((other) => isBeside(other) && /(?<!(^|\/)trained_.*)\.index$/.test(other));
    const namesake = new RegExp(`(^|[_/])${name.replace(/\W/g, "\\$&")}(_v\\d)?\\.index$`);
    const index =
      indexes.find((other) => namesake.test(other)) ?? (dir && indexes.length === 1 && indexes[0]);
    let id = dir && voices.filter(isBeside).length === 1 ? dir : name;
    for (let count = 2, base = id; models.has(id); count++) id = `${base}-${count}`;
    models.set(id, { pth: join(folder, file), index: index ? join(folder, index) : "" });
  }
  return models;
}

/** Releases up to 3.6.4 write their flags with underscores, and later ones with hyphens. */
async function separatorOf(program: Program, signal: AbortSignal | undefined): Promise<string> {
  let separator: string | undefined;
  const onLine = (line: string) => {
    separator ??= /--input([-_])path/.exec(line)?.[1];
  };
  const log = await runProgram(program, ["core.py", "infer", "--help"], { signal, onLine });
  if (separator) return separator;
  throw engineFailed("Applio's help names no input flag", log.at(-1) ?? "", "Use Applio 3.6 or a later one.");
}

/** Version 3.6.4 takes ratios only in steps of 0.01. */
const tuningOf = ({ pitch, indexRate, protect }: ConversionSettings) => ({
  pitch,
  index_rate: indexRate?.toFixed(2),
  protect: protect?.toFixed(2),
});

/** RVC through Applio's command line. */
export function applio(options: ApplioOptions): Converter {
  const { root, python, f0Method, pieceMs, ...rest } = checkOptions("applio", optionsSchema, options);
  const folder = rest.models ?? join(root, "logs");
  const install = "Install github.com/IAHispano/Applio, and pass its `root` and its own `python`.";
  const program = { name: "Applio", install, command: python, cwd: root, env: PYTHON_ENV };
  let separator: string | undefined;
  return {
    name: "Applio",
    pieceMs,
    models: async () => [...(await findModels(folder)).keys()],
    convert: (wav, settings, { signal } = {}) =>
      inScratch(async (scratch) => {
        const models = await findModels(folder);
        const model = models.get(settings.model);
        if (!model) throw notFound("voice model", settings.model, [...models.keys()]);
        const joiner = separator ?? (await separatorOf(program, signal));
        separator = joiner;
        const [input, output] = [join(scratch, "input.wav"), join(scratch, "output.wav")];
        const paths = {
          input_path: input,
          output_path: output,
          pth_path: model.pth,
          index_path: model.index,
        };
        const args = Object.entries({ ...paths, f0_method: f0Method, ...tuningOf(settings) }).flatMap(
          ([name, value]) => (value === undefined ? [] : [`--${name.replace("_", joiner)}`, String(value)]),
        );
        await writeFile(input, wav);
        const log = await runProgram(program, ["core.py", "infer", ...args], { signal });
        if (await hasContent(output)) return readFile(output);
        const reason = log.findLast((line) => /error/i.test(line)) ?? log.at(-1) ?? "";
        throw engineFailed(
          "Applio wrote no audio",
          reason,
          "Run `python core.py prerequisites`, and check the model.",
        );
      }),
  };
}
