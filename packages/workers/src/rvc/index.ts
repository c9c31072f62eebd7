import { defineWorker, type WorkerSpec } from "@greenroom/core";
import { needs } from "../config/needs.ts";
import { KEYWORDS } from "../keywords.ts";
import { conversionJob, RVC_TIMEOUT_MS } from "./conversion.ts";
import { runRvc } from "./pipeline.ts";
import { type RvcWorkerOptions, rvcTools } from "./tools.ts";

export type { RvcWorkerOptions };

/**
 * Converts the voice in an attachment, asking for what is missing and for confirmation. The conversion is a job that
 * goes on from its last finished piece after a restart. Its result is erased with the message that brought the audio.
 */
export function rvcWorker(options: RvcWorkerOptions): WorkerSpec {
  needs("rvcWorker", options, {
    store: "the character's store",
    converter: "applio({ root }) or rvcServer()",
  });
  const job = conversionJob(options);
  const tools = rvcTools(options, job);
  return defineWorker({
    name: "rvc",
    keywords: KEYWORDS.rvc,
    description:
      "Changes the voice in a recording or a song into another voice. Also lists those voices, and reports on or cancels a conversion.",
    timeoutMs: RVC_TIMEOUT_MS,
    jobs: [job],
    tools: Object.values(tools),
    run: (task, context) => runRvc(tools, options.separator !== undefined, task, context),
  });
}
