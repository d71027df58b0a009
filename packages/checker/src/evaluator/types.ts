import { ts } from "../compiler.cjs";
import { quote } from "../syntax/nodes.js";
import type { Evaluator } from "./evaluator.js";
import { importModule } from "./modules.js";
import { keyOf, property } from "./properties.js";
import {
  constant,
  externalInstance,
  type Frame,
  isNullish,
  OF_TYPE,
  oneOf,
  unknown,
  type Value,
} from "./values.js";

const TRANSPARENT_TYPES = new Set([
  "Readonly",
  "Partial",
  "Required",
  "Pick",
  "Omit",
  "NonNullable",
]);

/**
 * What a value of a type is like, or `undefined` if the type says too little. Declaration files
 * have nothing else, and a service that comes through a constructor is known only by its type.
 */
export function typeValue(
  evaluator: Evaluator,
  node: ts.Node,
  frame: Frame | undefined,
): Value | undefined {
  const evaluate = (child: ts.Node): Value => evaluator.evaluate(child, frame);
  if (ts.isQualifiedName(node)) return property(evaluator, evaluate(node.left), node.right.text);
  if (ts.isTypeQueryNode(node)) return evaluate(node.exprName);
  if (ts.isLiteralTypeNode(node)) return evaluate(node.literal);
  if (node.kind === ts.SyntaxKind.UndefinedKeyword) return constant(undefined);
  if (ts.isTypeAliasDeclaration(node) || ts.isParenthesizedTypeNode(node))
    return evaluate(node.type);
  if (ts.isUnionTypeNode(node))
    return oneOf(node.types.map(evaluate).filter((value) => !isNullish(value)));
  if (ts.isIntersectionTypeNode(node)) {
    const madeFrom = node.types.map((type) => () => evaluate(type));
    return unknown(`only its type is known, ${quote(node)}`, { madeFrom });
  }
  if (ts.isArrayTypeNode(node)) return { kind: "external", module: null, path: ["Array", OF_TYPE] };
  if (ts.isTypeReferenceNode(node)) {
    const [argument] = node.typeArguments ?? [];
    if (argument && TRANSPARENT_TYPES.has(node.typeName.getText())) return evaluate(argument);
    return memberOfType(evaluate(node.typeName));
  }
  if (ts.isImportTypeNode(node)) {
    const names = node.qualifier?.getText().split(".") ?? [];
    const module = importModule(evaluator, evaluate(node.argument), node);
    const named = names.reduce((value, name) => property(evaluator, value, name), module);
    return node.isTypeOf ? named : memberOfType(named);
  }
  if (!ts.isTypeLiteralNode(node) && !ts.isInterfaceDeclaration(node)) return undefined;
  return {
    kind: "namespace",
    member(name) {
      const found = node.members
        .filter(ts.isPropertySignature)
        .find((member) => keyOf(evaluator, member.name, frame) === name);
      return found?.type && evaluate(found.type);
    },
  };
}

function memberOfType(named: Value): Value {
  if (named.kind === "class") return { kind: "instance", of: named };
  return named.kind === "external" ? externalInstance(named, OF_TYPE) : named;
}
