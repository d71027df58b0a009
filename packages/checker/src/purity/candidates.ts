import { ts } from "../compiler.cjs";
import type { Evaluator } from "../evaluator/evaluator.js";
import { thisOwner, thisValue } from "../evaluator/expressions.js";
import { lineageOf } from "../evaluator/lineage.js";
import { inheritedMember } from "../evaluator/members.js";
import { bound, elementsOf, keyOf, ownProperty, property } from "../evaluator/properties.js";
import {
  type Frame,
  frameAround,
  type FunctionValue,
  optionsOf,
  type Value,
} from "../evaluator/values.js";
import { isDeclarationFile, isInstalled } from "../files/extensions.js";
import { type Access, isAccess, unwrap } from "../syntax/nodes.js";
import { sourceOf } from "../syntax/source.js";
import { isListed } from "./effects.js";

const MAX_GUESSES = 32;

/** What an expression may be, going by its type or default where its value is unknown. */
export function candidatesOf(
  evaluator: Evaluator,
  expression: ts.Node,
  frame: Frame | undefined,
): Value[] {
  const node = unwrap(expression);
  if (!isAccess(node)) return expand(evaluator.evaluate(node, frame));
  const key = keyOf(evaluator, node, frame);
  if (key === undefined)
    return candidatesOf(evaluator, node.expression, frame).flatMap((table) =>
      entriesOf(evaluator, table),
    );
  const value =
    node.expression.kind === ts.SyntaxKind.SuperKeyword
      ? superMember(evaluator, node, key, frame)
      : evaluator.evaluate(node, frame);
  return value ? expand(value) : [];
}

/** The function that went into a wrapper whose source is not followed, as in `retry(load)`. */
export function wrappedIn(callee: Value): Value[] {
  const parts = ("madeFrom" in callee && callee.madeFrom) || [];
  return parts.flatMap((part) => expand(part())).filter(({ kind }) => kind === "function");
}

/** The getters that reading a member of an object may run. */
export function gettersOf(
  evaluator: Evaluator,
  object: ts.Node,
  name: ts.Node,
  frame: Frame | undefined,
): FunctionValue[] {
  const key = keyOf(evaluator, name, frame);
  if (key === undefined) return [];
  return candidatesOf(evaluator, object, frame).flatMap((owner) => {
    const member = ownProperty(evaluator, owner, key);
    return member?.kind === "function" && ts.isGetAccessor(member.node) ? [member] : [];
  });
}

/** Why a callee's code cannot be read although it has some, as a clause. */
export function whyUnresolved(callee: Value): string | undefined {
  if (callee.kind === "unknown") return callee.unresolved ? callee.cause : undefined;
  if (callee.kind === "external")
    return callee.missing && (isListed(callee) ? undefined : callee.missing);
  if (callee.kind !== "function" || callee.node.body) return undefined;
  const { path } = sourceOf(callee.node);
  return isDeclarationFile(path) && !isInstalled(path)
    ? `${path} has only its type, and its source cannot be found`
    : undefined;
}

/** A value's options, with what an unknown one is likely to be in its place. */
export function expand(value: Value): Value[] {
  const found: Value[] = [];
  const options = new Set(optionsOf(value));
  let guesses = 0;
  for (const option of options) {
    const likely = option.kind === "unknown" && option.likely;
    const isGuessed = likely && ++guesses <= MAX_GUESSES;
    if (isGuessed) for (const next of optionsOf(likely())) options.add(next);
    if (!isGuessed || option.unresolved) found.push(option);
  }
  return found;
}

/** All that `table[key]` may be. */
function entriesOf(evaluator: Evaluator, table: Value): Value[] {
  if (whyUnresolved(table)) return [table];
  if (table.kind !== "literal" || !ts.isObjectLiteralExpression(table.node))
    return elementsOf(evaluator, table) ?? [];
  return table.node.properties.flatMap(({ name }) => {
    const key = name && keyOf(evaluator, name, table.frame);
    return key === undefined ? [] : expand(property(evaluator, table, key));
  });
}

function superMember(
  evaluator: Evaluator,
  node: Access,
  key: string,
  frame: Frame | undefined,
): Value | undefined {
  const holder = thisOwner(node)?.parent;
  const owner = holder && evaluator.evaluate(holder, frameAround(holder, frame));
  const parent = owner?.kind === "class" && lineageOf(evaluator, owner).classes[1];
  return parent
    ? bound(inheritedMember(evaluator, parent, key, "instance"), thisValue(evaluator, node, frame))
    : undefined;
}
