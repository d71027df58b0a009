import { printValue } from "../text/print-value.js";
import { copyArguments } from "../tool/copy-arguments.js";

/**
 * A copy of parsed arguments for a host to show and store. Hosts write them as JSON, so arguments
 * that JSON would lose or refuse, such as a `Set` or a bigint, are given in their printed form.
 */
export function shownArguments(args: unknown): unknown {
  const printed = printValue([args]);
  return isJsonOf([args], printed) ? copyArguments(args) : JSON.parse(printed)[0];
}

export function isJsonOf(value: unknown, text: string): boolean {
  try {
    return JSON.stringify(value) === text;
  } catch {
    return false;
  }
}
