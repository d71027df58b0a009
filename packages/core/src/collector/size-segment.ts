import { estimateTokens } from "../budget/estimate-tokens.js";
import { truncate } from "../budget/truncate.js";
import { isImage, type PromptPart, textOfParts, textPart } from "../prompts/prompt-part.js";
import { describeError } from "../text/describe-error.js";
import { describeValue } from "../text/describe-value.js";

/** About a million tokens: past any context window, so surely a bug. */
export const MAX_SEGMENT_CHARS = 4_000_000;

/** Providers charge by an image's size, up to about this much. */
export const IMAGE_TOKENS = 1_600;

/** A hook's output, counted and held to its tool's own limit. */
export interface Sized {
  readonly outcome: "injected" | "truncated" | "dropped";
  readonly text: string;
  readonly parts: readonly PromptPart[];
  readonly tokens: number;
  readonly error?: string;
  readonly warning?: string;
}

type Counter = (text: string) => number;

/** Throws for a segment past the size limit. */
export function sizeSegment(
  parts: readonly PromptPart[],
  maxTokens: number,
  countTokens: Counter | undefined,
): Sized {
  const text = textOfParts(parts);
  if (text.length > MAX_SEGMENT_CHARS) {
    throw new RangeError(
      `The segment has ${text.length} characters, and the limit is ${MAX_SEGMENT_CHARS}. ` +
        `Return a part or a summary.`,
    );
  }
  try {
    return fit(text, parts, maxTokens, countTokens ? checked(countTokens) : estimateTokens);
  } catch (error) {
    const warning = `countTokens failed, so tokens were estimated: ${describeError(error).message}`;
    return { ...fit(text, parts, maxTokens, estimateTokens), warning };
  }
}

function fit(text: string, parts: readonly PromptPart[], maxTokens: number, count: Counter): Sized {
  const textTokens = count(text);
  const tokens = textTokens + parts.filter(isImage).length * IMAGE_TOKENS;
  if (tokens <= maxTokens) return { outcome: "injected", text, parts, tokens };

  const error = `It has ${tokens} tokens, and its maxTokens is ${maxTokens}.`;
  // Images go first. The space stands for them, so that text which fits can be kept whole.
  const cut = truncate(textTokens < tokens ? `${text} ` : text, maxTokens, count);
  if (cut === null) return { outcome: "dropped", text, parts, tokens, error };
  return { outcome: "truncated", text: cut, parts: [textPart(cut)], tokens: count(cut), error };
}

function checked(countTokens: Counter): Counter {
  return (text) => {
    const tokens = countTokens(text);
    if (Number.isFinite(tokens) && tokens >= 0) return tokens;
    throw new TypeError(`it returned ${describeValue(tokens)}, which is not a count`);
  };
}
