/** One bit for each dimension of each vector: whether it lies above the index's mean direction there. */
export interface Signs {
  /** `scale` brings the vector to length 1. */
  set(slot: number, vector: Float32Array, scale: number): void;
  /** `slots`, those that differ from the vector in the fewest bits first. */
  rank(slots: Int32Array, vector: Float32Array, scale: number): Int32Array;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function encode(into: Int32Array, vector: Float32Array, scale: number, centre: Float32Array): Int32Array {
  into.fill(0);
  for (let at = 0; at < centre.length; at++) {
    (into[at >>> 5] as number) |= Number((vector[at] as number) * scale > (centre[at] as number)) << at;
  }
  return into;
}

function measure(codes: Int32Array, slots: Int32Array, code: Int32Array): Int32Array {
  const words = code.length;
  const distances = new Int32Array(slots.length);
  for (let at = 0; at < slots.length; at++) {
    const start = (slots[at] as number) * words;
    let distance = 0;
    for (let word = 0; word < words; word++) {
      distance += countBits((codes[start + word] as number) ^ (code[word] as number));
    }
    distances[at] = distance;
  }
  return distances;
}

/** A counting sort, since distances are small whole numbers. */
function sortBy(slots: Int32Array, distances: Int32Array, farthest: number): Int32Array {
  const starts = new Int32Array(farthest + 2);
  for (let at = 0; at < slots.length; at++) (starts[(distances[at] as number) + 1] as number)++;
  for (let at = 1; at < starts.length; at++) (starts[at] as number) += starts[at - 1] as number;
  const sorted = new Int32Array(slots.length);
  for (let at = 0; at < slots.length; at++) {
    sorted[(starts[distances[at] as number] as number)++] = slots[at] as number;
  }
  return sorted;
}

/** Embeddings crowd to one side of the origin, so bits taken about `centre` tell more than plain signs. */
export function createSigns(centre: Float32Array, capacity: number): Signs {
  const words = Math.ceil(centre.length / 32);
  const codes = new Int32Array(capacity * words);
  return {
    set(slot, vector, scale) {
      encode(codes.subarray(slot * words, (slot + 1) * words), vector, scale, centre);
    },
    rank(slots, vector, scale) {
      const code = encode(new Int32Array(words), vector, scale, centre);
      return sortBy(slots, measure(codes, slots, code), centre.length);
    },
  };
}
