import { statSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { OWNER_ONLY } from "../../../../core/src/trace/trace-file.js";
import { UsageError } from "../../command.js";
import { whyFileFailed } from "../file-error.js";
import type { Trace } from "../trace.js";
import { renderPage } from "./render-page.js";

interface Files {
  readonly cwd: string;
  readonly trace: string;
  readonly page: string;
}

export async function writePage(trace: Trace, files: Files): Promise<void> {
  const path = resolve(files.cwd, files.page);
  const html = renderPage(trace);
  try {
    if (isSameFile(path, resolve(files.cwd, files.trace))) {
      throw new Error("it is the trace itself. Give --html another file.");
    }
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, html, { mode: OWNER_ONLY });
  } catch (error) {
    throw new UsageError(`Cannot write ${files.page}: ${whyFileFailed(error)}`);
  }
}

function isSameFile(...paths: [string, string]): boolean {
  const [a, b] = paths.map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return a !== undefined && a.dev === b?.dev && a.ino === b.ino;
}
