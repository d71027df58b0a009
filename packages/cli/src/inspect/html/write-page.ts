import { mkdir, open, stat, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { OWNER_ONLY } from "../../../../core/src/internal.js";
import { UsageError } from "../../command.js";
import { whyFileFailed } from "../file-error.js";
import type { About } from "../trace.js";
import { MAX_PAGE_BYTES, type PageData } from "./page-data.js";
import { PAGE_START, renderPage } from "./render-page.js";

/** It replaces only an earlier page, so that a slip such as `--html *.jsonl` loses no trace. */
export async function writePage(
  about: About,
  { elements }: PageData,
  file: string,
  cwd: string,
): Promise<void> {
  const path = resolve(cwd, file);
  if (!elements) {
    throw new UsageError(
      `Cannot write ${file}: the page would be over ${MAX_PAGE_BYTES / 1e6} MB, which is too much for a ` +
        `browser. Keep fewer calls with --session ID. To find the session, use --search TEXT.`,
    );
  }
  const html = renderPage(about, elements);
  try {
    if (await holdsSomethingElse(path)) {
      throw new Error("it exists, and is not a page that inspect wrote. Give --html another file.");
    }
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, html, { mode: OWNER_ONLY });
  } catch (error) {
    throw new UsageError(`Cannot write ${file}: ${whyFileFailed(error)}`);
  }
}

async function holdsSomethingElse(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) return false;
  const handle = await open(path);
  try {
    const { buffer, bytesRead } = await handle.read({ length: PAGE_START.length });
    return !PAGE_START.startsWith(buffer.toString("utf8", 0, bytesRead));
  } finally {
    await handle.close();
  }
}
