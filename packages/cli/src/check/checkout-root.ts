import { resolve } from "node:path";
import type { Host } from "../command.js";

/** GitHub places findings by their path in the checkout, whichever folder a step runs in. */
export function checkoutRoot({ cwd, env }: Host): string {
  return resolve(cwd, env.GITHUB_WORKSPACE ?? "");
}
