import { type Cue, findCue, type Repertoire } from "@greenroom/core";
import { isDirection } from "./directions.ts";
import { withoutFaces } from "./faces.ts";
import { withoutHtml } from "./html.ts";
import { unshielded, withoutMarkup } from "./markup.ts";

/** One piece of a reply, read once for the eye, the ear and the avatar. */
export interface Script {
  /** As written, without HTML or tags such as `[joy]`. */
  readonly display: string;
  /** Empty if nothing in it can be said. */
  readonly speech: string;
  /** What its tags and stage directions ask of the face. */
  readonly cue: Partial<Cue> | undefined;
}

const CUE_TAG = /[[【]([^[\]【】\n]{1,24})[\]】](?!\()[ \t]?/g;
const ASIDE =
  /(?<![A-Za-z\d*])\*(?=[^\s*])[^*\n]{1,400}(?<=\S)\*(?![A-Za-z\d])|[(（][^()（）\n]{1,400}[)）]|[[【][^[\]【】\n]{1,400}[\]】]/g;
const CONTEXT = 40;

/** Closes the gaps that removals leave. */
const tidy = (text: string) =>
  text
    .replace(/`+|\*{2,}/g, "")
    .replace(/[\s【】]+/g, " ")
    .replace(/[(（] ?[)）]/g, "")
    .replace(/ +(?=[,.;:!?](?:\s|$)|[，。！？；、])|(?<=[，。！？；、]) +/g, "")
    .replace(/^(?:[\s,;:!?，。！？；、~～]|\.(?!\d))+/, "")
    .replace(/ {2,}/g, " ")
    .trim();

/** Stars and the square brackets around words are not said. Those of `a[i]` and `[0, 1]` mean something. */
const said = (aside: string) => (/^\*|^\[\p{L}{2}/u.test(aside) ? aside.slice(1, -1) : aside);

/** As written, and as "waves" and "blushes" are without their endings. */
const formsOf = (word: string) => [word, word.replace(/s$/, ""), word.replace(/es$/, "")];

function divide(text: string, repertoire: Repertoire | undefined): Script {
  let cue: Partial<Cue> | undefined;
  function noteCue(word: string): boolean {
    const found = formsOf(word)
      .map((form) => findCue(form, repertoire))
      .find(Boolean);
    if (found) cue = { ...found, ...cue };
    return found !== undefined;
  }
  /** The avatar does what `*she nods slowly*` says, if it can. */
  function noteGesture(direction: string): void {
    const forms = direction
      .toLowerCase()
      .split(/\P{L}+/u)
      .flatMap(formsOf);
    const gesture = forms.find((form) => repertoire?.gestures.includes(form));
    if (gesture) cue = { gesture, ...cue };
  }
  const display = text.replace(CUE_TAG, (tag, word: string) => (noteCue(word) ? "" : tag));
  const spoken = withoutFaces(withoutMarkup(display)).replace(ASIDE, (aside, at: number, whole: string) => {
    const end = at + aside.length;
    const inner = aside.slice(1, -1).trim();
    const [before, after] = [whole.slice(Math.max(0, at - CONTEXT), at), whole.slice(end, end + CONTEXT)];
    if (!isDirection({ mark: aside.charAt(0), inner, before, after })) return said(aside);
    if (!noteCue(inner)) noteGesture(inner);
    return " ";
  });
  const speech = unshielded(tidy(spoken));
  return { display, speech: /[\p{L}\p{N}]/u.test(speech) ? speech : "", cue };
}

/** Reads the pieces of one reply in order, so that a `<style>` which spans several of them is left out whole. */
export function createScriptReader(repertoire?: Repertoire): (piece: string) => Script {
  let carried = "";
  return (piece) => {
    const { words, unclosed } = withoutHtml(carried + piece);
    carried = unclosed;
    return divide(words, repertoire);
  };
}

/** Divides a piece of a reply into what is shown, what is spoken and what the avatar does. */
export const readScript = (text: string, repertoire?: Repertoire): Script =>
  createScriptReader(repertoire)(text);

/**
 * What should be read aloud: the text without markup, code, stage directions, faces, emoji and URLs.
 *
 * In English, Chinese and Japanese it tells `*waves*` from `*really*` by position and by lists of words, and speaks
 * when in doubt. In other languages it leaves out a starred passage that stands apart, unless that reads as a
 * warning. Inline code and sums are kept.
 */
export const toSpeech = (text: string): string => readScript(text).speech;
