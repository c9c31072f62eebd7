import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { createCharacter, type Store } from "greenroom";
import { createLiveVoice, energyDetector, type VoiceDetector, type VoiceEvent } from "greenroom/media";
import { reply, scriptedModel } from "greenroom/testing";

const SOUND = Int16Array.from({ length: 48_000 }, (_, at) => 8_000 * Math.sin(at / 12));
const SPEECH = SOUND.subarray(0, 10 * 512);
const PAUSE = new Int16Array(20 * 512);
/** The model stalls this long after its first clause, unless audio has come out. */
const STALL_MS = 1_000;

export interface Exchange {
  readonly firstAudioMs: number;
  readonly bargeInMs: number;
  /** Audio came out while the model was still writing. */
  readonly early: boolean;
  /** Frames that came out after the barge-in was detected. */
  readonly lateFrames: number;
}

/** Notes when the detector last gave a verdict, which is where both measurements start. */
function timedDetector(times: { verdictAt: number }): VoiceDetector {
  return {
    name: "timed",
    async open() {
      const detect = await energyDetector().open();
      return async (frame) => {
        const probability = await detect(frame);
        times.verdictAt = performance.now();
        return probability;
      };
    },
  };
}

function stallingCharacter(store: Store, pen: { isWriting: boolean; sounded: { promise: Promise<void> } }) {
  async function* writing() {
    pen.isWriting = true;
    yield "Well, let me";
    await Promise.race([pen.sounded.promise, setTimeout(STALL_MS)]);
    pen.isWriting = false;
    yield " think about that. It is a long story.";
  }
  const persona = { name: "Mira", description: "A lighthouse keeper." };
  const model = scriptedModel(() => reply(writing()));
  return createCharacter({ persona, model, store, learning: false, gate: { limits: false } });
}

/** A call with a real character and clock, and with a model, a voice and a transcriber that take no time. */
export function openCall(store: Store) {
  const times = { verdictAt: 0 };
  const pen = { isWriting: false, sounded: Promise.withResolvers<void>() };
  const character = stallingCharacter(store, pen);
  let log: { type: VoiceEvent["type"]; at: number; verdictAt: number }[] = [];
  let early: boolean | undefined;
  const live = createLiveVoice({
    character,
    room: { id: "call", kind: "direct" },
    from: { id: "ann", name: "Ann" },
    detector: timedDetector(times),
    transcriber: { transcribe: async () => "Tell me about the storm." },
    voice: { speak: () => Readable.from([{ sampleRate: 24_000, samples: SOUND }]) },
    onEvent({ type }) {
      log.push({ type, at: performance.now(), verdictAt: times.verdictAt });
      if (type !== "audio") return;
      early ??= pen.isWriting;
      pen.sounded.resolve();
    },
  });
  const first = (type: VoiceEvent["type"]) =>
    log.find((event) => event.type === type) ?? { at: NaN, verdictAt: NaN };

  return {
    begin: () => live.push(SPEECH),
    /** Ends the utterance under way, hears the reply begin, and speaks over it. */
    async exchange(): Promise<Exchange> {
      [log, pen.sounded, early] = [[], Promise.withResolvers(), undefined];
      await live.push(PAUSE);
      await pen.sounded.promise;
      await setTimeout(50);
      await live.push(SPEECH);
      await setTimeout(50);
      const { verdictAt } = first("speech.started");
      const late = log.filter(({ type, at }) => type === "audio" && at > verdictAt);
      return {
        firstAudioMs: first("audio").at - first("speech.ended").verdictAt,
        bargeInMs: Math.max(first("clear").at, ...late.map(({ at }) => at)) - verdictAt,
        early: early === true,
        lateFrames: late.length,
      };
    },
    close: () => live.close().then(() => character.close()),
  };
}
