import { ts } from "../compiler.cjs";
import type { External } from "../evaluator/values.js";
import { type Access, isAccess, isAssignment, lastName, unwrap } from "../syntax/nodes.js";

/** The methods of arrays, maps and sets that change them. */
const MUTATORS = new Set(
  "push pop shift unshift splice sort reverse fill copyWithin set add delete clear".split(" "),
);

/** Global functions that change their first argument. */
const MUTATING_FUNCTIONS = new Set([
  "Object.assign",
  "Object.defineProperty",
  "Object.defineProperties",
  "Reflect.set",
  "Reflect.deleteProperty",
]);

/** The objects whose properties an assignment, an increment or a `delete` changes. */
export function objectsWrittenBy(node: ts.Node): ts.Node[] {
  return targetsOf(node)
    .filter(isAccess)
    .map(({ expression }) => expression);
}

export const variablesWrittenBy = (node: ts.Node): ts.Node[] =>
  targetsOf(node).filter(ts.isIdentifier);

function targetsOf(node: ts.Node): ts.Node[] {
  const target = writeTarget(node);
  return target ? leavesOf(target) : [];
}

/** The object that a call changes, given what its callee is known to be outside the project. */
export function objectChangedBy(
  call: ts.CallExpression,
  callee: Access,
  externals: readonly External[],
): ts.Node | undefined {
  if (externals.some(({ path }) => MUTATING_FUNCTIONS.has(path.join("."))))
    return call.arguments[0];
  // The `add` or `set` of a package, or of Temporal, often returns a copy.
  if (externals.some(({ module, path }) => module !== null || path[0] === "Temporal"))
    return undefined;
  const method = lastName(callee) ?? "";
  const setsDate = method.startsWith("set") && externals.some(({ path }) => path[0] === "Date");
  return setsDate || MUTATORS.has(method) ? callee.expression : undefined;
}

function writeTarget(node: ts.Node): ts.Node | undefined {
  if (isAssignment(node)) return node.left;
  if (ts.isDeleteExpression(node)) return node.expression;
  if (!ts.isPrefixUnaryExpression(node) && !ts.isPostfixUnaryExpression(node)) return undefined;
  return node.operator === ts.SyntaxKind.PlusPlusToken ||
    node.operator === ts.SyntaxKind.MinusMinusToken
    ? node.operand
    : undefined;
}

/** What an assignment's left side writes, through any destructuring. */
function leavesOf(target: ts.Node): ts.Node[] {
  const node = unwrap(target);
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap(leavesOf);
  if (ts.isObjectLiteralExpression(node)) return node.properties.flatMap(leavesOf);
  if (ts.isPropertyAssignment(node)) return leavesOf(node.initializer);
  return [ts.isShorthandPropertyAssignment(node) ? node.name : node];
}
