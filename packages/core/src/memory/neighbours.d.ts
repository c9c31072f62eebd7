import type { Line } from "../conversation/line.ts";
import type { Corpus } from "./ranking.ts";
/** The `load` of a corpus of lines, indexed by their numbers. `read` gives those that exist and may be shown. */
export declare const loadLines: (read: (seqs: number[]) => Promise<Line[]>) => Corpus<Line>["load"];
