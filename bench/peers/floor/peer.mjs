// No framework: what the scripted model and the harness cost by themselves.
import { TOOL_ARGS } from "../../turns/workload.mjs";

export function create({ script, delegate, effect }) {
  return {
    async turn(_, onDelta) {
      if (delegate) {
        script.next("supervisor", false);
        script.next("worker", false);
        await effect(TOOL_ARGS);
        for await (const _ of script.next("worker", true).deltas);
      }
      for await (const d of script.next(delegate ? "supervisor" : "plain", true).deltas) onDelta(d);
    },
  };
}
