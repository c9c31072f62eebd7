export { callModel } from "./models/call-model.ts";
