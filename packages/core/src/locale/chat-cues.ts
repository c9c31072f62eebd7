/**
 * The wording by which the gate reads a line in one language. Patterns are tested against folded text
 * (lower case, half-width punctuation, no accents, no links), and must run in linear time.
 */
export interface ChatCues {
  /** Asks something, even with no question mark. */
  readonly question: RegExp;
  /** Asks for help or advice. */
  readonly helpRequest: RegExp;
  /** Speaks to everyone present. */
  readonly toEveryone: RegExp;
  /** One laugh, acknowledgement or filler. Matched against a whole phrase. */
  readonly stockReaction: RegExp;
  /** A greeting or thanks, which may stand before the name of the person addressed. */
  readonly salutation: RegExp;
  /** Right after a name, shows that the line is about that person and not for them. */
  readonly thirdPerson: RegExp;
  /** Right after a name, asks something of that person. */
  readonly secondPerson: RegExp;
  /** Opens a sentence and takes a comma, as a name would. */
  readonly opener: RegExp;
}

export const anyOf = (...patterns: readonly RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => `(?:${source})`).join("|"), "u");
