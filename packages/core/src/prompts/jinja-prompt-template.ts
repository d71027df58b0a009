import { renderTemplate } from "./jinja/render.js";
import { parseTemplate } from "./jinja/syntax.js";
import { PromptTemplate, type PromptTemplateOptions, type Render } from "./prompt-template.js";

/**
 * A Jinja template, with no HTML escaping. Printing or looping over a missing variable is an
 * error; testing one (`{% if x %}`, `x | default("…")`) is not.
 */
export class JinjaPromptTemplate extends PromptTemplate {
  constructor(options: PromptTemplateOptions) {
    super(options, compile);
  }
}

/**
 * `@huggingface/jinja` parses, and the tree is evaluated here. The library's own interpreter copies
 * each value into types of its own, which lose dates, sets and maps, and it has no strict mode.
 */
function compile(source: string): Render {
  const body = parseTemplate(source);
  return (variables) => renderTemplate(body, variables);
}
