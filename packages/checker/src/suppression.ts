import { ts } from "./compiler.cjs";
import type { DiagnosticCode } from "./report.js";
import { hasName, isObjectWithHook } from "./syntax/nodes.js";

const MARKER = "inject-prompt-ignore";
const COMMENT_LINE = /^\s*(?:\/\/|\/?\*)/;
const DIRECTIVE = new RegExp(String.raw`^\s*(?://|/\*)\s*${MARKER}\s+(.*?)(?:\s--|\*/|$)`);

/** Whether a comment above the place, or above a member or class that it is in, names the code. */
export function isSuppressed(
  ast: ts.SourceFile,
  code: DiagnosticCode,
  place: ts.Node | number,
): boolean {
  if (!ast.text.includes(MARKER)) return false;
  const offsets = typeof place === "number" ? [place] : [place.getStart(), ...startsAround(place)];
  return offsets.some((offset) => codesAbove(ast, offset).includes(code));
}

/** A decorated class or member has two first lines: its decorator's and its name's. */
function startsAround(place: ts.Node): number[] {
  const starts: number[] = [];
  for (let node: ts.Node | undefined = place; node; node = node.parent) {
    if (ts.isClassLike(node) || ts.isClassElement(node) || isHookProperty(node))
      starts.push(node.getStart(), (node.name ?? node).getStart());
    // The call that is given such an object stands for a class.
    else if (ts.isCallExpression(node) && node.arguments.some(isObjectWithHook))
      starts.push(node.getStart());
  }
  return starts;
}

const isHookProperty = (node: ts.Node): node is ts.ObjectLiteralElement =>
  ts.isObjectLiteralElement(node) && hasName(node, "formatPrompt");

/** Other comments may come between, such as another tool's directive. */
function codesAbove(ast: ts.SourceFile, offset: number): string[] {
  const lineStarts = ast.getLineStarts();
  const codes: string[] = [];
  for (let line = ast.getLineAndCharacterOfPosition(offset).line; line > 0; line--) {
    const text = ast.text.slice(lineStarts[line - 1], lineStarts[line]).trimEnd();
    if (!COMMENT_LINE.test(text)) break;
    codes.push(...(DIRECTIVE.exec(text)?.[1]?.split(/[\s,]+/) ?? []));
  }
  return codes;
}
