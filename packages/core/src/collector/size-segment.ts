import { estimateTokens } from "../budget/estimate-tokens.js";
import { truncate } from "../budget/truncate.js";
import { isImage, type PromptPart, textOfParts, textPart } from "../prompts/prompt-part.js";
import { describeError } from "../text/describe-error.js";
import { describeValue } from "../text/describe-value.js";
import type { Contribution, ReceiptRow, Segment } from "./collection.js";

/** About a million tokens: past any context window, so surely a bug. */
export const MAX_SEGMENT_CHARS = 4_000_000;

/** Providers charge by an image's size, up to about this much. */
export const IMAGE_TOKENS = 1_600;

type Counter = (text: string) => number;

/** Frozen, because the same object is handed out for as long as the text is unchanged. */
export function createSegment(
  { tool, position }: Pick<Segment, "tool" | "position">,
  parts: readonly PromptPart[],
): Segment {
  for (const part of parts) Object.freeze(part);
  return Object.freeze({ tool, position, text: textOfParts(parts), parts: Object.freeze(parts) });
}

/** The same for plain text, which most hooks return. It skips the work that parts need. */
export function textSegment(tool: string, position: Segment["position"], text: string): Segment {
  const parts = Object.freeze([Object.freeze(textPart(text))]);
  return Object.freeze({ tool, position, text, parts });
}

/** Counts a segment, and holds it to its tool's own limit. It throws for one past the size limit. */
export function sizeSegment(
  segment: Segment,
  maxTokens: number,
  countTokens: Counter | undefined,
): Contribution {
  const { length } = segment.text;
  if (length > MAX_SEGMENT_CHARS) {
    throw new RangeError(
      `The segment has ${length} characters, and the limit is ${MAX_SEGMENT_CHARS}. ` +
        `Return a part or a summary.`,
    );
  }
  try {
    return fit(segment, maxTokens, countTokens ? checked(countTokens) : estimateTokens);
  } catch (error) {
    const warning = `countTokens failed, so tokens were estimated: ${describeError(error).message}`;
    const estimated = fit(segment, maxTokens, estimateTokens);
    return { ...estimated, row: { ...estimated.row, warning } };
  }
}

function fit(segment: Segment, maxTokens: number, count: Counter): Contribution {
  const { text, parts } = segment;
  const textTokens = count(text);
  let tokens = textTokens;
  for (const part of parts) if (isImage(part)) tokens += IMAGE_TOKENS;
  if (tokens <= maxTokens) return { segment, row: rowOf(segment, "injected", tokens) };

  const error = `It has ${tokens} tokens, and its maxTokens is ${maxTokens}.`;
  // Images go first. The space stands for them, so that text which fits can be kept whole.
  const cut = truncate(textTokens < tokens ? `${text} ` : text, maxTokens, count);
  if (cut === null)
    return { segment: undefined, row: { ...rowOf(segment, "dropped", tokens), error } };
  const short = createSegment(segment, [textPart(cut)]);
  return { segment: short, row: { ...rowOf(short, "truncated", count(cut)), error } };
}

function rowOf(
  { tool, position, text }: Segment,
  outcome: ReceiptRow["outcome"],
  tokens: number,
): ReceiptRow {
  return { tool, position, outcome, chars: text.length, tokens, ms: 0 };
}

function checked(countTokens: Counter): Counter {
  return (text) => {
    const tokens = countTokens(text);
    if (Number.isFinite(tokens) && tokens >= 0) return tokens;
    throw new TypeError(`it returned ${describeValue(tokens)}, which is not a count`);
  };
}
