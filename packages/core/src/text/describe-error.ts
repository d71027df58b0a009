import { describeValue } from "./describe-value.js";

export interface ErrorSummary {
  readonly message: string;
  readonly stack?: string;
}

/** The message and stack of anything that can be thrown, including values whose getters throw. */
export function describeError(thrown: unknown): ErrorSummary {
  if (typeof thrown === "string") return { message: thrown };
  try {
    const { message, stack } = thrown as Partial<Error>;
    if (typeof message === "string") {
      return typeof stack === "string" ? { message, stack } : { message };
    }
  } catch {
    // Not error-like: described below.
  }
  return { message: `It threw ${describeValue(thrown)}.` };
}
