import { GreenroomError } from "../base/errors.ts";

/** Refuses a vector that cannot be compared with the others of an index, whose length is `dimensions`. */
export function checkVector(vector: Float32Array, dimensions = vector.length): void {
  if (vector.length !== dimensions) {
    throw new GreenroomError("invalid_input", {
      message: `A vector has ${vector.length} dimensions, but the others in its index have ${dimensions}.`,
      hint: "Use one embedder for an index. To change it, drop the index and fill it again.",
    });
  }
  if (!dimensions || !Number.isFinite(dot(vector, vector))) {
    throw new GreenroomError("invalid_input", {
      message: "A vector is empty, or holds NaN or Infinity.",
      hint: "Check what the embedder returned.",
    });
  }
}

export function dot(a: Float32Array, b: Float32Array): number {
  // Two sums, so that one addition need not wait for the last.
  let even = 0;
  let odd = 0;
  let at = a.length - 1;
  for (; at > 0; at -= 2) {
    even += (a[at] as number) * (b[at] as number);
    odd += (a[at - 1] as number) * (b[at - 1] as number);
  }
  return even + odd + (at === 0 ? (a[0] as number) * (b[0] as number) : 0);
}

/** What scales `vector` to length 1. A zero vector stays zero, and so is similar to nothing. */
export const unitScale = (vector: Float32Array): number => 1 / (Math.sqrt(dot(vector, vector)) || Infinity);
