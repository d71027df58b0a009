import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import { describeError } from "../text/describe-error.js";
import { looksLikeTrace } from "./trace-line.js";

/** The mode of a new file that holds prompt text. */
export const OWNER_ONLY = 0o600;

const HEAD_BYTES = 4096;

/**
 * A file that gains whole lines. It is opened for each line and written at once, so there is
 * nothing to flush or close, and it may be rotated, or shared with other processes.
 */
export class TraceFile {
  readonly #path: string;
  #seen = { ino: -1, size: 0 };

  /** Creates the file, so that a bad path fails now and not at the first model call. */
  constructor(path: string) {
    this.#path = path;
    this.#whileOpen((fd) => {
      if (looksLikeTrace(read(fd, 0, Math.min(fstatSync(fd).size, HEAD_BYTES)))) return;
      throw new Error("it exists, and is not a trace. Choose another file.");
    });
  }

  /** @param makeLine is told whether the lines appended earlier are still in the file */
  append(makeLine: (isIntact: boolean) => string): void {
    this.#whileOpen((fd) => {
      const { ino, size } = fstatSync(fd);
      const line = makeLine(ino === this.#seen.ino && size >= this.#seen.size);
      const endsMidLine = size > 0 && read(fd, size - 1, 1) !== "\n";
      const bytes = Buffer.from(`${endsMidLine ? "\n" : ""}${line}\n`);
      appendFileSync(fd, bytes);
      this.#seen = { ino, size: size + bytes.length };
    });
  }

  #whileOpen(use: (fd: number) => void): void {
    let fd: number | undefined;
    try {
      mkdirSync(dirname(this.#path), { recursive: true });
      fd = openSync(this.#path, "a+", OWNER_ONLY);
      use(fd);
    } catch (cause) {
      const { message } = describeError(cause);
      throw new Error(`Cannot record a trace in ${this.#path}: ${message}`, { cause });
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  }
}

function read(fd: number, position: number, length: number): string {
  const bytes = Buffer.alloc(length);
  return bytes.toString("utf8", 0, readSync(fd, bytes, 0, length, position));
}
