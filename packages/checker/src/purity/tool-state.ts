import { ts } from "../compiler.cjs";
import type { Evaluator } from "../evaluator/evaluator.js";
import { thisOwner } from "../evaluator/expressions.js";
import { type Code, type Frame, frameAround } from "../evaluator/values.js";
import {
  contains,
  isAccess,
  kindTest,
  lastName,
  returnedExpressions,
  unwrap,
} from "../syntax/nodes.js";
import { isReassigned, lookUp } from "../syntax/scopes.js";
import { gettersOf } from "./candidates.js";

const MAX_STEPS = 256;

const isThis = kindTest("ThisKeyword", "SuperKeyword");
const isVariable = kindTest("VariableDeclaration", "Parameter", "BindingElement");
const choosesOperand = kindTest(
  "QuestionQuestionToken",
  "BarBarToken",
  "AmpersandAmpersandToken",
  "QuestionQuestionEqualsToken",
  "BarBarEqualsToken",
);

/** A place that an object may come from: it is that code's value, or lies inside that value. */
interface Origin extends Code {
  readonly isInside: boolean;
}

/**
 * The effect of changing an object, under any local alias: `"write"` if it may be the tool or
 * something that the tool holds, and `"closure"` if one of the tool's variables may hold it.
 */
export function stateBehind(
  evaluator: Evaluator,
  code: Code,
  hook: Frame,
  closures: readonly ts.Node[],
): "write" | "closure" | undefined {
  const origins: Origin[] = [{ ...code, isInside: false }];
  for (const origin of origins) {
    const node = unwrap(origin.node);
    if (isThis(node) && callBinding(node, origin.frame) === hook) return "write";
    if (isInClosure(node, closures)) return "closure";
    if (origins.length < MAX_STEPS) origins.push(...originsOf(evaluator, { ...origin, node }));
  }
  return undefined;
}

/** Whether a node is a variable, or a `this`, that belongs to the code around one of the places. */
export function isInClosure(node: ts.Node, places: readonly ts.Node[]): boolean {
  return places.some(({ parent }) => {
    const owner = isThis(node) && thisOwner(node);
    if (owner) return contains(owner, parent);
    if (!ts.isIdentifier(node)) return false;
    const [declaration] = lookUp(node.text, node);
    return !!declaration && isVariable(declaration) && lookUp(node.text, parent)[0] === declaration;
  });
}

function originsOf(evaluator: Evaluator, { node, frame, isInside }: Origin): Origin[] {
  const same = (...codes: (Code | undefined)[]): Origin[] =>
    codes.flatMap((code) => (code ? [{ ...code, isInside }] : []));
  if (isThis(node)) {
    const call = callBinding(node, frame);
    return same(call && receiverOf(call));
  }
  if (ts.isIdentifier(node)) {
    const alias = isReassigned(node) ? undefined : aliasedBy(node, frame);
    return alias ? [{ ...alias, isInside: isInside || alias.isInside }] : [];
  }
  if (ts.isConditionalExpression(node))
    return same({ node: node.whenTrue, frame }, { node: node.whenFalse, frame });
  if (ts.isBinaryExpression(node) && choosesOperand(node.operatorToken))
    return same({ node: node.left, frame }, { node: node.right, frame });
  if (picksItem(node)) return [{ node: node.expression, frame, isInside: true }];
  if (!isAccess(node)) return [];

  // A getter may return a copy. Only the copy itself is new: the items in it are the tool's own.
  const getters = isInside ? [] : gettersOf(evaluator, node.expression, node, frame);
  if (getters.length === 0) return [{ node: node.expression, frame, isInside: true }];
  return getters.flatMap((callee) => {
    const call = { callee, args: [], site: { node, frame } };
    return same(...returnedExpressions(callee.node).map((node) => ({ node, frame: call })));
  });
}

/** The call that decides what a `this` is. */
function callBinding(node: ts.Node, frame: Frame | undefined): Frame | undefined {
  const owner = thisOwner(node);
  // An arrow function in a field has no call of its own that binds `this`.
  const isField = owner !== undefined && ts.isPropertyDeclaration(owner);
  return isField ? outermostIn(owner, frame) : owner && frameAround(owner, frame);
}

/** `items.find(…)` gives an item itself, where `items.filter(…)` gives a new array. */
function picksItem(node: ts.Node): node is ts.CallExpression {
  return (
    ts.isCallExpression(node) &&
    isAccess(node.expression) &&
    /^(?:get|at|find|findLast)$/.test(lastName(node.expression) ?? "")
  );
}

function outermostIn(owner: ts.Node, frame: Frame | undefined): Frame | undefined {
  while (frame && unwrap(frame.callee.node.parent) !== owner) frame = frame.callee.frame;
  return frame;
}

/** The expression that a call binds `this` to. */
function receiverOf({ site }: Frame): Code | undefined {
  const callee = ts.isCallExpression(site.node) ? unwrap(site.node.expression) : site.node;
  if (!isAccess(callee)) return undefined;
  const isBorrowed =
    ts.isCallExpression(site.node) && /^(?:call|apply|bind)$/.test(lastName(callee) ?? "");
  const node = isBorrowed ? site.node.arguments[0] : callee.expression;
  return node && { node, frame: site.frame };
}

/** The expression that a variable or a parameter got its object from. */
function aliasedBy(name: ts.Identifier, frame: Frame | undefined): Origin | undefined {
  let declaration: ts.Node | undefined = lookUp(name.text, name)[0];
  const isInside = declaration !== undefined && ts.isBindingElement(declaration);
  // A rest element is a copy.
  while (declaration && ts.isBindingElement(declaration) && !declaration.dotDotDotToken)
    declaration = declaration.parent.parent;
  if (!declaration) return undefined;
  const call = frameAround(declaration, frame);
  if (ts.isVariableDeclaration(declaration)) {
    const loop = declaration.parent.parent;
    const node = ts.isForOfStatement(loop) ? loop.expression : declaration.initializer;
    return node && { node, frame: call, isInside: isInside || ts.isForOfStatement(loop) };
  }
  if (!ts.isParameter(declaration) || call?.callee.node !== declaration.parent) return undefined;
  const { node: site, frame: caller } = call.site;
  const index = declaration.parent.parameters.indexOf(declaration);
  if (ts.isCallExpression(site) && site.arguments[index])
    return { node: site.arguments[index], frame: caller, isInside };
  // The callback of `this.items.forEach(…)` gets the items.
  const iteration = ts.isCallExpression(site.parent) && unwrap(site.parent.expression);
  const isItem =
    index === 0 &&
    iteration &&
    isAccess(iteration) &&
    /^(?:forEach|map|flatMap|filter)$/.test(lastName(iteration) ?? "");
  return isItem ? { node: iteration.expression, frame: caller, isInside: true } : undefined;
}
