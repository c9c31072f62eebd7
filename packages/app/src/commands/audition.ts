import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { GreenroomError, type Model } from "greenroom";
import { clip, type Protocol } from "greenroom/core";
import { audition } from "../audition/audition.ts";
import { LANGUAGES, type Language, type Report, type Verdict } from "../audition/report.ts";
import { SCENES, type Scene, selectScenes } from "../audition/scenes.ts";
import { describe, ENGLISH } from "../audition/words.ts";
import { connectModel, readModelSettings } from "../cast/model.ts";
import { chosenModel, openStore, storePath, withDataFlag, withVariables } from "../config.ts";
import { loadConfig } from "../project/load-config.ts";
import { rehearsalModel } from "../rehearsal/model.ts";
import { printable, printableJson } from "../terminal/printable.ts";
import { openVault } from "../vault.ts";

interface Flags {
  readonly data: string;
  readonly rehearse?: boolean;
  readonly language?: Language;
  readonly scene?: string[];
  readonly short?: boolean;
  readonly protocol?: string;
  readonly json?: boolean;
}

const EXIT = { error: 1, sceneFailed: 2, interrupted: 130 };
const QUOTE_LENGTH = 300;
const ID_WIDTH = Math.max(...SCENES.map(({ id }) => id.length));
const MARKS = { passed: "pass", failed: "FAIL", unjudged: "----" };

/** The connection that the console stored. Nothing else of the store is read, and none is made. */
async function storedModel(data: string): Promise<Model> {
  const store = existsSync(storePath(data)) ? openStore(data) : undefined;
  const settings = store && (await readModelSettings(store).finally(() => store.close()));
  if (settings?.connection) return connectModel(openVault(data), settings.connection);
  throw new GreenroomError("invalid_options", {
    message: "There is no model to audition.",
    hint: "Set GREENROOM_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL. Or connect one in the console, using the same --data.",
  });
}

function chooseScenes({ scene: names, language, short }: Flags, protocol: Protocol | undefined): Scene[] {
  const unknown = names?.find((name) => selectScenes({ names: [name] }).length === 0);
  const scenes = selectScenes({ names, language, short, protocol });
  if (unknown === undefined && scenes.length > 0) return scenes;
  throw new GreenroomError("invalid_input", {
    message:
      unknown === undefined ? "No scene fits all of these options." : `There is no scene "${unknown}".`,
    hint: "`greenroom audition --help` lists them. The plain protocol plays only those that need no decision.",
  });
}

/** On one line, so that a model's words cannot pass for a line of the report. */
const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();
const seconds = (ms: number) => `${(ms / 1_000).toFixed(2)} s`;
const count = (value: number) => value.toLocaleString("en");

function describeVerdict(verdict: Verdict, showsReply: boolean): string {
  const { status, id, skill, misses, error, said, repairs, rejections } = verdict;
  const notes = [
    ...misses.map((miss) => describe(ENGLISH.misses, miss)),
    ...(error ? [`Not judged: ${error.message}`] : []),
    ...(said && (showsReply || status === "failed") ? [`It said: ${said}`] : []),
    ...[...new Set(repairs)].map((repair) => `Repaired: ${repair}`),
    ...[...new Set(rejections)]
      .filter((rejection) => !misses.some(({ detail }) => detail === rejection))
      .map((rejection) => `Rejected: ${rejection}`),
  ];
  return [
    `${MARKS[status]}  ${id.padEnd(ID_WIDTH)}  ${ENGLISH.skills[skill]}`,
    ...notes.map((note) => `        ${clip(oneLine(note), QUOTE_LENGTH)}`),
  ].join("\n");
}

function describeReport({ totals, scenes, unplayed, advice }: Report): string {
  const { passed, judged, firstWordMs, inputTokens, cachedTokens, outputTokens } = totals;
  const left = scenes.length - judged + unplayed.length;
  const cached = inputTokens > 0 ? ` (${Math.round((100 * cachedTokens) / inputTokens)}% of the input)` : "";
  return [
    `\nPassed ${passed} of ${judged}.${left > 0 ? ` ${left} more could not be judged.` : ""}`,
    ...(firstWordMs === undefined ? [] : [`  first word   ${seconds(firstWordMs)} (median)`]),
    `  model calls  ${totals.calls}, with ${totals.rejections} rejected`,
    `  repairs      ${totals.repairs}`,
    `  tokens       ${count(inputTokens)} in, ${count(outputTokens)} out`,
    `  cache hits   ${count(cachedTokens)} tokens${cached}`,
    ...(advice.length > 0 ? ["\nAdvice"] : []),
    ...advice.map((item) => `  - ${oneLine(describe(ENGLISH.advice, item))}`),
  ].join("\n");
}

async function run(flags: Flags): Promise<void> {
  const protocol = flags.protocol === "auto" ? undefined : (flags.protocol as Protocol | undefined);
  const scenes = chooseScenes(flags, protocol);
  const pinned = chosenModel(await loadConfig(), flags);
  const model = flags.rehearse ? rehearsalModel() : (pinned ?? (await storedModel(flags.data)));
  const print = (text: string) => flags.json || console.log(printable(text));

  // The first Ctrl-C ends with a report of what was played. A second finds no listener, and stops at once.
  const stop = new AbortController();
  process.once("SIGINT", () => stop.abort());
  print(`Auditioning ${model.name} in ${scenes.length} scene${scenes.length > 1 ? "s" : ""}.\n`);
  const report = await audition(scenes, {
    model,
    protocol,
    signal: stop.signal,
    onVerdict: (verdict) => print(describeVerdict(verdict, flags.scene !== undefined)),
  });

  const { error, totals } = report;
  if (flags.json) console.log(printableJson(report));
  else if (totals.judged > 0) print(describeReport(report));
  if (error) {
    const hint = pinned ? withVariables(error.hint) : error.hint;
    throw new GreenroomError(error.code, { message: error.message, hint });
  }
  if (stop.signal.aborted) process.exitCode = EXIT.interrupted;
  else if (totals.passed < totals.judged) process.exitCode = EXIT.sceneFailed;
  else if (totals.judged < scenes.length) process.exitCode = EXIT.error;
}

export function define(command: Command): void {
  const list = SCENES.map(({ id, skill }) => `  ${id.padEnd(ID_WIDTH)}  ${ENGLISH.skills[skill]}`).join("\n");
  withDataFlag(command)
    .addOption(new Option("--language <code>", "only the scenes in this language").choices(LANGUAGES))
    .option("--scene <name...>", "only these scenes, with what the model said")
    .option("--short", "six scenes in each language")
    .addOption(
      new Option("--protocol <name>", "the protocol to use").choices(["auto", "tags", "tools", "plain"]),
    )
    .option("--rehearse", "try it on the rehearsal model, which fails most scenes")
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      `\nThe model is GREENROOM_MODEL, that of greenroom.config.ts, or else the one that was connected in the console.\n\nScenes:\n${list}`,
    )
    .action(run);
}
