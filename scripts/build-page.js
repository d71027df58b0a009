import { rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/**
 * Bundles the inspector's page. The module that calls the bundler is replaced by its result, and
 * the page's own modules are removed.
 *
 * @param {string} esm the folder of the compiled ES modules
 */
export async function buildPage(esm) {
  const inspector = resolve(esm, "packages/cli/src/inspect");
  const file = resolve(inspector, "html/page-script.js");
  const { PAGE_SCRIPT } = await import(pathToFileURL(file).href);
  writeFileSync(file, `export const PAGE_SCRIPT = ${JSON.stringify(PAGE_SCRIPT)};\n`);
  rmSync(resolve(inspector, "page"), { recursive: true });
}
