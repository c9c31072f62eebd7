import type { Decision } from "../actions/decision.ts";
import type { WrittenTag } from "../ports/feature.ts";
import type { Cue } from "../text/cues.ts";

/** Something that a {@link TagParser} found in a model's response, such as the decision or a piece of speech. */
export type ParserEvent =
  /** An ending comes first, and once. Calls may follow it or stand in its place, and there may be several. */
  | { readonly type: "decision"; readonly decision: Decision }
  /** The face and gesture for the text that follows. It comes from `<say emotion="…" gesture="…">`. */
  | ({ readonly type: "cue" } & Cue)
  /** These add up to the reply. */
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "sticker"; readonly sticker: string }
  /** One of the reply tags that the parser was given. */
  | ({ readonly type: "tag" } & WrittenTag)
  /** Markup that was left out. `what` is its name, never its content. */
  | { readonly type: "discarded"; readonly what: string }
  /** The speech reached the size limit, and the rest is left out. Always the last event. */
  | { readonly type: "truncated" }
  /** Always the last event. `problem` is written for the model. With `call`, it is a call that cannot be run. */
  | {
      readonly type: "error";
      readonly status: "parse_error" | "illegal_action";
      readonly problem: string;
      readonly call?: true;
    };

export type Emit = (event: ParserEvent) => void;

export const parseError = (problem: string): ParserEvent => ({
  type: "error",
  status: "parse_error",
  problem,
});
