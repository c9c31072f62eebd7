import {
  type CardState,
  expandMacros,
  isSearchable,
  type Json,
  type Line,
  type MacroValues,
  type Persona,
  type Random,
} from "@greenroom/core";
import { charName } from "./names.ts";

/** What macros read of a story. */
export interface StoryValues {
  readonly player?: { readonly description?: string };
  readonly variables?: Readonly<Record<string, Json>>;
  readonly variablesId?: string;
}

export interface MacroScene {
  readonly persona: Persona;
  readonly selfId: string;
  readonly user: string;
  readonly story: StoryValues | undefined;
  readonly history: readonly Line[];
  /** It holds the variables, and may be older than `history`. */
  readonly lastReply?: Line | undefined;
  readonly now: number;
  readonly random: Random;
  /** Writes an instant as `Sat 2027-01-02 14:05`. */
  localTime(at: number): string;
}

const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000 };

/** The line that carries the card's state: the character's last that a turn wrote, or a greeting. */
export const lastWithState = (lines: readonly Line[], selfId: string): Line | undefined =>
  lines.findLast(
    ({ from, kind, turn, cardState }) => from?.id === selfId && kind === "message" && (turn || cardState),
  );

/** The variables that macros have set, up to and with this reply. */
export function setVariables(reply: Line | undefined, story?: StoryValues): CardState["variables"] {
  const state = reply?.cardState;
  return state?.over === story?.variablesId ? state?.variables : undefined;
}

const asTexts = (variables: Readonly<Record<string, Json>> = {}) =>
  Object.entries(variables).map(
    ([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)] as const,
  );

function duration(ms: number): string {
  const [unit, length] = Object.entries(UNITS).find(([, each]) => ms >= each) ?? [];
  if (!length) return "a moment";
  const count = Math.floor(ms / length);
  return `${count} ${unit}${count === 1 ? "" : "s"}`;
}

/** What the macros of one turn or one greeting stand for. Expanding a text with them may change their `variables`. */
export function macroValues(scene: MacroScene): MacroValues & { readonly variables: Map<string, string> } {
  const { persona, selfId, user, story, history, now, random } = scene;
  const names = { char: charName(persona), user };
  const said = history.filter(isSearchable);
  const heard = said.filter(({ from }) => from && from.id !== selfId);
  const local = () => scene.localTime(now).slice(4);
  const inWords = (options: Intl.DateTimeFormatOptions) => () =>
    new Date(`${local().replace(" ", "T")}Z`).toLocaleString("en-US", { ...options, timeZone: "UTC" });
  function own(text = "") {
    let expanded: string | undefined;
    return () => (expanded ??= expandMacros(text, names));
  }
  return {
    ...names,
    random,
    variables: new Map([...asTexts(story?.variables), ...asTexts(setVariables(scene.lastReply, story))]),
    ofTurn: {
      description: own(persona.description),
      personality: own(persona.personality),
      scenario: own(persona.scenario),
      persona: own(story?.player?.description),
      lastmessage: () => said.at(-1)?.text ?? "",
      lastusermessage: () => heard.at(-1)?.text ?? "",
      lastcharmessage: () => said.findLast(({ from }) => from?.id === selfId)?.text ?? "",
      // The last of them is the one being answered.
      idle_duration: () => duration(now - (heard.at(-2)?.at ?? now)),
      time: inWords({ timeStyle: "short" }),
      date: inWords({ dateStyle: "long" }),
      weekday: inWords({ weekday: "long" }),
      isodate: () => local().slice(0, 10),
      isotime: () => local().slice(11),
    },
  };
}

/** What a line keeps of them: nothing, unless a macro has set a variable or a timer runs. */
export function stateToKeep(
  variables: ReadonlyMap<string, string>,
  story: StoryValues | undefined,
  timers: Readonly<Record<string, number>> = {},
): Pick<Line, "cardState"> {
  const initial = new Map(asTexts(story?.variables));
  const emptied = [...initial.keys()]
    .filter((name) => !variables.has(name))
    .map((name) => [name, ""] as const);
  const set = [...variables, ...emptied].filter(([name, value]) => initial.get(name) !== value);
  const cardState = {
    ...(set.length > 0 && { variables: Object.fromEntries(set), over: story?.variablesId }),
    ...(Object.keys(timers).length > 0 && { timers }),
  };
  return Object.keys(cardState).length > 0 ? { cardState } : {};
}
