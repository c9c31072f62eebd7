import type { Progress } from "@greenroom/core";

const PHASE_LENGTH = 80;

/** Only the fields of `Progress`, whatever else the caller put in, since progress is shown to anyone. */
export const allowListed = ({ phase, done, total }: Progress): Progress => ({
  ...(typeof phase === "string" && { phase: phase.slice(0, PHASE_LENGTH).toWellFormed() }),
  ...(Number.isFinite(done) && { done }),
  ...(Number.isFinite(total) && { total }),
});
