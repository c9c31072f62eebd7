// A one-block Llama with random weights, in GGUF version 3. It writes gibberish, and llama.cpp serves it
// like any other model. The layout is described in docs/gguf.md of the ggml project.

const WIDTH = 64;
const ALIGNMENT = 32;

const ValueType = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 } as const;
const TokenType = { normal: 1, unknown: 2, control: 3, byte: 6 } as const;
const FLOAT32_TENSOR = 0;

const uint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const float32 = (value: number) => Buffer.from(Float32Array.of(value).buffer);
const string = (value: string) => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);

/** Metadata values, each led by its type. */
const value = {
  count: (count: number) => [uint32(ValueType.uint32), uint32(count)],
  real: (real: number) => [uint32(ValueType.float32), float32(real)],
  text: (text: string) => [uint32(ValueType.string), string(text)],
  list: (type: number, items: Buffer[]) => [
    uint32(ValueType.array),
    uint32(type),
    uint64(items.length),
    ...items,
  ],
};

const hex = (byte: number) => byte.toString(16).padStart(2, "0").toUpperCase();

/** Byte tokens let the model read any text. It writes with the normal ones: a space, letters and markup. */
const VOCABULARY = [
  { text: "<unk>", type: TokenType.unknown },
  { text: "<s>", type: TokenType.control },
  { text: "</s>", type: TokenType.control },
  ...Array.from({ length: 256 }, (_, byte) => ({ text: `<0x${hex(byte)}>`, type: TokenType.byte })),
  ...Array.from('▁abcdefghijklmnopqrstuvwxyz.,<>/="{}', (text) => ({ text, type: TokenType.normal })),
];

const METADATA = {
  "general.architecture": value.text("llama"),
  "llama.block_count": value.count(1),
  "llama.context_length": value.count(32_768),
  "llama.embedding_length": value.count(WIDTH),
  "llama.feed_forward_length": value.count(WIDTH),
  "llama.attention.head_count": value.count(1),
  "llama.attention.layer_norm_rms_epsilon": value.real(1e-5),
  "tokenizer.ggml.model": value.text("llama"),
  "tokenizer.ggml.tokens": value.list(
    ValueType.string,
    VOCABULARY.map(({ text }) => string(text)),
  ),
  "tokenizer.ggml.token_type": value.list(
    ValueType.int32,
    VOCABULARY.map(({ type }) => uint32(type)),
  ),
};

interface Tensor {
  readonly name: string;
  readonly shape: readonly number[];
  readonly weights: Float32Array;
}

function createTensors(): Tensor[] {
  let state = 2024;
  const noise = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32 - 0.5;
  };
  const norm = (name: string) => ({ name, shape: [WIDTH], weights: new Float32Array(WIDTH).fill(1) });
  const matrix = (name: string, rows = WIDTH, isLive = (_row: number) => true) => ({
    name,
    shape: [WIDTH, rows],
    weights: Float32Array.from({ length: WIDTH * rows }, (_, at) =>
      isLive(Math.floor(at / WIDTH)) ? noise() : 0,
    ),
  });
  return [
    matrix("token_embd", VOCABULARY.length),
    norm("blk.0.attn_norm"),
    ...["q", "k", "v", "output"].map((part) => matrix(`blk.0.attn_${part}`)),
    norm("blk.0.ffn_norm"),
    ...["gate", "up", "down"].map((part) => matrix(`blk.0.ffn_${part}`)),
    norm("output_norm"),
    // The other tokens score zero, so at temperature 0 the text is valid UTF-8 and never ends by itself.
    matrix("output", VOCABULARY.length, (row) => VOCABULARY[row]?.type === TokenType.normal),
  ];
}

/** The bytes of the model file, the same every time. */
export function randomGguf(): Buffer {
  const tensors = createTensors();
  const metadata = Object.entries(METADATA);
  const header: Buffer[] = [Buffer.from("GGUF"), uint32(3), uint64(tensors.length), uint64(metadata.length)];
  for (const [key, encoded] of metadata) header.push(string(key), ...encoded);

  // Each row is a multiple of the alignment, so only the header needs padding.
  let offset = 0;
  for (const { name, shape, weights } of tensors) {
    header.push(string(`${name}.weight`), uint32(shape.length), ...shape.map(uint64));
    header.push(uint32(FLOAT32_TENSOR), uint64(offset));
    offset += weights.byteLength;
  }
  const headerLength = header.reduce((sum, { length }) => sum + length, 0);
  const padded = Buffer.concat(header, Math.ceil(headerLength / ALIGNMENT) * ALIGNMENT);
  return Buffer.concat([padded, ...tensors.map(({ weights }) => Buffer.from(weights.buffer))]);
}
