/** A bare link is left as it is, since a backslash inside one would become part of it. */
const MARKUP = /(https?:\/\/[\w./?=&%#:~+-]+)|[\\*_~|`<>[\]@]|(?<=^ *)[#+-]|(?<=^ *\d+)\./gm;

/** Makes Discord show exactly this text: no formatting, masked link, spoiler or mention. */
export const escapeMarkdown = (text: string): string =>
  text.replace(MARKUP, (found, link?: string) => link ?? `\\${found}`);
