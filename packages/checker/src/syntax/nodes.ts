import { ts } from "ts-morph";

const MAX_QUOTED = 60;

// The predicates here run on every node. Each `ts.isX` is a getter and a call, so they test kinds.
const { SyntaxKind } = ts;
const {
  PropertyAccessExpression,
  ElementAccessExpression,
  BinaryExpression,
  FirstAssignment,
  LastAssignment,
} = SyntaxKind;
const FUNCTIONS: ReadonlySet<ts.SyntaxKind> = new Set([
  SyntaxKind.ArrowFunction,
  SyntaxKind.FunctionExpression,
  SyntaxKind.FunctionDeclaration,
  SyntaxKind.MethodDeclaration,
  SyntaxKind.Constructor,
  SyntaxKind.GetAccessor,
  SyntaxKind.SetAccessor,
]);
const WRAPPERS: ReadonlySet<ts.SyntaxKind> = new Set([
  SyntaxKind.ParenthesizedExpression,
  SyntaxKind.AsExpression,
  SyntaxKind.TypeAssertionExpression,
  SyntaxKind.SatisfiesExpression,
  SyntaxKind.NonNullExpression,
  SyntaxKind.ExpressionWithTypeArguments,
]);

export type Access = ts.PropertyAccessExpression | ts.ElementAccessExpression;

export const isAccess = (node: ts.Node): node is Access =>
  node.kind === PropertyAccessExpression || node.kind === ElementAccessExpression;

/** `a = b`, `a += b` and so on. */
export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  if (node.kind !== BinaryExpression) return false;
  const { kind } = (node as ts.BinaryExpression).operatorToken;
  return kind >= FirstAssignment && kind <= LastAssignment;
}

export const isFunction = (node: ts.Node): node is ts.FunctionLikeDeclaration =>
  FUNCTIONS.has(node.kind);

/** Strips what has no effect on a value: parentheses, casts, `!`, `satisfies` and type arguments. */
export function unwrap(node: ts.Node): ts.Node {
  while (WRAPPERS.has(node.kind)) node = (node as ts.ParenthesizedExpression).expression;
  return node;
}

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return (
    ts.canHaveModifiers(node) &&
    (node.modifiers?.some((modifier) => modifier.kind === kind) ?? false)
  );
}

/** `MyTool` and `T`, but not `myTool` or `MAX_SIZE`. */
export const isClassName = (name = ""): boolean => /^[A-Z](?![A-Z_\d]+$)/.test(name);

/** `b` in `a.b` and `a["b"]`. */
export function accessedName(node: Access): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  return ts.isStringLiteralLike(node.argumentExpression) ? node.argumentExpression.text : undefined;
}

/** The last name in `a`, `a.b` or `a["b"]`. */
export function lastName(expression: ts.Node): string | undefined {
  const node = unwrap(expression);
  if (ts.isIdentifier(node)) return node.text;
  return isAccess(node) ? accessedName(node) : undefined;
}

export const contains = (outer: ts.Node, inner: ts.Node): boolean =>
  ts.findAncestor(inner, (node) => node === outer) !== undefined;

export const enclosingFunction = (node: ts.Node): ts.FunctionLikeDeclaration | undefined =>
  ts.findAncestor(node.parent, isFunction);

export function baseExpression(node: ts.ClassLikeDeclaration): ts.Expression | undefined {
  const clause = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
  return clause?.types[0]?.expression;
}

/** The expressions that a function may return. */
export function returnedExpressions({ body }: ts.FunctionLikeDeclaration): ts.Expression[] {
  if (!body || !ts.isBlock(body)) return body ? [body] : [];
  return returnsIn(body);
}

export function returnsIn(statement: ts.Statement): ts.Expression[] {
  const found: ts.Expression[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isReturnStatement(node) && node.expression) found.push(node.expression);
    else if (!ts.isExpression(node) && !isFunction(node) && !ts.isClassLike(node))
      ts.forEachChild(node, visit);
  };
  visit(statement);
  return found;
}

/** A node's code in backticks, short and on one line, for a message. */
export function quote(node: ts.Node): string {
  const code = node
    .getText()
    .slice(0, MAX_QUOTED * 10)
    .replace(/\s+/g, " ");
  return `\`${code.length > MAX_QUOTED ? `${code.slice(0, MAX_QUOTED)}…` : code}\``;
}
