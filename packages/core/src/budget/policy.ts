import { describeValue } from "../text/describe-value.js";
import { didYouMean } from "../text/nearest.js";

export interface Budget {
  /** The limit for all tools' segments together. Without it nothing is dropped. */
  readonly maxTokens?: number;
  /** Default: a small estimator. */
  readonly countTokens?: (text: string) => number;
}

export interface ToolPolicy {
  /** Higher survives longer under the budget; it never changes the order. Default 0. */
  readonly priority?: number;
  /** A longer segment is cut, with a marker. */
  readonly maxTokens?: number;
  /** Fail the model call if the tool fails, times out or does not fit. */
  readonly required?: boolean;
}

export type Policy = Readonly<Record<string, ToolPolicy>>;

type FieldRules = Record<string, readonly [expected: string, test: (value: unknown) => boolean]>;

const LIMIT = [
  "a number, 0 or more",
  (value: unknown) => typeof value === "number" && value >= 0,
] as const;

const BUDGET_FIELDS: FieldRules = {
  maxTokens: LIMIT,
  countTokens: ["a function", (value) => typeof value === "function"],
};

const POLICY_FIELDS: FieldRules = {
  maxTokens: LIMIT,
  priority: ["a finite number", Number.isFinite],
  required: ["true or false", (value) => typeof value === "boolean"],
};

export function checkBudget(budget: Budget): void {
  checkFields("budget", budget, BUDGET_FIELDS);
}

export function checkPolicy(policy: Policy, toolNames: readonly string[]): void {
  for (const [name, toolPolicy] of Object.entries(policy)) {
    if (!toolNames.includes(name)) {
      throw new RangeError(
        `The policy names the tool ${describeValue(name)}, which is not registered.` +
          `${didYouMean(name, toolNames)} The tools are: ${toolNames.join(", ") || "none"}.`,
      );
    }
    checkFields(`policy.${name}`, toolPolicy, POLICY_FIELDS);
  }
}

function checkFields(path: string, settings: unknown, rules: FieldRules): void {
  const known = Object.keys(rules);
  if (typeof settings !== "object" || !settings) {
    throw new TypeError(
      `${path} must be an object { ${known.join(", ")} }, not ${describeValue(settings)}.`,
    );
  }
  for (const [field, value] of Object.entries(settings)) {
    const rule = known.includes(field) ? rules[field] : undefined;
    if (!rule) {
      throw new RangeError(`${path} has no setting "${field}". It takes ${known.join(", ")}.`);
    }
    const [expected, test] = rule;
    if (value !== undefined && !test(value)) {
      throw new RangeError(`${path}.${field} must be ${expected}, but is ${describeValue(value)}.`);
    }
  }
}
