import { Speaker } from "./speaker.ts";

/** A pattern is compiled apart for Latin and for wider text. */
const LINES = ["*nods* Well, yes (a bit). Good.", "（点头）好，是的。😊"];
const SOUND = { sampleRate: 24_000, samples: new Int16Array(24_000) };

let isRehearsed = false;

/**
 * Says a few lines to nobody, once in a process. Compiling the patterns and the code on that path would
 * otherwise delay the first real answer.
 */
export function rehearse(): void {
  if (isRehearsed) return;
  isRehearsed = true;
  const speaker = new Speaker({
    voice: {
      async *speak() {
        yield SOUND;
      },
    },
    onEvent() {},
    clock: { now: () => 0, after: () => () => {} },
  });
  for (const line of LINES) speaker.say(line);
}
