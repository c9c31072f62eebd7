export { createIntentReader } from "./intent.ts";
