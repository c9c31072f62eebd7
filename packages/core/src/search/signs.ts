/** One bit for each dimension of each vector: whether it lies above the index's mean direction there. */
export interface Signs {
  /** `scale` brings the vector to length 1. */
  set(slot: number, vector: Float32Array, scale: number): void;
  /** `slots`, those whose bits suggest that they are nearest to the vector first. */
  rank(slots: Int32Array, vector: Float32Array, scale: number): Int32Array;
}

/** Distances are whole numbers up to this. */
const STEPS = 8_192;

function encode(into: Int32Array, vector: Float32Array, scale: number, centre: Float32Array): void {
  into.fill(0);
  for (let at = 0; at < centre.length; at++) {
    (into[at >>> 5] as number) |= Number((vector[at] as number) * scale > (centre[at] as number)) << at;
  }
}

/**
 * For each byte of a code and each value it can have, how far that is from the query. A differing bit costs
 * as much as the query is far from the centre in that dimension.
 */
function costsOfBytes(vector: Float32Array, scale: number, centre: Float32Array, bytes: number): Uint16Array {
  const offsets = centre.map((middle, at) => (vector[at] as number) * scale - middle);
  const perUnit = STEPS / (offsets.reduce((sum, offset) => sum + Math.abs(offset), 0) || 1);
  const costs = new Uint16Array(bytes * 256);
  for (let at = 0; at < offsets.length; at++) {
    const offset = offsets[at] as number;
    const cost = Math.floor(Math.abs(offset) * perUnit);
    const start = (at >>> 3) * 256;
    const bit = 1 << (at & 7);
    // Doubles the values that are filled in: those with this bit clear, and those with it set.
    for (let value = start; value < start + bit; value++) {
      costs[value + bit] = (costs[value] as number) + (offset > 0 ? 0 : cost);
      (costs[value] as number) += offset > 0 ? cost : 0;
    }
  }
  return costs;
}

function measure(codes: Int32Array, words: number, slots: Int32Array, costs: Uint16Array): Int32Array {
  const distances = new Int32Array(slots.length);
  for (let at = 0; at < slots.length; at++) {
    const start = (slots[at] as number) * words;
    let distance = 0;
    for (let word = 0; word < words; word++) {
      const bits = codes[start + word] as number;
      const table = word << 10;
      distance +=
        (costs[table | (bits & 255)] as number) +
        (costs[table | 256 | ((bits >>> 8) & 255)] as number) +
        (costs[table | 512 | ((bits >>> 16) & 255)] as number) +
        (costs[table | 768 | (bits >>> 24)] as number);
    }
    distances[at] = distance;
  }
  return distances;
}

/** A counting sort, since distances are small whole numbers. */
function sortBy(slots: Int32Array, distances: Int32Array): Int32Array {
  const starts = new Int32Array(STEPS + 2);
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
      return sortBy(slots, measure(codes, words, slots, costsOfBytes(vector, scale, centre, 4 * words)));
    },
  };
}
