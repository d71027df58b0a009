import type { ts } from "./compiler.cjs";
import type { Edit } from "./report.js";

export const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });

export const replace = (node: ts.Node, text: string): Edit => ({
  start: node.getStart(),
  end: node.end,
  text,
});
