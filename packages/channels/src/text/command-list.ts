/** A line of the answer to `/help`. */
const ENTRY = /^[!/][\p{L}\p{N}_-]+ - /u;

/** Puts as many entries of a list of commands on each line as fit. Any other text stays as it is. */
export function packCommandList(text: string, fits: (line: string) => boolean): string {
  const entries = text.split("\n");
  if (!entries.every((entry) => ENTRY.test(entry))) return text;
  const lines: string[] = [];
  for (const entry of entries) {
    const joined = `${lines.at(-1)} | ${entry}`;
    if (lines.length > 0 && fits(joined)) lines[lines.length - 1] = joined;
    else lines.push(entry);
  }
  return lines.join("\n");
}
