import { type FileStore, readAll } from "@greenroom/core";
import { type Cases, ODD_IDS, register, rejects, type SuiteOptions, same, upTo } from "./suite.ts";

export async function contentOf(files: FileStore, id: string): Promise<Uint8Array | undefined> {
  const chunks = await files.read(id);
  return chunks && readAll(chunks);
}

async function holds(files: FileStore, id: string, expected: ArrayLike<number> | undefined): Promise<void> {
  const content = await contentOf(files, id);
  same(content?.length, expected?.length);
  if (content)
    same(
      content.findIndex((byte, at) => byte !== expected?.[at]),
      -1,
    );
}

async function* stream(...parts: (Uint8Array | (() => Promise<void>))[]): AsyncIterable<Uint8Array> {
  for (const part of parts) {
    if (part instanceof Uint8Array) yield part;
    else await part();
  }
}

const pattern = (size: number) => new Uint8Array(size).map((_, at) => (at * 31) % 257);

const fileCases: Cases<FileStore> = {
  async "a file comes back byte for byte, and write gives its size"(files) {
    for (const size of [0, 1, 65_536, 1_000_003]) {
      same(await files.write(`${size}`, pattern(size)), size);
      await holds(files, `${size}`, pattern(size));
    }
  },
  async "a stream may come in parts of any size"(files) {
    const whole = pattern(300_000);
    const parts = [
      whole.subarray(0, 1),
      whole.subarray(1, 1),
      whole.subarray(1, 99_999),
      whole.subarray(99_999),
    ];
    same(await files.write("a", stream(...parts)), whole.length);
    await holds(files, "a", whole);
  },
  async "a file is replaced and removed whole"(files) {
    await files.write("a", pattern(200_000));
    await files.write("a", Uint8Array.of(7));
    await holds(files, "a", [7]);
    await files.remove("a");
    await files.remove("a");
    await holds(files, "a", undefined);
  },
  async "an unfinished or failed write leaves what was there"(files) {
    await files.write("old", Uint8Array.of(1));
    const fail = () => Promise.reject(new Error("The upload broke off."));
    for (const [id, before] of [
      ["old", [1]],
      ["new", undefined],
    ] as const) {
      await rejects(files.write(id, stream(pattern(200_000), fail)));
      await holds(files, id, before);
      await files.write(
        id,
        stream(pattern(200_000), () => holds(files, id, before)),
      );
    }
  },
  async "of racing writes, one wins whole"(files) {
    const part = (byte: number) => new Uint8Array(100_000).fill(byte);
    await Promise.all(upTo(4).map((byte) => files.write("a", stream(part(byte), part(byte)))));
    const content = await contentOf(files, "a");
    same([content?.length, new Set(content).size], [200_000, 1]);
  },
  async "changing the caller's buffers changes no file"(files) {
    const bytes = Uint8Array.of(1, 2);
    await files.write("a", bytes);
    bytes.fill(0);
    for await (const chunk of (await files.read("a")) ?? []) chunk.fill(0);
    await holds(files, "a", [1, 2]);
  },
  async "odd ids stay distinct"(files) {
    for (const [at, id] of ODD_IDS.entries()) await files.write(id, Uint8Array.of(at));
    for (const [at, id] of ODD_IDS.entries()) await holds(files, id, [at]);
  },
};

/** Registers the tests that a file store must pass. */
export const testFileStore = (options: SuiteOptions<FileStore>): void =>
  register("files", fileCases, options);
