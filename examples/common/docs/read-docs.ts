import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, join, posix } from "node:path";
import { decodeText } from "../decode-text.js";

export interface Doc {
  /** Relative to the folder, with forward slashes. */
  readonly file: string;
  readonly text: string;
}

export interface Docs {
  readonly docs: Doc[];
  /** Why each file that is not among them could not be read. */
  readonly skipped: string[];
}

const MARKDOWN = /\.(md|mdx|markdown)$/i;
const NOT_DOCS = /^(\.|node_modules$)/;

/** Reads the Markdown files in a folder and below it, or one such file. */
export async function readDocs(root: string): Promise<Docs> {
  const docs: Doc[] = [];
  const skipped: string[] = [];
  const seen = new Set<string>();

  async function visit(path: string, file: string): Promise<void> {
    // Links may lead to the same place twice, or round in a circle.
    const real = await realpath(path);
    if (seen.has(real)) return;
    seen.add(real);

    if ((await stat(real)).isDirectory()) {
      for (const name of (await readdir(real)).sort().filter((name) => !NOT_DOCS.test(name))) {
        const inner = posix.join(file, name);
        await visit(join(path, name), inner).catch((error: Error) => {
          skipped.push(`${inner}: ${error.message}`);
        });
      }
    } else if (MARKDOWN.test(path)) {
      const text = decodeText(await readFile(real)).replace(/\r\n?/g, "\n");
      if (text.trim()) docs.push({ file: file || basename(path), text });
    }
  }

  await visit(root, "").catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === "ENOENT" ? "there is no such folder." : cause.message;
    throw new Error(`Cannot read docs from ${root}: ${reason}`, { cause });
  });
  if (docs.length === 0) {
    const reason = `Found no Markdown text in ${root}. Give a folder of .md, .mdx or .markdown files.`;
    throw new Error([reason, ...skipped].join("\n"));
  }
  return { docs, skipped };
}
