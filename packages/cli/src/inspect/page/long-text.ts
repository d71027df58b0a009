import { splitFence } from "../../../../core/src/internal.js";
import { amount, clip } from "../wording.js";
import { type Child, element } from "./dom.js";
import type { Drawing } from "./drawing.js";

const MAX_MARKS = 500;

export interface LongText {
  readonly key: string;
  readonly text: string;
  readonly tag: "pre" | "span";
  readonly previewChars: number;
}

/** Text with what was searched for marked. A long one is folded, unless that would hide the find. */
export function longText(
  { key, text, tag, previewChars }: LongText,
  { folds, pattern }: Drawing,
): HTMLElement {
  const whole = (): HTMLElement => {
    const [open, content, close] = splitFence(text);
    const fence = (part: string): Child => part && element("span", "fence", marked(part, pattern));
    return element(tag, "", [fence(open), ...marked(content, pattern), fence(close)]);
  };
  if (text.length <= previewChars) return whole();
  const start = clip(text, previewChars);
  return folds.view({
    key,
    label: `all ${amount(text.length, "character")}`,
    whole,
    preview: () => element(tag, "", marked(start, pattern)),
    startsOpen: !!pattern && pattern.test(text) && !pattern.test(start),
  });
}

function marked(text: string, pattern: RegExp | null): Child[] {
  if (!pattern) return [text];
  const children: Child[] = [];
  let from = 0;
  for (const { index, 0: found } of text.matchAll(new RegExp(pattern, `${pattern.flags}g`))) {
    if (children.length >= 2 * MAX_MARKS) break;
    children.push(text.slice(from, index), element("mark", "found", found));
    from = index + found.length;
  }
  return [...children, text.slice(from)];
}
