import type { Line } from "../conversation/line.ts";
import type { Person } from "../conversation/message.ts";
import { foldText, withoutSalutation } from "../locale/read-cues.ts";
import type { GateFacts } from "./facts.ts";
import { closesWith, containsName, opensWith, spellings } from "./names.ts";

/** Lines, people and the character's names are immutable, so each is read once. */
function once<Key extends object, Value>(read: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      value = read(key);
      known.set(key, value);
    }
    return value;
  };
}

const TRAILING_MARKS = /(?<![ .!?。~:;)(])[ .!?。~:;)(]+$/;

export const wording = once((line: Line) => {
  const text = line.kind === "message" ? foldText(line.text) : "";
  return {
    text,
    /** From where a leading name would start. */
    opening: withoutSalutation(text),
    /** Up to where a trailing name would end. */
    closing: text.replace(TRAILING_MARKS, ""),
    hasHandle: /(?<![a-z0-9])@(?!(?:everyone|here|all)\b|全体)\p{L}/u.test(text),
  };
});

const ownSpellings = once((names: readonly string[]) => names.flatMap(spellings));

/** People are also called by the first word of their display name. */
const spellingsOf = once(({ name }: Person) => {
  const [first = "", second] = name.split(" ", 2);
  return second && first.length > 2 ? [...spellings(name), ...spellings(first)] : spellings(name);
});

/** Who is talking to whom among the lines in view. */
export interface Addressing {
  /** The author of the message that `line` quotes or reacts to. */
  quoted(line: Line): string | undefined;
  namesSelf(line: Line): boolean;
  /** It mentions, quotes or names the character. */
  toSelf(line: Line): boolean;
  /** It answers, mentions, quotes or names this person. */
  toPerson(line: Line, person: Person): boolean;
  /** It is aimed at someone besides its sender and the character. */
  toOther(line: Line): boolean;
}

export function readAddressing({ self, recent }: GateFacts): Addressing {
  let speakers: Person[] | undefined;
  const others = () => (speakers ??= speakersIn(recent, self.id));

  const quoted = ({ replyTo }: Line) =>
    replyTo &&
    (replyTo.personId ??
      recent.findLast(({ id, sentAs }) => id === replyTo.id || sentAs?.includes(replyTo.id))?.from?.id);

  function namesSelf(line: Line): boolean {
    const { text } = wording(line);
    const own = ownSpellings(self.names);
    return own.some((name) => {
      if (!containsName(text, name)) return false;
      // "Mira Chen" is somebody else, if she is in the room.
      const longer = others()
        .flatMap((person) => spellingsOf(person)[0] ?? [])
        .filter((other) => other.includes(name) && !own.includes(other) && containsName(other, name));
      return containsName(
        longer.reduce((rest, other) => rest.replaceAll(other, " "), text),
        name,
      );
    });
  }

  function toOther(line: Line): boolean {
    const isOther = (id: string | undefined) => id !== undefined && id !== self.id && id !== line.from?.id;
    if (line.mentions?.some(isOther) || isOther(quoted(line))) return true;
    const { text, opening, closing, hasHandle } = wording(line);
    const calls = (name: string) =>
      opensWith(text, name) || opensWith(opening, name) || closesWith(closing, name);
    return hasHandle || others().some((person) => isOther(person.id) && spellingsOf(person).some(calls));
  }

  const pointsAt = (line: Line, id: string) => line.mentions?.includes(id) || quoted(line) === id;

  return {
    quoted,
    namesSelf,
    toOther,
    toSelf: (line) => pointsAt(line, self.id) || namesSelf(line),
    toPerson: (line, person) =>
      line.turn?.answered.includes(person.id) ||
      pointsAt(line, person.id) ||
      spellingsOf(person).some((name) => containsName(wording(line).text, name)),
  };
}

/** Everyone but the character, under their latest name. */
function speakersIn(lines: readonly Line[], selfId: string): Person[] {
  const people = new Map<string, Person>();
  for (const { from } of lines) if (from) people.set(from.id, from);
  people.delete(selfId);
  return [...people.values()];
}
