import { ts } from "../compiler.cjs";
import { baseExpression, isAccess, lastName, unwrap } from "./nodes.js";
import { lookUp } from "./scopes.js";

const MAX_PARTS = 64;

/**
 * The specifiers of the imports that an expression is built on, by its spelling, with `undefined`
 * for a computed one. In a file that never names us nothing else can be a tool or our decorator.
 */
export function importsBehind(expression: ts.Node): (string | undefined)[] {
  const specifiers: (string | undefined)[] = [];
  const parts = new Set([expression]);
  for (const part of parts) {
    const node = unwrap(part);
    const module = moduleOf(node);
    if (module) specifiers.push(ts.isStringLiteralLike(module) ? module.text : undefined);
    else if (parts.size < MAX_PARTS) for (const next of partsOf(node)) if (next) parts.add(next);
  }
  return specifiers;
}

function moduleOf(node: ts.Node): ts.Node | undefined {
  if (ts.isCallExpression(node)) {
    const { expression } = node;
    const loads =
      expression.kind === ts.SyntaxKind.ImportKeyword || lastName(expression) === "require";
    return loads ? node.arguments[0] : undefined;
  }
  if (ts.isImportEqualsDeclaration(node)) {
    const { moduleReference: module } = node;
    return ts.isExternalModuleReference(module) ? module.expression : module;
  }
  const isName =
    ts.isImportSpecifier(node) || ts.isImportClause(node) || ts.isNamespaceImport(node);
  return isName ? ts.findAncestor(node, ts.isImportDeclaration)?.moduleSpecifier : undefined;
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
