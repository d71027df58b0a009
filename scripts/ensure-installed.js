// Lets `npm start` and `npm test` work alone in a fresh clone.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// npm writes this file last, so an interrupted install is done again.
if (!existsSync("node_modules/.package-lock.json")) {
  console.error("Installing dependencies with npm ci. This happens once.");
  execSync("npm ci --include=dev --no-audit --no-fund", { stdio: ["ignore", 2, 2] });
}
