import { lexer, type MarkedToken } from "marked";
import type { Doc } from "./read-docs.js";

export interface Passage {
  /** The file and the passage's number in it, such as `guide.md#3`. */
  readonly id: string;
  readonly file: string;
  /** The headings above the text, outermost first. */
  readonly headings: readonly string[];
  readonly text: string;
  /** Whether it is the first under its heading. */
  readonly isOpening: boolean;
}

/** A long section is split between blocks, into passages of about this size. */
const PASSAGE_CHARS = 1_200;

/** A block is cut only when it is longer than this: at a line's end, else at a space, else anywhere. */
const PIECE = /[^]{1,3000}$|[^]{1,3000}\n|[^]{1,3000} |[^]{1,3000}/gu;

const FRONT_MATTER = /^\s*--- *\n([\w-]+:[^]*?)\n--- *(?:\n|$)/;
const MDX_IMPORT = /^import [^]* from ["']/;

export function splitPassages({ file, text }: Doc): Passage[] {
  const passages: Passage[] = [];
  const title = /^title: *["']?(.*?)["']? *$/m.exec(FRONT_MATTER.exec(text)?.[1] ?? "")?.[1];
  const outline = [title];
  let blocks: string[] = [];
  let isOpening = true;
  const endPassage = (): void => {
    const headings = [...new Set(outline)].filter((heading): heading is string => !!heading);
    const id = `${file}#${passages.length + 1}`;
    const text = blocks.join("\n\n");
    if (text) passages.push({ id, file, headings, text, isOpening });
    blocks = [];
    isOpening = false;
  };

  for (const token of lexer(text.replace(FRONT_MATTER, "")) as MarkedToken[]) {
    if (token.type === "heading") {
      endPassage();
      isOpening = true;
      outline.length = token.depth;
      outline.push(token.text.replaceAll("\n", " "));
    } else if (!MDX_IMPORT.test(token.raw)) {
      for (const block of piecesOf(token)) {
        if (!belongsWith(blocks, block)) endPassage();
        blocks.push(block);
      }
    }
  }
  endPassage();
  return passages;
}

/** A short lead, or a paragraph that ends in a colon, stays with what it introduces. */
function belongsWith(blocks: readonly string[], next: string): boolean {
  const length = blocks.join("").length;
  const introduces = length < PASSAGE_CHARS / 4 || /[:：]$/.test(blocks.at(-1) ?? "");
  return length + next.length <= (introduces ? 3 : 1) * PASSAGE_CHARS;
}

/** Each piece of a code block has its fence, and each piece of a table its header. */
function piecesOf(token: MarkedToken): string[] {
  const fence = token.type === "code" && /^ *(`{3,}|~{3,})/.exec(token.raw)?.[1];
  if (fence) return cut(token.text).map((code) => `${fence}${token.lang ?? ""}\n${code}\n${fence}`);
  const header = token.type === "table" && /^.*\n.*\n(?=.)/.exec(token.raw)?.[0];
  return header ? cut(token.raw.slice(header.length)).map((rows) => header + rows) : cut(token.raw);
}

function cut(text: string): string[] {
  return (text.match(PIECE) ?? []).map((piece) => piece.trimEnd()).filter((piece) => piece !== "");
}
