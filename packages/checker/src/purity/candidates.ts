import { ts } from "ts-morph";
import type { Evaluator } from "../evaluator/evaluator.js";
import { thisOwner, thisValue } from "../evaluator/expressions.js";
import { lineageOf } from "../evaluator/lineage.js";
import { inheritedMember } from "../evaluator/members.js";
import { bound, elementsOf, keyOf, property } from "../evaluator/properties.js";
import { type Frame, frameAround, optionsOf, type Value } from "../evaluator/values.js";
import { type Access, isAccess, unwrap } from "../syntax/nodes.js";

const MAX_GUESSES = 8;

/** What an expression may be, going by its type or default where its value is unknown. */
export function candidatesOf(evaluator: Evaluator, expression: ts.Node, frame: Frame): Value[] {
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

function expand(value: Value, depth = 0): Value[] {
  return optionsOf(value).flatMap((option) =>
    option.kind === "unknown" && option.likely && depth < MAX_GUESSES
      ? expand(option.likely(), depth + 1)
      : [option],
  );
}

/** All that `table[key]` may be. */
function entriesOf(evaluator: Evaluator, table: Value): Value[] {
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
  frame: Frame,
): Value | undefined {
  const holder = thisOwner(node)?.parent;
  const owner = holder && evaluator.evaluate(holder, frameAround(holder, frame));
  const parent = owner?.kind === "class" && lineageOf(evaluator, owner).classes[1];
  return parent
    ? bound(inheritedMember(evaluator, parent, key, "instance"), thisValue(evaluator, node, frame))
    : undefined;
}
