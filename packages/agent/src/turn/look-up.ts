import { type Citation, clip, fence, type Lookup, type LookupName, type TurnView } from "@greenroom/core";

export type Lookups = Readonly<Record<LookupName, Lookup>>;

/** Characters for one finding and for the round. A skill's instructions are wanted whole. */
const USUAL_SIZES = {
  /** @limit Characters shown of a feature's lookup result */
  finding: 1_200,
  /** @limit Characters shown of a round's lookup results */
  round: 6_000,
};
const SIZES = new Map([
  ["recall", { finding: 300, round: 3_000 }],
  ["inspect", { finding: 300, round: 3_000 }],
  ["load_skill", { finding: 24_000, round: 24_000 }],
]);

export interface Observation {
  readonly text: string;
  readonly citations: readonly Citation[];
}

const results = (body: string) => `<results>\n${body}\n</results>`;

/** Runs a cognitive action. Finding nothing and failing are both said in words, and neither ends the turn. */
export async function lookUp(
  { features, onError }: { features: { lookups: Lookups }; onError(error: unknown): void },
  action: LookupName,
  query: string,
  view: TurnView,
): Promise<Observation> {
  const { signal } = view;
  try {
    const findings = (await features.lookups[action]?.run(query, view)) ?? [];
    const sizes = SIZES.get(action) ?? USUAL_SIZES;
    const shown: string[] = [];
    const citations: Citation[] = [];
    let room = sizes.round;
    for (const { text, label, citation } of findings) {
      const clipped = clip(text, sizes.finding);
      room -= clipped.length;
      if (room < 0) break;
      shown.push(fence("result", clipped, { source: label, cite_as: citation && `[${citation.id}]` }));
      if (citation) citations.push(citation);
    }
    return { text: results(shown.join("\n") || "Nothing was found."), citations };
  } catch (error) {
    signal.throwIfAborted();
    onError(error);
    return {
      text: results("The search failed, so you do not know what it would have found."),
      citations: [],
    };
  }
}
