import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Notes the call, and runs a stand-in. Whatever it throws ends the process with 2, as argparse would. */
export async function main(module, root) {
  const args = process.argv.slice(2);
  appendFileSync(join(root, "calls.jsonl"), `${JSON.stringify({ args, pid: process.pid })}\n`);
  try {
    await (await import(module)).default(
      args,
      JSON.parse(readFileSync(join(root, "behaviour.json"), "utf8")),
    );
  } catch (error) {
    console.error(`error: ${error.message}`);
    process.exit(2);
  }
}

export const hang = () => new Promise(() => setInterval(() => {}, 1_000));
