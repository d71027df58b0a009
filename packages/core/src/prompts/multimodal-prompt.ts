import type { PromptContext } from "../context/prompt-context.js";
import { BasePrompt } from "./base-prompt.js";
import { type ImageInput, toImagePart } from "./image.js";
import { type PromptPart, textOfParts, textPart, type TextPart } from "./prompt-part.js";

export interface MultimodalPromptOptions {
  /** In order. Strings are literal text. */
  readonly parts: readonly (string | BasePrompt | TextPart | ImageInput)[];
}

/** Text and images. `formatToString` gives the text alone. */
export class MultimodalPrompt extends BasePrompt {
  readonly #parts: readonly (BasePrompt | PromptPart)[];

  constructor({ parts }: MultimodalPromptOptions) {
    super();
    this.#parts = parts.map((part) => {
      if (typeof part === "string") return textPart(part);
      return part instanceof BasePrompt || part.type === "text" ? part : toImagePart(part);
    });
  }

  formatToString(ctx: PromptContext): string {
    return textOfParts(this.formatToParts(ctx));
  }

  override formatToParts(ctx: PromptContext): readonly PromptPart[] {
    return this.#parts.flatMap((part) =>
      part instanceof BasePrompt ? part.formatToParts(ctx) : part,
    );
  }
}
