import { describeValue } from "../text/describe-value.js";
import { nearest } from "../text/nearest.js";
import {
  accessOf,
  allPositions,
  type Family,
  openPositions,
  PROTECTION_RULES,
} from "./positions.js";

export interface PositionProblem {
  /** What is wrong and how to repair it, to follow the class's name. */
  readonly reason: string;
  /** The legal position that was probably meant. */
  readonly suggestion?: string;
}

/** Why `value` cannot be declared for `family`, or `undefined` if it can. */
export function judgePosition(family: Family, value: unknown): PositionProblem | undefined {
  const access = accessOf(family, value);
  if (value === null || access === "open") return undefined;

  const choices = openPositions(family).map((position) => `"${position}"`);
  const repair = `Use ${choices.join(", ")}, or null to stay silent for ${family} models.`;
  if (value === undefined) {
    return { reason: `has no ${family} position: { chat, desk } needs both keys. ${repair}` };
  }
  const declares = `declares ${family}: ${describeValue(value)}`;
  if (access) return { reason: `${declares}, but ${PROTECTION_RULES[access]}. ${repair}` };

  const other = family === "chat" ? "desk" : "chat";
  const kind = accessOf(other, value) ? `a ${other} position` : `not a ${family} position`;
  const suggestion = suggestPosition(family, value);
  const hint = suggestion ? ` Did you mean "${suggestion}"?` : "";
  return { reason: `${declares}, which is ${kind}.${hint} ${repair}`, suggestion };
}

/** Compares with closed positions too, so that a misspelt closed one suggests no open lookalike. */
function suggestPosition(family: Family, value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  const match = nearest(value, allPositions(family));
  return accessOf(family, match) === "open" ? match : undefined;
}
