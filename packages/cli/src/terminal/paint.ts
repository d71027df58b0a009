import { styleText } from "node:util";
import type { Host } from "../command.js";

export type Style = "bold" | "dim" | "red" | "yellow" | "cyan";
export type Paint = (style: Style, text: string) => string;

/** Colours text for stdout if that is a terminal. `FORCE_COLOR` and `NO_COLOR` overrule it. */
export function painterFor(host: Host): Paint {
  if (!wantsColour(host)) return (_style, text) => text;
  return (style, text) => styleText(style, text, { validateStream: false });
}

function wantsColour({ env, stdout }: Host): boolean {
  if (env.FORCE_COLOR) return !["0", "false"].includes(env.FORCE_COLOR);
  return stdout.isTTY === true && !env.NO_COLOR && env.TERM !== "dumb";
}
