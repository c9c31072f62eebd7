import { idSchema } from "@greenroom/core";
import { z } from "zod";

/** Who the character is. Plain data, so that it can be stored, versioned and read from a card. */
export interface Persona {
  readonly name: string;
  /** Other names that it answers to. */
  readonly aliases?: readonly string[];
  readonly description?: string;
  /** How it talks. */
  readonly style?: string;
  /** Moods of speech. One reply in ten takes one of them. */
  readonly tones?: readonly string[];
}

const label = z.string().trim().pipe(idSchema);

export const personaSchema = z.looseObject({
  name: label,
  aliases: z.array(label).optional(),
  description: z.string().optional(),
  style: z.string().optional(),
  tones: z.array(z.string()).optional(),
});
