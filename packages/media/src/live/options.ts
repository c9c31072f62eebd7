import { having } from "@greenroom/core";
import * as z from "zod";

export const rateSchema = z.int().min(8_000).max(192_000).optional();

export const outputShape = {
  voice: having("speak", "a voice, such as flite() or openaiSpeech({ … })"),
  onEvent: z.custom((value) => typeof value === "function", "expected a function that plays the audio"),
  avatar: having("show", "an avatar, such as vtubeStudio({ … })").optional(),
  outputRate: rateSchema,
  clock: having("after", "a clock").optional(),
};
