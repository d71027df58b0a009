import { objectWith } from "../../../../core/src/internal.js";
import { OUTCOMES } from "../outcomes.js";

/** The last millisecond that a `Date` can hold. */
const END_OF_TIME = 8.64e15;

const string = { type: "string" };
const stringOrNull = { type: ["string", "null"] };
const size = { type: "number", minimum: 0 };
const count = { type: "integer", minimum: 0 };

const row = {
  type: "object",
  required: ["tool", "position", "outcome", "chars", "tokens", "ms"],
  properties: {
    tool: string,
    position: stringOrNull,
    outcome: { enum: Object.keys(OUTCOMES) },
    chars: size,
    tokens: size,
    ms: size,
    prepareMs: size,
    error: string,
    warning: string,
    items: { type: "array" },
  },
};

/** A role, a copy or a block: each keyword applies only to values of its own type. */
const piece = {
  type: ["string", "array", "object"],
  items: count,
  minItems: 2,
  maxItems: 2,
  required: ["source", "text"],
  properties: { source: string, text: string, tool: string, position: string },
};

const requiredOfCall = objectWith({
  version: { const: 1 },
  id: string,
  base: stringOrNull,
  sessionId: string,
  call: count,
  time: { ...size, maximum: END_OF_TIME },
  family: { enum: ["chat", "desk"] },
  step: count,
  placement: { type: ["object", "null"] },
  delivery: string,
  recovery: stringOrNull,
  tools: { type: "array", items: row },
  firstDifference: {
    ...objectWith({ message: count, block: count, tool: stringOrNull }),
    type: ["object", "null"],
  },
  request: { type: "array", items: piece },
});

const definitions = {
  type: ["array", "null"],
  items: {
    allOf: [objectWith({ name: string, digest: string }), { properties: { tokens: size } }],
  },
};

/**
 * Unknown fields and names pass, so that a later release can add some within this version. An
 * unknown outcome does not, since the totals would be wrong.
 */
export const CALL_SCHEMA = { allOf: [requiredOfCall, { properties: { definitions } }] };

const tokens = { ...size, type: ["number", "null"] };

export const USAGE_SCHEMA = objectWith({
  version: { const: 2 },
  of: string,
  sessionId: string,
  usage: {
    type: "object",
    properties: {
      inputTokens: tokens,
      outputTokens: tokens,
      cacheReadTokens: tokens,
      cacheWriteTokens: tokens,
    },
  },
});
