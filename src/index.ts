export { defineTool, defineWorker, GreenroomError } from "../packages/core/src/index.ts";
