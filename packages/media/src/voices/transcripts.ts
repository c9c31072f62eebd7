import type { VoiceLanguage } from "../speech/gpt-sovits-install.ts";

/** The scripts that each language is written in, and those that give away another. */
const SCRIPTS: Record<VoiceLanguage, { own: RegExp; foreign: RegExp }> = {
  en: { own: /\p{sc=Latin}/u, foreign: /(?!\p{sc=Latin})\p{L}(?<!ʼ)/u },
  zh: { own: /\p{sc=Han}/u, foreign: /[\p{sc=Hiragana}\p{sc=Hangul}]/u },
  yue: { own: /\p{sc=Han}/u, foreign: /[\p{sc=Hiragana}\p{sc=Hangul}]/u },
  ja: { own: /[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Han}]/u, foreign: /\p{sc=Hangul}/u },
  ko: { own: /\p{sc=Hangul}/u, foreign: /\p{sc=Hiragana}/u },
};

/** A failed decoding, or a recogniser stuck in a loop. */
const GARBLED = /\ufffd|(\S.{0,19}?)\1{7}/u;

/** The training list has one line for each clip, with `|` between its fields. */
export const asListField = (text: string): string => text.replace(/[|\s\p{Cc}]+/gu, " ").trim();

/** Why a transcript would spoil a voice, if it would. */
export function faultOf(text: string, language: VoiceLanguage): string | undefined {
  const { own, foreign } = SCRIPTS[language];
  if (!/\p{L}/u.test(text)) return "it has no transcript";
  if (GARBLED.test(text)) return "its transcript is garbled";
  return own.test(text) && !foreign.test(text) ? undefined : `its transcript is not in "${language}"`;
}
