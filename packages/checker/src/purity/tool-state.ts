import { ts } from "ts-morph";
import { thisOwner } from "../evaluator/expressions.js";
import { type Code, type Frame, frameAround } from "../evaluator/values.js";
import { isAccess, lastName, unwrap } from "../syntax/nodes.js";
import { isReassigned, lookUp } from "../syntax/scopes.js";

const MAX_ALIASES = 64;

/** Whether an expression is the tool, or an object that it holds, under any local alias. */
export function isToolState(expression: ts.Node, frame: Frame | undefined, hook: Frame): boolean {
  let place: Code | undefined = { node: expression, frame };
  for (let aliases = 0; place && aliases < MAX_ALIASES; aliases++) {
    let node = unwrap(place.node);
    while (isAccess(node) || picksItem(node)) node = unwrap(node.expression);
    const isThis =
      node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.SuperKeyword;
    if (!isThis) {
      place =
        ts.isIdentifier(node) && !isReassigned(node) ? aliasedBy(node, place.frame) : undefined;
      continue;
    }
    const owner = thisOwner(node);
    // An arrow function in a field has no call of its own that binds `this`.
    const isField = owner !== undefined && ts.isPropertyDeclaration(owner);
    const call: Frame | undefined = isField
      ? outermostIn(owner, place.frame)
      : owner && frameAround(owner, place.frame);
    if (call === hook) return true;
    place = call && receiverOf(call);
  }
  return false;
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
function aliasedBy(name: ts.Identifier, frame: Frame | undefined): Code | undefined {
  let declaration: ts.Node | undefined = lookUp(name.text, name)[0];
  // A rest element is a copy.
  while (declaration && ts.isBindingElement(declaration) && !declaration.dotDotDotToken)
    declaration = declaration.parent.parent;
  if (!declaration) return undefined;
  const call = frameAround(declaration, frame);
  if (ts.isVariableDeclaration(declaration)) {
    const loop = declaration.parent.parent;
    const node = ts.isForOfStatement(loop) ? loop.expression : declaration.initializer;
    return node && { node, frame: call };
  }
  if (!ts.isParameter(declaration) || call?.callee.node !== declaration.parent) return undefined;
  const { node: site, frame: caller } = call.site;
  const index = declaration.parent.parameters.indexOf(declaration);
  if (ts.isCallExpression(site) && site.arguments[index])
    return { node: site.arguments[index], frame: caller };
  // The callback of `this.items.forEach(…)` gets the items.
  const iteration = ts.isCallExpression(site.parent) && unwrap(site.parent.expression);
  const isItem =
    index === 0 &&
    iteration &&
    isAccess(iteration) &&
    /^(?:forEach|map|flatMap|filter)$/.test(lastName(iteration) ?? "");
  return isItem ? { node: iteration.expression, frame: caller } : undefined;
}
