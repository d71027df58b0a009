import { ts } from "ts-morph";
import { baseExpression, isAccess, lastName, unwrap } from "./nodes.js";
import { lookUp } from "./scopes.js";

const MAX_PARTS = 64;

/**
 * Whether an expression is built on something from another file, by its spelling. In a file that
 * never names us nothing else can be a tool or our decorator, which spares evaluating a whole bundle.
 */
export function leadsToImport(expression: ts.Node): boolean {
  const parts = new Set([expression]);
  for (const part of parts) {
    const node = unwrap(part);
    if (isImport(node)) return true;
    if (parts.size < MAX_PARTS) for (const next of partsOf(node)) if (next) parts.add(next);
  }
  return false;
}

function isImport(node: ts.Node): boolean {
  if (ts.isCallExpression(node))
    return (
      node.expression.kind === ts.SyntaxKind.ImportKeyword ||
      lastName(node.expression) === "require"
    );
  return (
    ts.isImportSpecifier(node) ||
    ts.isImportClause(node) ||
    ts.isNamespaceImport(node) ||
    ts.isImportEqualsDeclaration(node)
  );
}

function partsOf(node: ts.Node): readonly (ts.Node | undefined)[] {
  if (ts.isIdentifier(node)) return lookUp(node.text, node);
  if (ts.isCallExpression(node)) return [node.expression, ...node.arguments];
  if (isAccess(node) || ts.isAwaitExpression(node)) return [node.expression];
  if (ts.isClassLike(node)) return [baseExpression(node)];
  if (ts.isArrayLiteralExpression(node)) return node.elements;
  if (ts.isBindingElement(node)) return [node.parent.parent];
  if (!ts.isVariableDeclaration(node)) return [];
  const loop = node.parent.parent;
  return [ts.isForOfStatement(loop) ? loop.expression : node.initializer];
}
