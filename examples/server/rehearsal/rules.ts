import { clip, type Decision, type Emotion, type ReasonCode } from "greenroom/core";
import type { Scene } from "./scene.ts";
import { type Script, scriptFor } from "./scripts.ts";

export interface Move {
  readonly decision: Decision;
  readonly speech?: { readonly text: string; readonly emotion: Emotion };
}

function say({ frame, target }: Scene, reason: ReasonCode, text: string, emotion: Emotion = "smile"): Move {
  const decision: Decision =
    target !== undefined && frame.actions.includes("reply")
      ? { action: "reply", targets: [target], reasons: [reason], length: "brief" }
      : { action: "speak", reasons: ["promise_due"] };
  return { decision, speech: { text, emotion } };
}

function tellReport(scene: Scene, report: string, script: Script): Move {
  const tell = (text: string, emotion?: Emotion) => say(scene, "pending_thread", text, emotion);
  if (!report.startsWith("Finished"))
    return tell(/^.*denied/.test(report) ? script.declined : script.failed, "sad");
  const rolled = /\{"rolled":(\d+)\}/.exec(report)?.[1];
  return tell(rolled ? script.rolled(rolled) : script.saved, "happy");
}

/** A lookup or a tool, if the line asks for one and the frame allows it. */
function act({ frame, target, text }: Scene, script: Script): Decision | undefined {
  const [note, query, roll] = [script.note, script.lookup, script.roll].map((pattern) => pattern.exec(text));
  if (query?.[1] && !note && frame.actions.includes("inspect"))
    return { action: "inspect", query: clip(query[1], 100) };
  if (target === undefined || !frame.actions.includes("delegate")) return undefined;
  const handoff = { action: "delegate", targets: [target] } as const;
  if (note?.[1]) return { ...handoff, tool: "save_note", input: { text: clip(note[1].trim(), 1_000) } };
  return roll
    ? { ...handoff, tool: "roll_die", input: { sides: Math.max(2, Number(roll[1] ?? 6)) } }
    : undefined;
}

/** The whole of the rehearsal model's mind. */
export function chooseMove(scene: Scene): Move {
  const { frame, text, findings, report } = scene;
  const script = scriptFor(text);
  if (report) return tellReport(scene, report, script);
  if (findings) {
    // An earlier asking of the same question is no answer to it.
    const found = findings.find((finding) => !script.lookup.test(finding));
    return say(scene, "direct_question", found ? script.found(found) : script.notFound);
  }

  const decision = act(scene, script);
  if (decision) return { decision };
  const isClosing = script.closing.test(text);
  if (frame.actions.includes("silent") && (isClosing || !scene.addressed))
    return { decision: { action: "silent", reasons: [isClosing ? "topic_closed" : "no_new_value"] } };
  if (isClosing) return say(scene, "natural_reaction", script.welcome);
  if (script.liking.test(text)) return say(scene, "natural_reaction", script.noted);
  if (script.help.test(text)) return say(scene, "direct_question", script.about);
  if (script.greeting.test(text)) return say(scene, "directly_addressed", script.hello, "happy");
  return say(scene, "directly_addressed", script.unscripted, "shy");
}
