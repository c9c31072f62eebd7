import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { utils, write } from "@e965/xlsx";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { BUNDLED } from "../../tsup.package.ts";
import { open, sees, type } from "../support/console-page.ts";
import { emptySubpaths, env, lintTarball, mebibytesIn, root, run } from "../support/installing.ts";
import { modelService } from "../support/model-service.ts";
import { buildSupportDesk, driveSupportDesk } from "../support/support-desk.ts";

const scratch = mkdtempSync(join(tmpdir(), "greenroom-package-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const [fromGit, fromTarball] = [join(scratch, "git"), join(scratch, "tarball")];
const APPS = { "a git URL, beside the oldest zod": fromGit, "a tarball, with no zod named": fromTarball };
const OLDEST_ZOD = manifest.peerDependencies.zod.match(/[\d.]+/)[0];
const [packed, tarball] = [join(scratch, "package"), join(scratch, "greenroom.tgz")];

async function install(app, ...packages) {
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), '{ "type": "module" }');
  await run(app, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...packages);
}

/** The workspace's compiler and Node types, so that an app holds only what Greenroom installs. */
const typeCheck = (app, ...args) =>
  run(
    app,
    join(root, "node_modules/.bin/tsc"),
    "--skipDefaultLibCheck",
    "--typeRoots",
    join(root, "node_modules/@types"),
    ...args,
  );

async function serve(app, cwd, variables) {
  const args = ["serve", "--port", "0", "--data", "data"];
  const server = spawn(join(app, "node_modules/.bin/greenroom"), args, {
    cwd,
    env: { ...env, ...variables },
  });
  onTestFinished(() => void server.kill("SIGKILL"));
  const LINK = /(http:\/\/127\.0\.0\.1:\d+)\S*(?=\s)/;
  let printed = "";
  for await (const chunk of server.stdout.iterator({ destroyOnReturn: false })) {
    printed += chunk;
    if (LINK.test(printed)) break;
  }
  const [link, origin] = printed.match(LINK);
  return { server, link, origin };
}

// To install from git, npm builds and packs the last commit. Those files make the tarball, so one build serves both.
beforeAll(async () => {
  await install(fromGit, `git+${pathToFileURL(root)}`, `zod@${OLDEST_ZOD}`);
  cpSync(join(fromGit, "node_modules/greenroom"), packed, { recursive: true });
  await run(scratch, "tar", "-czf", tarball, "--exclude=node_modules", "package");
  await install(fromTarball, tarball);
}, 600_000);

test("the tarball passes publint and Are the Types Wrong", () => lintTarball(tarball));

test("the tarball has its licence and those of what it bundles, and none of Live2D's code", () => {
  const read = (path) => readFileSync(join(packed, path), "utf8");
  expect(read("LICENSE")).toContain("MIT");
  for (const name of BUNDLED)
    expect(read("dist/NOTICE")).toMatch(new RegExp(`^${name} .*\\n\\n\\s*[^-\\s]`, "m"));
  expect(read("dist/cmaps/NOTICE")).toContain("Adobe");
  expect(read("dist/console/vrm.js.LICENSE.txt")).toContain("three");
  const scripts = globSync("dist/**/*.js", { cwd: packed });
  expect(scripts).toContain("dist/console/live2d.js");
  expect(scripts.filter((path) => read(path).includes("CubismFramework"))).toEqual([]);
});

test("the tarball has all that the READMEs and the docs link to", () => {
  const links = globSync(["README*.md", "docs/**/*.md"], { cwd: packed }).flatMap((page) =>
    (readFileSync(join(packed, page), "utf8").match(/(?<=\]\()(?!\w+:)[^#)]+/g) ?? []).map((link) =>
      join(page, "..", link),
    ),
  );
  expect([...links, "CHANGELOG.md"].filter((path) => !existsSync(join(packed, path)))).toEqual([]);
});

test("the install takes at most 100 MiB", async () => {
  expect(await mebibytesIn(join(fromTarball, "node_modules"))).toBeLessThanOrEqual(100);
});

test("there is one zod, which is the user's", () => {
  expect(globSync("**/node_modules/zod/package.json", { cwd: fromTarball })).toEqual([
    "node_modules/zod/package.json",
  ]);
  // The MCP client needs a newer zod than the oldest, and then has its own.
  const ours = createRequire(join(fromGit, "node_modules/greenroom/package.json"))("zod/package.json");
  expect(ours.version).toBe(OLDEST_ZOD);
});

test("the support desk builds from the tarball, and serves two shops across a restart", async () => {
  const app = join(scratch, "support-desk");
  await buildSupportDesk(app, tarball);
  await driveSupportDesk(app);
}, 600_000);

test("the readers whose libraries are bundled read a workbook, and a CSV file in GBK", async () => {
  const book = utils.book_new(
    utils.aoa_to_sheet([
      ["item", "sold"],
      ["kettle", 3],
    ]),
  );
  writeFileSync(join(fromTarball, "sales.xls"), write(book, { type: "buffer", bookType: "biff8" }));
  // 商品,数量, and then lines of 绿茶,4
  const gbk = `c9ccc6b72ccafdc1bf0a${"c2ccb2e82c340a".repeat(20)}`;
  writeFileSync(join(fromTarball, "tea.csv"), Buffer.from(gbk, "hex"));
  const script = `
    import { readFileSync } from "node:fs";
    import { memoryStore } from "greenroom";
    import { createKnowledge } from "greenroom/rag";
    const knowledge = createKnowledge({ store: memoryStore() });
    for (const name of ["sales.xls", "tea.csv"]) await knowledge.addFile({ name, bytes: readFileSync(name) });
    const { rows } = await knowledge.query("SELECT item, sold, 商品 FROM sales, tea LIMIT 1");
    console.log(JSON.stringify(rows));`;
  const printed = await run(fromTarball, process.execPath, "--input-type=module", "-e", script);
  expect(JSON.parse(printed)).toEqual([["kettle", 3, "绿茶"]]);
});

test("init and then serve offer the project's own tool in the console, with approval", async () => {
  const app = fromTarball;
  const project = join(app, "project");
  await run(app, "npx", "greenroom", "init", "project");
  await Promise.all([run(project, "npm", "test"), typeCheck(app, "--project", "project")]);

  let calls = 0;
  const { baseURL } = await modelService({
    m: () => (calls++ ? "On the list." : { call: "add_task", input: { task: "Buy tea" } }),
  });
  const variables = { GREENROOM_MODEL: "m", OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: "sk-right" };
  const page = await open((await serve(app, project, variables)).link);
  await type(page, "Remind me to buy tea");
  const approve = page.getByRole("button", { name: "Approve" });
  await approve.waitFor();
  expect(readdirSync(project)).not.toContain("tasks.txt");
  await approve.click();
  await sees(page, "On the list.");
  expect(readFileSync(join(project, "tasks.txt"), "utf8")).toBe("Buy tea\n");
});

describe.each(Object.entries(APPS))("installed from %s", (_, app) => {
  test("the README's first example and the example feature run and type-check", async () => {
    writeFileSync(
      join(app, "hello.ts"),
      readFileSync(join(root, "README.md"), "utf8").match(/```ts\n(.*?)```/s)[1],
    );
    mkdirSync(join(app, "features"));
    for (const path of globSync(["feature.ts", "features/*.ts"], { cwd: join(root, "examples") })) {
      const source = readFileSync(join(root, "examples", path), "utf8");
      writeFileSync(
        join(app, path),
        app === fromGit ? source.replace('from "zod"', 'from "zod/v4"') : source,
      );
    }
    expect(await run(app, process.execPath, "hello.ts")).toContain("Fog again.");
    const printed = await run(app, process.execPath, "feature.ts");
    expect(printed).toContain("Records of Bo: 1\nRecords of Bo, once forgotten: 0\nAnn, the bread!\n");
    const strictly = ["--noEmit", "--strict", "--module", "nodenext", "--allowImportingTsExtensions"];
    await typeCheck(app, ...strictly, "--types", "node", "hello.ts", "feature.ts");
  });

  test("every subpath imports", async () => {
    expect(await emptySubpaths(app, manifest)).toEqual([]);
  });

  test("the command tells its version", async () => {
    expect(await run(app, "node_modules/.bin/greenroom", "--version")).toBe(`${manifest.version}\n`);
  });

  test("greenroom serve starts and serves its page", async () => {
    const { server, origin } = await serve(app, app);
    expect((await fetch(`${origin}/api/health`)).status).toBe(200);
    const script = (await (await fetch(origin)).text()).match(/<script[^>]* src="([^"]+)"/)[1];
    expect((await fetch(new URL(script, origin))).status).toBe(200);
    server.kill("SIGTERM");
    expect(await once(server, "exit")).toEqual([0, null]);
  });
});
