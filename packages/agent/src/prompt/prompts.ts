import type { Line, Persona, PromptBlock, Random, Room, TurnView } from "@greenroom/core";
import { lastSpeaker, SOMEONE } from "../persona/names.ts";
import type { PromptStyle } from "./form.ts";
import { localTime } from "./local-time.ts";
import { renderNow, type Unstored } from "./now.ts";
import { splitPersona, usesMacros } from "./persona-blocks.ts";
import { createPersonaTurns, type PersonaTurn, type StoryReader } from "./persona-turn.ts";
import { createSystemPrompts, type NamedText, type SystemPrompt, type SystemSources } from "./system.ts";
import { createTemplates, type Fill, type PromptOverrides } from "./templates.ts";
import { createTranscripts, type Transcript } from "./transcript.ts";

/** One character's prompt, in its three parts: what is stable, the history, and what changes every turn. */
export interface Prompts {
  readonly fill: Fill;
  /** `history` tells who `{{user}}` is. */
  system(style: PromptStyle, history: readonly Line[]): SystemPrompt;
  transcript(lines: readonly Line[], style: PromptStyle, room: Room): Transcript;
  /** Called once for a turn, since it draws lots and sets variables. */
  personaTurn(view: TurnView): Promise<PersonaTurn> | undefined;
  now(view: TurnView, unstored: Unstored, ofPersona?: readonly NamedText[]): Promise<NamedText[]>;
}

export interface PromptSources {
  readonly selfId: string;
  readonly persona: Persona;
  readonly stories: StoryReader;
  readonly overrides?: PromptOverrides;
  readonly blocks: readonly PromptBlock[];
  readonly lookups: SystemSources["lookups"];
  readonly timeZone?: string;
  readonly random: Random;
  readonly work: SystemSources["work"];
  onError(error: unknown): void;
}

export function createPrompts(sources: PromptSources): Prompts {
  const { selfId, persona, blocks } = sources;
  const { stable, ...moved } = splitPersona(persona);
  const fill = createTemplates(persona.name, sources.overrides);
  const time = localTime(sources.timeZone);
  const transcripts = createTranscripts();
  const now = {
    ...sources,
    fill,
    localTime: time,
    tones: persona.tones ?? [],
    featureBlocks: blocks.filter((block) => "render" in block),
  };
  const system = createSystemPrompts({
    ...sources,
    persona: stable,
    fill,
    featureBlocks: blocks.filter((block) => "text" in block),
  });
  const namesUser = usesMacros(stable);
  return {
    fill,
    system: (style, history) =>
      system(style, namesUser && style.roomKind !== "group" ? lastSpeaker(history, selfId) : SOMEONE),
    transcript: (lines, { header, calls, say }, room) =>
      transcripts(room, lines, { selfId, roomKind: room.kind, header, calls, say, localTime: time }),
    personaTurn: createPersonaTurns({ ...sources, ...moved, fill, localTime: time }),
    now: (view, unstored, ofPersona) => renderNow(now, view, unstored, ofPersona),
  };
}
