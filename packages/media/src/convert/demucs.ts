import { join, parse } from "node:path";
import { checkOptions } from "@greenroom/core";
import * as z from "zod";
import type { Separator } from "../audio/prepare.ts";
import { engineFailed } from "../system/errors.ts";
import { hasContent } from "../system/files.ts";
import { PYTHON_ENV, runProgram } from "../system/program.ts";

export interface DemucsOptions {
  /** Default: `demucs` on PATH. */
  readonly command?: string;
  /** Default: `htdemucs`. */
  readonly model?: string;
  /** Such as `cuda` or `cpu`. Default: its own choice. */
  readonly device?: string;
}

const optionsSchema = z.strictObject({
  command: z.string().min(1).default("demucs"),
  model: z.string().min(1).default("htdemucs"),
  device: z.string().min(1).optional(),
});

/** Takes the vocals out of a song with Demucs. It loads the whole track into memory. */
export function demucs(options: DemucsOptions = {}): Separator {
  const { command, model, device } = checkOptions("demucs", optionsSchema, options);
  const install = "Install it with `pip install demucs`.";
  const program = { name: "Demucs", command, install, env: PYTHON_ENV };
  return {
    async separate(input, folder, { signal, onProgress }) {
      const args = [
        "--two-stems",
        "vocals",
        "-n",
        model,
        "-o",
        folder,
        ...(device ? ["-d", device] : []),
        input,
      ];
      const onLine = (line: string) => {
        const percent = /^\s*(\d+)%\|/.exec(line)?.[1];
        if (percent) onProgress?.(Number(percent), 100);
      };
      const log = await runProgram(program, args, { signal, onLine });
      const stems = join(folder, model, parse(input).name);
      const [vocals, accompaniment] = [join(stems, "vocals.wav"), join(stems, "no_vocals.wav")];
      if ((await hasContent(vocals)) && (await hasContent(accompaniment))) return { vocals, accompaniment };
      throw engineFailed("Demucs wrote no tracks", log.at(-1) ?? "", "Run it by hand on a short file.");
    },
  };
}
