import type { PromptContext } from "../context/prompt-context.js";
import { BasePrompt } from "./base-prompt.js";
import type { PromptTemplate, Variables } from "./prompt-template.js";

export interface NormalizePromptOptions {
  /** Rendered for each call, in the locale of its context. */
  readonly template: PromptTemplate;
  /** Without them, the context's `additionalInfo` is used. */
  readonly variables?: object;
}

/** A template with its variables. */
export class NormalizePrompt extends BasePrompt {
  /** Rendered for each call, in the locale of its context. */
  readonly template: PromptTemplate;
  readonly variables: Variables | undefined;

  constructor({ template, variables }: NormalizePromptOptions) {
    super();
    if (typeof template?.format !== "function") {
      throw new TypeError("template must be an FStrPromptTemplate or a JinjaPromptTemplate.");
    }
    this.template = template;
    this.variables = variables as Variables | undefined;
  }

  formatToString(ctx: PromptContext): string {
    return this.template.format(this.variables ?? ctx.additionalInfo, ctx.locale);
  }
}
