import { lexer, type MarkedToken } from "marked";
import type { Doc } from "./read-docs.js";

export interface Passage {
  readonly file: string;
  /** The headings above the text, outermost first. */
  readonly headings: readonly string[];
  readonly text: string;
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
  const endPassage = (): void => {
    const headings = [...new Set(outline)].filter((heading): heading is string => !!heading);
    if (blocks.length > 0) passages.push({ file, headings, text: blocks.join("\n\n") });
    blocks = [];
  };

  for (const token of lexer(text.replace(FRONT_MATTER, "")) as MarkedToken[]) {
    if (token.type === "heading") {
      endPassage();
      outline.length = token.depth;
      outline.push(token.text.replaceAll("\n", " "));
    } else if (!MDX_IMPORT.test(token.raw)) {
      for (const block of piecesOf(token)) {
        // What a paragraph introduces stays with it.
        const limit = blocks.at(-1)?.endsWith(":") ? 3 * PASSAGE_CHARS : PASSAGE_CHARS;
        if (blocks.join("").length + block.length > limit) endPassage();
        blocks.push(block);
      }
    }
  }
  endPassage();
  return passages;
}

function piecesOf(token: MarkedToken): string[] {
  const fence = token.type === "code" && /^ *(`{3,}|~{3,})/.exec(token.raw)?.[1];
  const pieces = (fence ? token.text : token.raw).match(PIECE) ?? [];
  return pieces
    .map((piece) => piece.trimEnd())
    .filter((piece) => piece !== "")
    .map((piece) => (fence ? `${fence}${token.lang ?? ""}\n${piece}\n${fence}` : piece));
}
