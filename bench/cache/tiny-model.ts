const WIDTH = 32;
const ALIGNMENT = 32;
const FLOAT_BYTES = 4;

/** Where a GGUF file's header has its number of tensors. */
const TENSOR_COUNT_OFFSET = 8;

/** The server allows no more than the model declares. */
export const CONTEXT_TOKENS = 65_536;

const SIZES = {
  context_length: CONTEXT_TOKENS,
  block_count: 1,
  embedding_length: WIDTH,
  feed_forward_length: WIDTH,
  "attention.head_count": 1,
  "attention.head_count_kv": 1,
};

const MATRICES = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"];

type Tensor = readonly [name: string, shape: readonly number[]];

/**
 * A one-layer Qwen2 model whose weights are all zero, as a GGUF file. Its replies mean nothing, but
 * a server tokenizes, evaluates and caches its prompts as for any other model.
 *
 * @param vocabulary llama.cpp's test file for Qwen2, which is a header with no tensors
 */
export function tinyModel(vocabulary: Buffer): Buffer {
  const header = Buffer.from(vocabulary);
  for (const [key, size] of Object.entries(SIZES)) {
    header.writeUInt32LE(size, valueOffset(header, `qwen2.${key}`));
  }
  // An array's value is the type of its items, and then their number.
  const tokens = header.readUInt32LE(valueOffset(header, "tokenizer.ggml.tokens") + 4);
  const tensors: Tensor[] = [
    ["token_embd.weight", [WIDTH, tokens]],
    ["output_norm.weight", [WIDTH]],
    ...["attn_norm", "ffn_norm"].map((name): Tensor => [`blk.0.${name}.weight`, [WIDTH]]),
    ...["attn_q", "attn_k", "attn_v"].map((name): Tensor => [`blk.0.${name}.bias`, [WIDTH]]),
    ...MATRICES.map((name): Tensor => [`blk.0.${name}.weight`, [WIDTH, WIDTH]]),
  ];
  header.writeUInt32LE(tensors.length, TENSOR_COUNT_OFFSET);

  const FLOAT_TYPE = 0;
  let dataBytes = 0;
  const descriptions = tensors.flatMap(([name, shape]) => {
    const offset = dataBytes;
    dataBytes += shape.reduce((bytes, side) => bytes * side, FLOAT_BYTES);
    return [
      string(name),
      uint(4, shape.length),
      ...shape.map((side) => uint(8, side)),
      uint(4, FLOAT_TYPE),
      uint(8, offset),
    ];
  });
  const start = Buffer.concat([header, ...descriptions]);
  // Giving a greater length fills the rest with zeros.
  return Buffer.concat([start], Math.ceil(start.length / ALIGNMENT) * ALIGNMENT + dataBytes);
}

/** A key is followed by its value's type, in four bytes, and then by the value. */
function valueOffset(header: Buffer, key: string): number {
  const encoded = string(key);
  const at = header.indexOf(encoded);
  if (at < 0) throw new Error(`The vocabulary file has no ${key}, so it is not Qwen2's.`);
  return at + encoded.length + 4;
}

function string(text: string): Buffer {
  return Buffer.concat([uint(8, text.length), Buffer.from(text)]);
}

function uint(bytes: 4 | 8, value: number): Buffer {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUInt32LE(value);
  return buffer;
}
