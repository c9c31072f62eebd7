// `greenroom/rag` is public.ts. The other names are for the workers and the server.
export * from "./public.ts";
export { readOptionsShape } from "./read/read-document.ts";
export { citationId, citationOf } from "./search/passage.ts";
