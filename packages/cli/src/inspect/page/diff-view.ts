import type { Difference } from "../compare-requests.js";
import { clip } from "../wording.js";
import { element, revealer } from "./dom.js";

const PREVIEW_LINES = 4;
const PREVIEW_CHARS = 300;
const CONTEXT_CHARS = 40;

/** A line, as what it shares with its counterpart at either end and what lies between. */
type Edit = readonly [start: string, changed: string, end: string];

/** Removed lines, then added ones. A long change starts as a preview. */
export function diffView({ removed, added }: Difference<string>): HTMLElement[] {
  if (removed.length + added.length === 0) return [];
  const isPaired = removed.length === added.length;
  const editsOf = (lines: string[], others: string[]): Edit[] =>
    lines.map((line, index) => editOf(line, (isPaired && others[index]) || ""));
  const whole = { removed: editsOf(removed, added), added: editsOf(added, removed) };
  const short = { removed: shorten(whole.removed), added: shorten(whole.added) };
  const preview = linesView(short);
  if (JSON.stringify(short) === JSON.stringify(whole)) return [preview];
  return [preview, revealer("Show the whole change", () => linesView(whole), preview)];
}

/** Lines are compared by word, and those with less than half in common are not edits at all. */
function editOf(line: string, other: string): Edit {
  const [words, others] = [wordsOf(line), wordsOf(other)];
  const most = Math.min(words.length, others.length);
  let start = 0;
  while (start < most && words[start] === others[start]) start++;
  let end = 0;
  while (start + end < most && words.at(-1 - end) === others.at(-1 - end)) end++;
  if (2 * (start + end) < Math.max(words.length, others.length)) return ["", line, ""];
  const stretch = (from: number, to?: number): string => words.slice(from, to).join("");
  return [stretch(0, start), stretch(start, words.length - end), stretch(words.length - end)];
}

const wordsOf = (line: string): string[] => line.match(/\w+|[^]\p{M}*/gu) ?? [];

function shorten(edits: readonly Edit[]): Edit[] {
  return edits.slice(0, PREVIEW_LINES).map((edit) => {
    if (edit.join("").length <= PREVIEW_CHARS) return edit;
    const [start, changed, end] = edit;
    const lead = start.slice(-CONTEXT_CHARS).replace(/^\p{Cs}/u, "");
    return [
      lead === start ? lead : `…${lead}`,
      clip(changed, PREVIEW_CHARS),
      clip(end, CONTEXT_CHARS),
    ];
  });
}

function linesView({ removed, added }: Difference<Edit>): HTMLElement {
  const side = (tag: "del" | "ins", sign: string, edits: readonly Edit[]): HTMLElement[] =>
    edits.map(([start, changed, end]) =>
      element(tag, "", [
        `${sign} ${start}`,
        start || end ? element("mark", "", changed) : changed,
        end,
      ]),
    );
  return element("pre", "diff", [...side("del", "−", removed), ...side("ins", "+", added)]);
}
