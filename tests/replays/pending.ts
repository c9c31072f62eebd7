// Writes out the requests that no model has answered yet: node --conditions=greenroom-source pending.ts FOLDER
// Give each to a model as it stands, save the answer beside it as NAME.response.txt, and run this again.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RESPONSE_MARK, renderRequest } from "./exchange.ts";
import { play } from "./situation.ts";
import { SITUATIONS } from "./situations.ts";

const [outbox = "."] = process.argv.slice(2);
mkdirSync(outbox, { recursive: true });

for (const [folder, situations] of Object.entries(SITUATIONS)) {
  for (const [name, situation] of Object.entries(situations)) {
    for (;;) {
      const { unanswered } = await play(folder, name, situation);
      if (!unanswered) break;
      const request = join(outbox, unanswered.file.replace(/txt$/, "request.txt"));
      const response = join(outbox, unanswered.file.replace(/txt$/, "response.txt"));
      if (!existsSync(response)) {
        writeFileSync(request, renderRequest(unanswered.request));
        console.log(request);
        break;
      }
      const exchange = `${readFileSync(request, "utf8")}${RESPONSE_MARK}\n${readFileSync(response, "utf8").trim()}\n`;
      writeFileSync(join(import.meta.dirname, folder, unanswered.file), exchange);
      for (const file of [request, response]) rmSync(file);
    }
  }
}
