import * as z from "zod";

export interface ResourceFile {
  /** Where it goes in the resource's folder, with forward slashes. */
  readonly path: string;
  readonly url: string;
  readonly sha256: string;
  /** In bytes. */
  readonly size: number;
  readonly executable?: boolean;
}

/**
 * Something large that an engine needs: a model, a voice, a program. Archives are not unpacked, so list each file.
 */
export interface Resource {
  readonly id: string;
  readonly description: string;
  /** Any change to the files needs a new one. */
  readonly version: string;
  readonly files: readonly ResourceFile[];
}

/** Names that begin with a dot are ours. */
const name = z
  .string()
  .regex(/^\w[\w.+-]{0,63}$/, "must be letters, digits, . + _ or -, and start with no mark");
export const innerPath = z
  .string()
  .regex(
    /^[^./\\:][^/\\:]*(\/[^./\\:][^/\\:]*)*$/,
    "must be a relative path whose parts do not begin with a dot",
  );

const distinct = (names: readonly string[]) =>
  new Set(names.map((each) => each.toLowerCase())).size === names.length;

const fileSchema = z.strictObject({
  path: innerPath,
  url: z.url({ protocol: /^https?$/ }),
  sha256: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[\da-f]{64}$/, "must be 64 hexadecimal digits"),
  size: z.int().min(0),
  executable: z.boolean().optional(),
});

export const catalogueSchema = z
  .array(
    z.strictObject({
      id: name,
      description: z.string(),
      version: name,
      files: z
        .array(fileSchema)
        .min(1)
        .refine((files) => distinct(files.map(({ path }) => path)), "repeats a path"),
    }),
  )
  .refine((resources) => distinct(resources.map(({ id }) => id)), "repeats an id");
