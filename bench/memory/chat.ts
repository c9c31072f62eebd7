const VOCABULARY = 30_000;
const SYLLABLES = "ba do fi gu ka lo mi nu pa ro si tu va zo".split(" ");

export const PEOPLE = Array.from({ length: 20 }, (_, index) => ({ id: `u${index}`, name: `Member${index}` }));

const wordAt = (rank: number) =>
  `${[...rank.toString(SYLLABLES.length)].map((digit) => SYLLABLES[Number.parseInt(digit, SYLLABLES.length)]).join("")}k`;

/** The same made-up chat on every run. Word frequencies follow Zipf's law, as those of real talk do. */
export function makeChat(messages: number) {
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const word = (commonest = 1) => wordAt(Math.floor(commonest * (VOCABULARY / commonest) ** random()));
  const words = (count: number, commonest?: number) =>
    Array.from({ length: count }, () => word(commonest)).join(" ");
  const person = () => PEOPLE[Math.floor(random() * PEOPLE.length)] as (typeof PEOPLE)[number];
  const queries = (make: () => string) => Array.from({ length: 100 }, make);
  return {
    // These come first, so that every size is asked the same.
    queries: {
      "six words of chat": queries(() => words(6)),
      "three words, none of the 500 commonest": queries(() => words(3, 500)),
      "a name and three words, none of the 50 commonest": queries(() => `${person().name} ${words(3, 50)}`),
    },
    lines: Array.from({ length: messages }, (_, index) => ({
      from: person(),
      text: words(4 + Math.floor(random() * 16)),
      at: new Date(Date.UTC(2026, 0, 1) + index * 120_000),
    })),
    facts: Array.from({ length: messages / 10 }, () => ({ about: person(), text: words(6, 10) })),
  };
}

export type Chat = ReturnType<typeof makeChat>;
