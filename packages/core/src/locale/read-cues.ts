import { anyOf, type ChatCues } from "./chat-cues.ts";
import { CHINESE } from "./chinese.ts";
import { ENGLISH } from "./english.ts";

// Every pack applies to every line, so mixed text needs no setting.
const PACKS = [ENGLISH, CHINESE];
const merged = (cue: keyof ChatCues) => anyOf(...PACKS.map((pack) => pack[cue]));

const QUESTION = anyOf(/[?؟](?![a-z0-9])/, merged("question"));
const HELP_REQUEST = merged("helpRequest");
const TO_EVERYONE = merged("toEveryone");
const STOCK_REACTION = new RegExp(`^(?:${merged("stockReaction").source})?$`, "u");
const SALUTATION = new RegExp(`^(?:${merged("salutation").source})(?![a-z0-9])[ ,!]*`, "u");
const THIRD_PERSON = new RegExp(`^(?:${merged("thirdPerson").source})`, "u");
const CALL = new RegExp(`^([\\p{L}\\p{N}_]{2,20}) ?[,:] ?(?:${merged("secondPerson").source})`, "u");
const OPENER = new RegExp(
  `^(?:${anyOf(merged("opener"), merged("stockReaction"), TO_EVERYONE).source})$`,
  "u",
);
const PHRASE_BREAK = /[^\p{L}\p{N} ]+/u;
const LONGEST_STOCK_REACTION = 24;

/** Text as cues and names are matched: lower case and half width, with no Latin accents and no links. */
export function foldText(text: string): string {
  const plain = /[^ -~]/.test(text)
    ? text
        .normalize("NFKD")
        .replace(/[\u0300-\u036f]/g, "")
        .normalize("NFC")
        .replaceAll("’", "'")
    : text;
  return plain
    .toLowerCase()
    .replace(/https?:\/\/[!-~]+/g, " ")
    .replace(/\s+/g, " ")
    .trim();
}

/** Nothing but laughter, acknowledgements, emoji and punctuation. */
export const isStockReaction = (folded: string): boolean =>
  folded.length <= LONGEST_STOCK_REACTION &&
  folded.split(PHRASE_BREAK).every((phrase) => STOCK_REACTION.test(phrase.trim()));

export const isQuestion = (folded: string): boolean =>
  folded.length >= 4 && QUESTION.test(folded) && !isStockReaction(folded);

export const asksForHelp = (folded: string): boolean => HELP_REQUEST.test(folded);

export const speaksToEveryone = (folded: string): boolean => TO_EVERYONE.test(folded);

export const withoutSalutation = (folded: string): string => folded.replace(SALUTATION, "");

/** Whether the words after a name are about that person, as in "Bob said so". */
export const isThirdPerson = (afterName: string): boolean => THIRD_PERSON.test(afterName);

/** Whether a line calls on someone by a name that need not be known, as in "Bob, can you check?". */
export function callsOnSomeone(folded: string): boolean {
  const word = CALL.exec(folded)?.[1];
  return word !== undefined && !OPENER.test(word);
}
