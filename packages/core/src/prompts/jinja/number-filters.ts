import type { Builtins } from "./builtin.js";
import { toFixed } from "./format.js";
import { operate } from "./operators.js";
import { float, isFloat, isNumber, isTrue, toNumber, toText, wrongType } from "./values.js";

export const NUMBER_FILTERS: Builtins = {
  abs: ["", (value) => (toNumber(value) < 0 ? operate("-", 0, value) : value)],
  bool: ["", isTrue],
  filesizeformat: ["binary", fileSize],
  float: ["default", toFloat],
  int: ["default base", toInteger],
  round: ["precision method", round],
};

function toFloat(value: unknown, fallback: unknown = float(0)): unknown {
  const number = isNumber(value) ? toNumber(value) : parseFloat(toText(value));
  return Number.isNaN(number) ? fallback : float(number);
}

function toInteger(value: unknown, fallback: unknown = 0, base: unknown = 10): unknown {
  if (typeof value === "bigint") return value;
  if (base === 10 && typeof value === "string" && /^-?\d{16,}$/.test(value)) return BigInt(value);
  const number = isNumber(value) ? toNumber(value) : parseInt(toText(value), toNumber(base));
  return Number.isNaN(number) ? fallback : Math.trunc(number);
}

function round(value: unknown, precision: unknown = 0, method: unknown = "common"): unknown {
  const [number, places] = [toNumber(value), toNumber(precision)];
  if (method === "ceil" || method === "floor") {
    return float(Math[method](number * 10 ** places) / 10 ** places);
  }
  if (method !== "common") throw wrongType(method, 'the method "common", "ceil" or "floor"');
  if (places >= 0) return isFloat(value) ? float(Number(toFixed(number, places))) : value;
  const rounded = Number(toFixed(number / 10 ** -places, 0)) * 10 ** -places;
  return isFloat(value) ? float(rounded) : rounded;
}

function fileSize(value: unknown, binary: unknown): string {
  const bytes = toNumber(typeof value === "string" ? Number(value) : value);
  const base = isTrue(binary) ? 1024 : 1000;
  if (bytes < base) return bytes === 1 ? "1 Byte" : `${Math.trunc(bytes)} Bytes`;
  let power = 1;
  while (power < 8 && bytes >= base ** (power + 1)) power++;
  const unit = isTrue(binary) ? `${"KMGTPEZY"[power - 1]}iB` : `${"kMGTPEZY"[power - 1]}B`;
  return `${toFixed(bytes / base ** power, 1)} ${unit}`;
}
