export type { ParserEvent } from "./events.ts";
export { createTagParser, type TagParser, type TagParserOptions } from "./parser.ts";
