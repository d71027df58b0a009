import { clip, clipStart, oneLine } from "../wording.js";

const CONTEXT_CHARS = 30;
const MAX_SHOWN_CHARS = 100;

/** A match with a little of the text on either side, on one line. */
export type Excerpt = readonly [before: string, match: string, after: string];

/**
 * Finds text as it is typed, but for case, the kind and length of white space, and how accents are
 * encoded. Quotes and line breaks also match as JSON escapes them, in tool calls and results.
 *
 * @returns `null` for blank text
 */
export function patternFor(text: string): RegExp | null {
  const typed = text.trim();
  if (typed === "") return null;
  const forms = new Set([typed, typed.normalize("NFC"), typed.normalize("NFD")]);
  const sources = [...forms].map((form) =>
    form
      .replace(/[$()*+./?[\\\]^{|}]/g, "\\$&")
      .replaceAll('"', String.raw`\\?"`)
      .replace(/\s+/g, String.raw`(?:\s|\\[nrt])+`),
  );
  return new RegExp(sources.join("|"), "iu");
}

export function excerptOf(text: string, pattern: RegExp): Excerpt | null {
  const found = pattern.exec(text);
  if (!found) return null;
  const before = clipStart(text.slice(0, found.index), CONTEXT_CHARS);
  const after = clip(text.slice(found.index + found[0].length), CONTEXT_CHARS);
  // Joining copies them. A slice would keep the whole of a long text in memory.
  const copy = (part: string): string => [...oneLine(part)].join("");
  return [copy(before), copy(clip(found[0], MAX_SHOWN_CHARS)), copy(after)];
}
