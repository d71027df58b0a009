import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { CHECKOUT } from "../support/scratch.js";

export const manifest = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));

/** Every name that a user can import. */
export const ENTRIES = Object.keys(manifest.exports)
  .filter((path) => path !== "./package.json")
  .map((path) => posix.join("inject-prompt", path));
