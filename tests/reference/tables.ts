// The generated part of each page of docs/reference.
import ts from "typescript";
import { consoleRoutes } from "../../packages/app/src/console-routes.ts";
import { CHARACTER_PATH, ROOM_PATH, type Route } from "../../packages/server/src/http/route.ts";
import { allRoutes } from "../../packages/server/src/routes/index.ts";
import { commentOf, exported, nodesOfFiles, numberOf, within } from "./source.ts";

const code = (text: string) => `\`${text}\``;

const table = (header: string[], rows: string[][]) =>
  [header, header.map(() => "---"), ...rows]
    .map((cells) => `|${cells.map((cell) => cell.replaceAll("|", "\\|")).join("|")}|\n`)
    .join("");

/** The types whose fields get rows of their own. */
const NESTED = `Hooks SpendingLimits StrangerLimits InitiativeOptions GateSettings GateLimits WindowSize
  TurnBudget ModelDeadlines LearningOptions`.split(/\s+/);

function optionRows(typeName: string, prefix = ""): string[][] {
  const declaration = exported(typeName);
  return (declaration.members ?? declaration.type.members).flatMap((member) => {
    const name = prefix + member.name.text;
    const [meaning, given = ""] = commentOf(member).split(/ Defaults to (.*)\.$/);
    const nested = within(member).find((node) => NESTED.includes(node.typeName?.text));
    return [
      [code(name), prefix || member.questionToken ? given : "**required**", meaning],
      ...(nested ? optionRows(nested.typeName.text, `${name}.`) : []),
    ];
  });
}

export const options = () => table(["Option", "Default", "Meaning"], optionRows("CharacterOptions"));

export function errors(): string {
  const codes = within(exported("ERROR_CODES")).filter(ts.isStringLiteral);
  return table(
    ["Code", "Cause"],
    codes.map((node) => [code(node.text), commentOf(node)]),
  );
}

/** A limit goes under the first heading whose pattern matches its file, and otherwise under `GENERAL`. */
const GENERAL = "Messages, replies and rooms";
const TOPICS = {
  "Tools, workers and features":
    /supervisor|features|hooks|look-up|mcp|skills|workers\/src\/(config|memory|profile)/,
  "Cards and stories": /persona|stories|cards/,
  "Memory, schedules and stickers": /memory|learning|schedules|stickers/,
  "Documents and files": /rag\/|attachments|passages|knowledge/,
  Channels: /channels|sending/,
  "Voice and avatars": /media|voice|avatar|rvc|live2d/,
  Stores: /adapters-|storage/,
};

const TIMES = { d: 86_400_000, h: 3_600_000, min: 60_000, s: 1_000, ms: 1 };
const SIZES = { GiB: 2 ** 30, MiB: 2 ** 20, KiB: 2 ** 10, bytes: 1 };
/** A constant's unit is the end of its name. */
const UNITS: [ending: RegExp, factor: number, scale: Record<string, number>][] = [
  [/(_MS|Ms)$/, 1, TIMES],
  [/_SECONDS$/, TIMES.s, TIMES],
  [/_HOURS$/, TIMES.h, TIMES],
  [/(_BYTES|Bytes)$/, 1, SIZES],
  [/(_MIB|mebibytes)$/, SIZES.MiB, SIZES],
];

function amount(name: string, value: number): string {
  const [, factor, scale] = UNITS.find(([ending]) => ending.test(name)) ?? [undefined, 1, { "": 1 }];
  const [unit, size] = Object.entries(scale).find(([, size]) => (value * factor) % size === 0);
  return `${((value * factor) / size).toLocaleString("en")} ${unit}`.trim();
}

export function limits(): string {
  const found = nodesOfFiles(/@limit /).flatMap((node) => {
    const tag = node.initializer && ts.getJSDocTags(node).find(({ tagName }) => tagName.text === "limit");
    if (!tag) return [];
    const { fileName } = node.getSourceFile();
    const topic = Object.keys(TOPICS).find((heading) => TOPICS[heading].test(fileName)) ?? GENERAL;
    return { topic, row: [tag.comment, amount(node.name.text, numberOf(node.initializer))] };
  });
  return [GENERAL, ...Object.keys(TOPICS)]
    .map((heading) => {
      const rows = found.filter(({ topic }) => topic === heading).map(({ row }) => row);
      return `## ${heading}\n\n${table(["What", "Limit"], rows)}`;
    })
    .join("\n");
}

function routeTables(routes: Route[]): string {
  const baseOf = ({ path }: Route) => [ROOM_PATH, CHARACTER_PATH].find((base) => path.startsWith(`${base}/`));
  const groups = Map.groupBy(routes, (route) => baseOf(route) ?? "");
  return [...groups]
    .map(([base, group]) =>
      table(
        [base ? `Under ${code(base)}` : "Route", "Who", "Operation"],
        group.map(({ method, path, access, id }) => [
          code(`${method} ${path.slice(base.length)}`),
          access,
          id,
        ]),
      ),
    )
    .join("\n");
}

export function routes(): string {
  // The console's routes use their cast only to handle a request.
  const added = consoleRoutes({ workspace: { media: {} } });
  return `## Every server\n\n${routeTables(allRoutes())}\n## Added by greenroom serve\n\n${routeTables(added)}`;
}
