import { escapeText, type ModelImage, type RoomFiles } from "@greenroom/core";
import { newestImages, readImages, recentImages } from "../prompt/images.ts";
import type { TurnInput } from "./turn-state.ts";

/** The pictures of one request. */
export interface ChosenImages {
  /** Oldest first. */
  readonly sent: readonly ModelImage[];
  /** How many of the turn's are not among them. */
  readonly dropped: number;
  /** Names those that the model cannot see, if there are any. */
  readonly unseen?: string;
}

const NONE: ChosenImages = { sent: [], dropped: 0 };

/** Whether there can be any pictures before the turn's first round. */
export const mayHaveImages = ({ history, recovered }: TurnInput): boolean =>
  recovered.length > 0 || history.some((line) => line.attachments || line.images);

/** The pictures that a turn has to show, and which of them go with a request. */
export class TurnImages {
  /** Those of recent lines, and of work that was recovered. */
  opening: readonly ModelImage[] = [];
  /** The same, and then those that this turn's tools showed. */
  readonly #all: ModelImage[] = [];
  #leftOut: readonly string[] = [];

  async readOpening({ history, batch, recovered }: TurnInput, files: () => RoomFiles): Promise<void> {
    const { images, leftOut } = await recentImages(history, batch.length, files);
    const shown = recovered.flatMap((report) => report.images ?? []);
    this.opening = [...images, ...(await readImages(shown, files))];
    this.#leftOut = leftOut;
    this.add(this.opening);
  }

  add(images: readonly ModelImage[] = []): void {
    this.#all.push(...images);
  }

  /** The newest that one request can hold, and no more than `most`. */
  choose(most = Number.POSITIVE_INFINITY): ChosenImages {
    if (this.#all.length + this.#leftOut.length === 0) return NONE;
    const sent = newestImages(this.#all).filter((_, at, { length }) => length - at <= most);
    const dropped = this.#all.length - sent.length;
    const unseen = [
      ...this.#leftOut.map(escapeText),
      ...(dropped ? [`all but the last ${sent.length}`] : []),
    ];
    return { sent, dropped, unseen: unseen.join(", ") };
  }
}
