import type { InputField, OpenRequest } from "@greenroom/core";
import { codeOf } from "./command.ts";
import type { Verb, Wording } from "./wording.ts";

/** Opens every prompt. The character's own words never carry it. */
export const SEAL = "🔐";

/** @limit Characters of a call that can be approved in chat */
const LONGEST_CALL = 6_000;
/** Lines are kept short, since one that the platform had to cut would leave its rest without the margin. */
const LONGEST_LINE = 400;
/** Whatever is invisible, reorders text, or could pad it onto a line of its own. */
const DECEPTIVE = /[\p{C}\p{Default_Ignorable_Code_Point}\u2800🔐]|[^\S ]|(?<=\S) {2,}/gu;

const escapeUnits = (text: string) =>
  text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Text that is not the runtime's own goes behind a margin, so that it cannot pass for part of the prompt. */
function behindMargin(text: string, width: number): string[] {
  return text
    .split("\n")
    .map((line) => line.replace(DECEPTIVE, escapeUnits))
    .flatMap((line) => line.match(new RegExp(`.{1,${width}}`, "gsu")) ?? [""])
    .map((line) => `│ ${line}`);
}

function callText(request: Extract<OpenRequest, { kind: "approval" }>): string | undefined {
  const json = JSON.stringify(request.input, null, 2);
  return json.length > LONGEST_CALL ? undefined : `${request.tool} ${json}`;
}

/** Nobody may approve what they could not be shown in full. */
export const isShownInFull = (request: OpenRequest): boolean =>
  request.kind !== "approval" || callText(request) !== undefined;

function describeField({ name, label, kind, options, accept, optional }: InputField, words: Wording): string {
  const takes = [words.kinds[kind], (options ?? accept)?.join(" / ")].filter(Boolean).join(": ");
  return `${name}: ${label} (${takes}${optional ? `, ${words.optional}` : ""})`;
}

/** The code comes last, so that whoever has it has been sent all that goes before. */
export function renderRequest(request: OpenRequest, words: Wording, maxLength = Infinity): string {
  // A character takes up to four bytes, or two units once it is escaped.
  const width = Math.min(LONGEST_LINE, Math.max(20, Math.floor(maxLength / 4) - 2));
  const quoted = (text: string) => behindMargin(text, width);
  const { name, id } = request.requester;
  const command = (verb: Verb) => `/${words.commands[verb][0]} ${codeOf(request)}`;
  const head = [
    `${SEAL} ${words[request.kind]}`,
    ...quoted(`${words.requester}: ${JSON.stringify(name)} (${id})`),
  ];
  if (request.kind === "input") {
    const typed = request.fields.filter(({ kind }) => kind !== "attachment");
    const fields = request.fields.flatMap((field) => quoted(describeField(field, words)));
    const how = [...(typed.length > 1 ? [words.onePerLine] : []), words.howToAnswer];
    return [...head, ...quoted(request.question), ...fields, ...how, command("answer"), command("deny")].join(
      "\n",
    );
  }
  const call = callText(request);
  const body = call
    ? [...quoted(call), ...(request.repeat ? [words.repeat] : []), words.howToApprove, command("approve")]
    : [...quoted(request.tool), words.tooLong];
  return [...head, ...quoted(request.description), ...body, command("deny")].join("\n");
}

/** The buttons for an approval, each standing for a command. */
export function buttonsFor(request: OpenRequest, { buttons }: Wording) {
  if (request.kind !== "approval") return undefined;
  const verbs = isShownInFull(request) ? (["approve", "deny"] as const) : (["deny"] as const);
  return verbs.map((verb) => ({ label: buttons[verb], value: `/${verb} ${codeOf(request)}` }));
}
