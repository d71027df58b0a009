import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";

/** Windows PowerShell saves redirected output as UTF-16, and says so in the first two bytes. */
const UTF_16_MARKS: Readonly<Record<string, string>> = { fffe: "utf-16le", feff: "utf-16be" };

/** A file's lines, whatever ends them, as bytes: only the caller can tell a cut from bad UTF-8. */
export async function* readLines(path: string): AsyncGenerator<Buffer> {
  const input = Readable.from(readBytes(path));
  try {
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      yield Buffer.from(line, "latin1");
    }
  } finally {
    input.destroy();
  }
}

/** One character for each byte, so that `readline` neither decodes nor splits at U+2028. */
async function* readBytes(path: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | null | undefined;
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    if (decoder === undefined) {
      const encoding = UTF_16_MARKS[chunk.toString("hex", 0, 2)];
      decoder = encoding ? new TextDecoder(encoding) : null;
    }
    const bytes = decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
    yield bytes.toString("latin1");
  }
}
