import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Command } from "commander";
import { GreenroomError } from "greenroom/core";
import manifest from "../../../../package.json" with { type: "json" };

const TEMPLATE = new URL("examples/project", import.meta.resolve("greenroom/package.json"));
/** What a folder holds after `git init` and `npm install`, and nothing else. */
const HARMLESS =
  /^(\..*|node_modules|package\.json|.+-lock\.(json|yaml)|.+\.lockb?|(readme|licen[cs]e)(\.(md|txt))?)$/i;
const IGNORED = "node_modules\n.env\n.greenroom\nbackups\n";

/** What the folder's package.json already says stands, but for its type: the project is made of modules. */
function mergeManifest(path: string) {
  const own = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : { private: true };
  const isPlaceholder = own.scripts?.test?.includes("no test specified");
  const scripts = { start: "greenroom serve", test: "node --test", ...own.scripts };
  return {
    ...own,
    type: "module",
    scripts: isPlaceholder ? { ...scripts, test: "node --test" } : scripts,
    dependencies: { zod: manifest.devDependencies.zod, ...own.dependencies },
    devDependencies: { "@types/node": manifest.devDependencies["@types/node"], ...own.devDependencies },
  };
}

function write(folder: string) {
  mkdirSync(folder, { recursive: true });
  const other = readdirSync(folder).find((name) => !HARMLESS.test(name));
  if (other) {
    const message = `"${folder}" already holds "${other}", so nothing was written.`;
    throw new GreenroomError("conflict", { message, hint: "Name a new folder: greenroom init my-character" });
  }
  const merged = mergeManifest(join(folder, "package.json"));
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(merged, null, 2)}\n`);
  // The data folder holds the token, and the secret that unlocks every stored key.
  writeFileSync(join(folder, ".gitignore"), `\n${IGNORED}`, { flag: "a" });
  cpSync(TEMPLATE, folder, { recursive: true });
  return merged;
}

function init(named: string): void {
  const folder = resolve(named);
  let isInstalled: boolean;
  try {
    isInstalled = "greenroom" in write(folder).dependencies;
  } catch (cause) {
    if (cause instanceof GreenroomError) throw cause;
    const message = `Cannot write a project in "${folder}": ${(cause as Error).message}`;
    throw new GreenroomError("invalid_input", { message, hint: "Name another folder.", cause });
  }
  const steps = [
    ...(relative("", folder) ? [`cd ${JSON.stringify(relative("", folder))}`] : []),
    isInstalled ? "npm install" : "npm install GREENROOM   # its git URL or tarball",
    "npm test",
    "npm start",
  ];
  console.log(
    `Wrote greenroom.config.ts, and a tool with its test in tools/. Next:\n\n  ${steps.join("\n  ")}`,
  );
}

export function define(command: Command): void {
  command.argument("[folder]", "a new or empty folder", ".").action(init);
}
