import { cpSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, linkFromCheckout, scratchFolder, writeFiles } from "./scratch.js";

/**
 * An ES module project outside the checkout, which has the built package installed and finds
 * every other package in the checkout.
 */
export function projectWithBuiltPackage(): string {
  const scratch = scratchFolder();
  const project = join(scratch, "project");
  linkFromCheckout("node_modules", join(scratch, "node_modules"));
  writeFiles(project, { "package.json": { type: "module" } });
  for (const name of ["package.json", "dist"]) {
    const installed = join(project, "node_modules/inject-prompt", name);
    cpSync(join(CHECKOUT, name), installed, { recursive: true });
  }
  return project;
}
