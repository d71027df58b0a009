import { ts } from "../compiler.cjs";
import { isAccess, quote, unwrap, valueNodeOf } from "../syntax/nodes.js";
import { lookUp } from "../syntax/scopes.js";
import { assignmentsTo } from "../syntax/search.js";
import { sourceOf } from "../syntax/source.js";
import { call } from "./calls.js";
import { namespaceOf } from "./declarations.js";
import type { Evaluator } from "./evaluator.js";
import { inheritedMember } from "./members.js";
import { exportedBeside, starredExport } from "./modules.js";
import {
  type ClassValue,
  type Code,
  constant,
  type External,
  type Frame,
  frameAround,
  isNullish,
  type Literal,
  oneOf,
  optionsOf,
  settle,
  unknown,
  unresolved,
  type Value,
} from "./values.js";

/** The key in an access, or in a member's name; `undefined` if it is computed at run time. */
export function keyOf(
  evaluator: Evaluator,
  node: ts.Node,
  frame: Frame | undefined,
): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  if (ts.isMemberName(node) || ts.isLiteralExpression(node)) return node.text;
  const expression = ts.isElementAccessExpression(node)
    ? node.argumentExpression
    : ts.isComputedPropertyName(node) && node.expression;
  const key = expression && settle(evaluator.evaluate(expression, frame));
  return key && key.kind === "constant" ? String(key.value) : undefined;
}

/** `owner[name]`, with a getter's result in place of the getter. */
export function property(evaluator: Evaluator, owner: Value, name: string): Value {
  const value = ownProperty(evaluator, owner, name);
  if (value?.kind === "function" && ts.isGetAccessor(value.node)) {
    const holder = owner.kind === "instance" ? owner.of : "node" in owner ? owner : value;
    const key = `get ${owner.kind} ${name}`;
    return evaluator.member(holder as Code, key, () => call(evaluator, value, [], value));
  }
  if (value) return value;
  if (owner.kind === "namespace" && owner.lack) return unresolved(owner.lack(name));
  const isComplete = owner.kind === "literal" && ts.isObjectLiteralExpression(owner.node);
  return isComplete
    ? constant(undefined)
    : unknown(`no property ${JSON.stringify(name)} can be found`);
}

/** A member as it is written, or `undefined` if the owner shows none. */
export function ownProperty(evaluator: Evaluator, owner: Value, name: string): Value | undefined {
  switch (owner.kind) {
    case "namespace":
      return owner.member(name);
    case "literal":
      return evaluator.member(owner, name, () =>
        bound(literalProperty(evaluator, owner, name), owner),
      );
    case "instance":
      return bound(inheritedMember(evaluator, owner.of, name, "instance"), owner);
    case "class":
      return (
        bound(inheritedMember(evaluator, owner, name, "static"), owner) ??
        mergedMember(evaluator, owner, name) ??
        exportedBeside(evaluator, owner, name)
      );
    case "function":
      return exportedBeside(evaluator, owner, name);
    case "external":
      return externalProperty(evaluator, owner, name);
    case "choice":
      return oneOf(
        owner.options
          .filter((option) => !isNullish(option))
          .map((option) => property(evaluator, option, name)),
      );
    case "unknown": {
      const { cause, parameter, likely } = owner;
      return unknown(cause, {
        parameter,
        unresolved: owner.unresolved,
        likely: likely && (() => property(evaluator, likely(), name)),
      });
    }
    default:
      return undefined;
  }
}

export const bound = (value: Value | undefined, self: Value): Value | undefined =>
  value?.kind === "function" && !value.self ? { ...value, self } : value;

/** A member of a namespace that has the class's name. */
function mergedMember(
  evaluator: Evaluator,
  { node, frame }: ClassValue,
  name: string,
): Value | undefined {
  const blocks = node.name ? lookUp(node.name.text, node).filter(ts.isModuleDeclaration) : [];
  return namespaceOf(evaluator, blocks, frame).member(name);
}

function externalProperty(evaluator: Evaluator, owner: External, name: string): External {
  const { open } = owner;
  // Interop makes a package and its default export hard to tell apart, and nothing here needs to.
  const path = name === "default" && owner.path.length === 0 ? [] : [...owner.path, name];
  return {
    ...owner,
    path,
    madeFrom: undefined,
    open: open && (() => property(evaluator, open(), name)),
  };
}

function literalProperty(evaluator: Evaluator, owner: Literal, name: string): Value | undefined {
  const { node, frame } = owner;
  if (ts.isArrayLiteralExpression(node))
    return /^\d+$/.test(name) ? elementsOf(evaluator, owner)?.[Number(name)] : undefined;
  const [write, ...more] = assignmentsTo(sourceOf(node), name).filter(
    ({ left }) =>
      isAccess(left) && evaluator.evaluate(left.expression, frameAround(left, frame)) === owner,
  );
  const written = writtenProperty(evaluator, node.properties, frame, name);
  if (!write) return written;
  const likely = (): Value => evaluator.evaluate(write.right, frameAround(write, frame));
  // `const kit = {}; kit.Base = …` builds an object in steps.
  const isStep = !written && more.length === 0 && ts.isSourceFile(write.parent.parent);
  return isStep ? likely() : unknown(`${quote(write.left)} is assigned later`, { likely });
}

/** The value that the last of an object literal's members to have a key gives it. */
function writtenProperty(
  evaluator: Evaluator,
  members: readonly ts.ObjectLiteralElementLike[],
  frame: Frame | undefined,
  name: string,
): Value | undefined {
  for (const [index, member] of [...members.entries()].reverse()) {
    if (ts.isSpreadAssignment(member)) {
      const values = spreadProperties(evaluator, member, frame, name);
      if (!values.some(Boolean)) continue;
      const earlier =
        values.includes(undefined) &&
        writtenProperty(evaluator, members.slice(0, index), frame, name);
      return oneOf(values.map((value) => value ?? (earlier || constant(undefined))));
    }
    const key = keyOf(evaluator, member.name, frame);
    if (key === undefined) return unknown(`the key ${quote(member.name)} is computed at run time`);
    if (key !== name || ts.isSetAccessor(member)) continue;
    return evaluator.evaluate(valueNodeOf(member), frame);
  }
  return undefined;
}

/** The property in each object that a spread may copy. `...(test && object)` may copy none. */
function spreadProperties(
  evaluator: Evaluator,
  { expression }: ts.SpreadAssignment,
  frame: Frame | undefined,
  name: string,
): (Value | undefined)[] {
  const node = unwrap(expression);
  const isGuarded =
    ts.isBinaryExpression(node) &&
    node.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken;
  const test = isGuarded ? evaluator.evaluate(node.left, frame) : constant(true);
  if (test.kind === "constant" && !test.value) return [];
  const values = optionsOf(evaluator.evaluate(isGuarded ? node.right : node, frame)).map(
    (object) =>
      object.kind === "external" && object.module !== null && object.path.length === 0
        ? starredExport(evaluator, object, name)
        : ownProperty(evaluator, object, name),
  );
  return test.kind === "constant" ? values : [...values, undefined];
}

/** The elements of an array literal or a rest parameter, if the value is one. */
export function elementsOf(evaluator: Evaluator, array: Value): Value[] | undefined {
  if (array.kind === "namespace") return array.elements?.();
  if (array.kind !== "literal" || !ts.isArrayLiteralExpression(array.node)) return undefined;
  const { elements } = array.node;
  return elements.some(ts.isSpreadElement)
    ? undefined
    : elements.map((element) => evaluator.evaluate(element, array.frame));
}
