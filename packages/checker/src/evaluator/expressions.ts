import { ts } from "../compiler.cjs";
import { isExportsObject } from "../syntax/exports.js";
import { isAccess, isFunction, isStatic, quote } from "../syntax/nodes.js";
import { lookUp } from "../syntax/scopes.js";
import { callValue, construct } from "./calls.js";
import { nameValue } from "./declarations.js";
import type { Evaluator } from "./evaluator.js";
import { ownExports } from "./modules.js";
import { keyOf, property } from "./properties.js";
import {
  constant,
  type Frame,
  frameAround,
  isNullish,
  oneOf,
  optionsOf,
  settle,
  unknown,
  type Value,
} from "./values.js";

/** The value of an expression, or `undefined` for one that is not followed. */
export function expressionValue(
  evaluator: Evaluator,
  node: ts.Node,
  frame: Frame | undefined,
): Value | undefined {
  const evaluate = (child: ts.Node): Value => evaluator.evaluate(child, frame);
  if (isExportsObject(node) && lookUp("exports", node).length === 0)
    return ownExports(evaluator, node);
  if (ts.isIdentifier(node)) return nameValue(evaluator, node, frame);
  if (ts.isCallExpression(node)) return callValue(evaluator, node, frame);
  if (ts.isNewExpression(node)) return construct(evaluate(node.expression));
  if (isFunction(node)) return { kind: "function", node, frame };
  if (ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node))
    return { kind: "literal", node, frame };
  if (isAccess(node)) {
    const key = keyOf(evaluator, node, frame);
    return key === undefined ? undefined : property(evaluator, evaluate(node.expression), key);
  }
  if (ts.isSpreadElement(node)) return property(evaluator, evaluate(node.expression), "0");
  if (ts.isAwaitExpression(node)) return evaluate(node.expression);
  if (ts.isBinaryExpression(node)) return binaryValue(node, evaluate);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken) {
    const operand = evaluate(node.operand);
    return operand.kind === "constant" ? constant(!operand.value) : undefined;
  }
  if (ts.isConditionalExpression(node)) {
    const test = evaluate(node.condition);
    if (test.kind === "constant") return evaluate(test.value ? node.whenTrue : node.whenFalse);
    return oneOf([evaluate(node.whenTrue), evaluate(node.whenFalse)]);
  }
  if (ts.isTemplateExpression(node)) {
    const spans = node.templateSpans.flatMap((span) => [
      evaluate(span.expression),
      constant(span.literal.text),
    ]);
    return concatenate([constant(node.head.text), ...spans]);
  }
  if (node.kind === ts.SyntaxKind.ThisKeyword) return thisValue(evaluator, node, frame);
  return constantValue(node);
}

function constantValue(node: ts.Node): Value | undefined {
  if (ts.isStringLiteralLike(node)) return constant(node.text, node);
  if (ts.isNumericLiteral(node)) return constant(Number(node.text), node);
  if (node.kind === ts.SyntaxKind.NullKeyword) return constant(null, node);
  if (node.kind === ts.SyntaxKind.TrueKeyword) return constant(true, node);
  if (node.kind === ts.SyntaxKind.FalseKeyword) return constant(false, node);
  return ts.isVoidExpression(node) ? constant(undefined) : undefined;
}

function binaryValue(
  { left, operatorToken, right }: ts.BinaryExpression,
  evaluate: (node: ts.Node) => Value,
): Value | undefined {
  switch (operatorToken.kind) {
    case ts.SyntaxKind.CommaToken:
    case ts.SyntaxKind.EqualsToken:
      return evaluate(right);
    case ts.SyntaxKind.EqualsEqualsEqualsToken:
    case ts.SyntaxKind.ExclamationEqualsEqualsToken: {
      const first = evaluate(left);
      const second = first.kind === "constant" ? evaluate(right) : first;
      if (first.kind !== "constant" || second.kind !== "constant") return undefined;
      return constant(
        (first.value === second.value) ===
          (operatorToken.kind === ts.SyntaxKind.EqualsEqualsEqualsToken),
      );
    }
    case ts.SyntaxKind.PlusToken: {
      const first = settle(evaluate(left));
      return first.kind === "constant" && typeof first.value === "string"
        ? concatenate([first, evaluate(right)])
        : undefined;
    }
    case ts.SyntaxKind.QuestionQuestionToken:
    case ts.SyntaxKind.QuestionQuestionEqualsToken:
    case ts.SyntaxKind.BarBarToken: {
      const orElse = (first: Value): Value[] => {
        if (first.kind === "unknown" || first.kind === "external") return [first, evaluate(right)];
        const isFalsy = first.kind === "constant" && !first.value;
        const skipped =
          operatorToken.kind === ts.SyntaxKind.BarBarToken ? isFalsy : isNullish(first);
        return [skipped ? evaluate(right) : first];
      };
      return oneOf(optionsOf(evaluate(left)).flatMap(orElse));
    }
    default:
      return undefined;
  }
}

const MAX_CONSTANT_LENGTH = 10_000;

function concatenate(parts: readonly Value[]): Value | undefined {
  let text = "";
  for (const part of parts.map(settle)) {
    if (part.kind === "unknown") return unknown(part.cause, { parameter: part.parameter });
    if (part.kind !== "constant" || text.length > MAX_CONSTANT_LENGTH) return undefined;
    text += String(part.value);
  }
  return constant(text);
}

/** The function, field or static block that decides what `this` is at a place. */
export function thisOwner(node: ts.Node): ts.Node | undefined {
  return ts.findAncestor(
    node.parent,
    (at) => ts.isClassElement(at) || (isFunction(at) && !ts.isArrowFunction(at)),
  );
}

export function thisValue(evaluator: Evaluator, node: ts.Node, frame: Frame | undefined): Value {
  const owner = thisOwner(node);
  const call = owner && frameAround(owner, frame);
  if (call?.callee.node === owner && call?.callee.self) return call.callee.self;
  const holder =
    owner &&
    ts.isClassLike(owner.parent) &&
    evaluator.evaluate(owner.parent, frameAround(owner.parent, frame));
  if (!holder || holder.kind !== "class") return unknown(`${quote(node)} depends on the caller`);
  return isStatic(owner) ? holder : { kind: "instance", of: holder };
}
