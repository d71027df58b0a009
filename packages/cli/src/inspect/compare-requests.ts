import type { RequestBlock, RequestMessage } from "../../../core/src/index.js";
import { groupBy } from "./summarize.js";

/** What one author took out of the request and put into it. */
export interface Change {
  readonly source: "tool" | "application" | "conversation";
  /** The tool's name, or the position of the application's prompt. */
  readonly name: string;
  readonly removed: readonly RequestBlock[];
  readonly added: readonly RequestBlock[];
}

export interface Difference<T> {
  readonly removed: T[];
  readonly added: T[];
}

const FENCED = /^(<(context-[\da-f]+)[^\n]*>\n)([^]*)(\n<\/\2>)$/;

/** A block's text as its fence's opening, its content and its fence's closing. */
export function splitFence(text: string): [open: string, content: string, close: string] {
  const [, open = "", , content = text, close = ""] = FENCED.exec(text) ?? [];
  return [open, content, close];
}

export const blocksOf = (request: readonly RequestMessage[]): RequestBlock[] =>
  request.flatMap(({ blocks }) => blocks);

/** Blocks are told apart by text alone: a turn's input is no new block when it becomes history. */
export function compareRequests(
  before: readonly RequestMessage[],
  after: readonly RequestMessage[],
): Change[] {
  const { removed, added } = unmatched(blocksOf(before), blocksOf(after), ({ text }) => text);
  const isRemoved = new Set(removed);
  const byAuthor = groupBy([...removed, ...added], (block) => JSON.stringify(authorOf(block)));
  return [...byAuthor.values()].map((blocks) => ({
    ...authorOf(blocks[0] as RequestBlock),
    removed: blocks.filter((block) => isRemoved.has(block)),
    added: blocks.filter((block) => !isRemoved.has(block)),
  }));
}

function authorOf({ source, tool, position }: RequestBlock): Pick<Change, "source" | "name"> {
  if (source === "tool") return { source, name: tool ?? "" };
  return source === "application"
    ? { source, name: position ?? "" }
    : { source: "conversation", name: "" };
}

/** The lines that only one side has. Fences are left out, since any edit changes their tag. */
export function changedLines({ removed, added }: Change): Difference<string> {
  const linesOf = (blocks: readonly RequestBlock[]): string[] =>
    blocks.flatMap(({ text }) => splitFence(text)[1].split("\n"));
  return unmatched(linesOf(removed), linesOf(added), (line) => line);
}

function unmatched<T>(before: T[], after: T[], keyOf: (value: T) => string): Difference<T> {
  const without = (values: T[], others: T[]): T[] => {
    const unused = groupBy(others, keyOf);
    return values.filter((value) => unused.get(keyOf(value))?.pop() === undefined);
  };
  return { removed: without(before, after), added: without(after, before) };
}
