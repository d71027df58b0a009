import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { checkerFolder } from "./compiler.cjs";

/** The `file:` URL of a page that ships in this package, given its path from the package's root. */
export function docsUrl(page: string): string | undefined {
  // The source and its two builds lie at different depths.
  for (let folder = checkerFolder; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, page))) return pathToFileURL(join(folder, page)).href;
  }
  return undefined;
}
