export { type Card, readCard, readLorebook } from "./read.ts";
export { type WriteCardOptions, writeCard } from "./write.ts";
