const words = (count: number, stems: string[]) =>
  Array.from({ length: count }, (_, at) => `${stems[at % stems.length]}${at} `);

/** How a reply arrives, and how many are asked for. */
export interface Shape {
  readonly title: string;
  readonly deltas: readonly string[];
  /** The service waits for `ms` after every so many deltas. */
  readonly pause?: { readonly every: number; readonly ms: number };
  /** Replies that go before the measured ones. */
  readonly warmUp: number;
  readonly replies: number;
  readonly atOnce: number;
}

export const SHAPES: Record<string, Shape> = {
  burst: {
    title: "a reply of 200 deltas that arrive together",
    deltas: words(200, ["word"]),
    warmUp: 300,
    replies: 300,
    atOnce: 1,
  },
  steady: {
    title: "the same, once V8 has compiled all of it, as in a server that has been up for a while",
    deltas: words(200, ["word"]),
    warmUp: 1_500,
    replies: 500,
    atOnce: 1,
  },
  drip: {
    title: "a reply of 100 deltas, one for each network read",
    deltas: words(100, ["word"]),
    pause: { every: 1, ms: 5 },
    warmUp: 60,
    replies: 60,
    atOnce: 20,
  },
  long: {
    title: "a reply of 4,000 deltas in several scripts, 100 at a time",
    deltas: words(4_000, ["word", "naïve", "灯塔", "маяк", "word", "🌊"]),
    pause: { every: 100, ms: 1 },
    warmUp: 15,
    replies: 15,
    atOnce: 1,
  },
  crowd: {
    title: "1,000 chats at once in a new process, each 50 deltas, 20 ms apart",
    deltas: words(50, ["word"]),
    pause: { every: 1, ms: 20 },
    // Greenroom holds a model's very first reply until it ends, in case it turns out to be reasoning.
    warmUp: 1,
    replies: 1_000,
    atOnce: 1_000,
  },
};
