import { ts } from "../compiler.cjs";
import {
  accessedName,
  baseExpression,
  hasModifier,
  isAccess,
  isFunction,
  isStatic,
  lastName,
} from "../syntax/nodes.js";
import { assignmentsTo, callsTo } from "../syntax/search.js";
import { sourceOf } from "../syntax/source.js";
import type { Evaluator } from "./evaluator.js";
import { thisOwner } from "./expressions.js";
import { lineageOf } from "./lineage.js";
import { keyOf, ownProperty } from "./properties.js";
import {
  type ClassValue,
  type Code,
  externalInstance,
  frameAround,
  OF_TYPE,
  oneOf,
  type Value,
} from "./values.js";

/** One place where a class gets a member. */
export interface Member extends Code {
  readonly owner: ClassValue;
  /** What to point at. */
  readonly name: ts.Node;
  /**
   * `"field"` is on the instance once it is constructed, and `"later"` is assigned by a method.
   * `"type"` is only declared: nothing is emitted for it.
   */
  readonly placement: "prototype" | "field" | "later" | "static" | "type";
}

/** Every definition of `name` in a class itself, the last one first. */
export function ownMembers(evaluator: Evaluator, owner: ClassValue, name: string): Member[] {
  return [
    ...writtenMembers(evaluator, owner, name),
    ...assignedMembers(evaluator, owner, name),
  ].reverse();
}

/** The value of an instance's or a class's member, wherever in the lineage it is defined. */
export function inheritedMember(
  evaluator: Evaluator,
  start: ClassValue,
  name: string,
  side: "instance" | "static",
): Value | undefined {
  return evaluator.member(start, `${side} ${name}`, () => findMember(evaluator, start, name, side));
}

function findMember(
  evaluator: Evaluator,
  start: ClassValue,
  name: string,
  side: "instance" | "static",
): Value | undefined {
  const { classes, base } = visibleAncestry(evaluator, start, side);
  const members = classes.flatMap((owner) => ownMembers(evaluator, owner, name));
  const evaluate = ({ node, frame }: Member): Value => evaluator.evaluate(node, frame);
  const placed = (...placements: Member["placement"][]): Member[] =>
    members.filter(({ placement }) => placements.includes(placement));

  const fields = side === "instance" ? placed("field", "later") : [];
  const [nearest] =
    side === "static"
      ? placed("static")
      : [...placed("prototype").filter(({ node }) => !ts.isSetAccessor(node)), ...placed("type")];
  if (fields.length === 0)
    return nearest ? evaluate(nearest) : base && ownProperty(evaluator, base, name);
  // A subclass's field replaces its parent's, but a declaration and its assignments add up.
  const owner = fields[0]?.owner;
  const own = fields.filter((field) => field.owner === owner);
  const assigned = own.filter(
    ({ node }) => !ts.isPropertyDeclaration(node) || node.initializer || node.type,
  );
  return oneOf(
    [...assigned, ...(nearest && isFunction(nearest.node) ? [nearest] : [])].map(evaluate),
  );
}

/**
 * The classes to look in for a member, and what stands for the rest. A package's class is known by
 * its name, as in `extends PrismaClient`: its declaration file would not show what a method does.
 */
function visibleAncestry(
  evaluator: Evaluator,
  start: ClassValue,
  side: "instance" | "static",
): { classes: readonly ClassValue[]; base?: Value } {
  const { classes, root } = lineageOf(evaluator, start);
  if (side === "static" || root === "ours" || root === "framework") return { classes };
  for (const [index, { node, frame }] of classes.entries()) {
    const expression = baseExpression(node);
    const base = expression && evaluator.evaluate(expression, frame);
    if (base?.kind === "external")
      return { classes: classes.slice(0, index + 1), base: externalInstance(base, OF_TYPE) };
    if (base?.kind === "unknown" && base.unresolved) return { classes, base };
  }
  return { classes };
}

function writtenMembers(evaluator: Evaluator, owner: ClassValue, name: string): Member[] {
  const { node: declaration, frame } = owner;
  return declaration.members
    .flatMap((member): (ts.ClassElement | ts.ParameterDeclaration)[] =>
      ts.isConstructorDeclaration(member)
        ? member.parameters.filter((parameter) =>
            ts.isParameterPropertyDeclaration(parameter, member),
          )
        : [member],
    )
    .flatMap((node) =>
      node.name && keyOf(evaluator, node.name, frame) === name
        ? [{ owner, node, frame, name: node.name, placement: placementOf(node) }]
        : [],
    );
}

function placementOf(node: ts.ClassElement | ts.ParameterDeclaration): Member["placement"] {
  const has = (kind: ts.SyntaxKind): boolean => hasModifier(node, kind);
  if (isStatic(node)) return "static";
  if (has(ts.SyntaxKind.AbstractKeyword) || has(ts.SyntaxKind.DeclareKeyword)) return "type";
  if (!isFunction(node)) return "field";
  const isPublished = isAmbient(node.parent) && !node.questionToken;
  return node.body || isPublished ? "prototype" : "type";
}

/** Whether a class is only described here, as in a declaration file. */
export function isAmbient(node: ts.Node): boolean {
  return (
    node.getSourceFile().isDeclarationFile ||
    ts.findAncestor(node, (at) => hasModifier(at, ts.SyntaxKind.DeclareKeyword)) !== undefined
  );
}

/** `this.x = …`, `Tool.x = …`, `Tool.prototype.x = …` and `Object.assign(Tool.prototype, …)`. */
function assignedMembers(evaluator: Evaluator, owner: ClassValue, name: string): Member[] {
  const file = sourceOf(owner.node);
  const members: Member[] = [];
  for (const { left, right } of assignmentsTo(file, name)) {
    const placement = isAccess(left) && placementOn(evaluator, owner, left.expression);
    if (placement)
      members.push({
        owner,
        node: right,
        frame: frameAround(right, owner.frame),
        name: left,
        placement,
      });
  }
  for (const {
    expression,
    arguments: [target, ...sources],
  } of callsTo(file, "assign").filter(isOnObject)) {
    const placement = target && placementOn(evaluator, owner, target);
    if (!placement) continue;
    for (const source of sources) {
      const value = ownProperty(
        evaluator,
        evaluator.evaluate(source, frameAround(source, owner.frame)),
        name,
      );
      if (value?.kind === "function")
        members.push({ owner, node: value.node, frame: value.frame, name: expression, placement });
    }
  }
  return members;
}

const isOnObject = ({ expression }: ts.CallExpression): boolean =>
  isAccess(expression) && lastName(expression.expression) === "Object";

function placementOn(
  evaluator: Evaluator,
  owner: ClassValue,
  target: ts.Expression,
): Member["placement"] | undefined {
  const isOwner = (node: ts.Node): boolean =>
    ts.isIdentifier(node) && evaluator.evaluate(node, frameAround(node, owner.frame)) === owner;
  if (target.kind === ts.SyntaxKind.ThisKeyword) {
    const member = thisOwner(target);
    if (member?.parent !== owner.node) return undefined;
    if (isStatic(member)) return "static";
    return ts.isConstructorDeclaration(member) ? "field" : "later";
  }
  if (isAccess(target) && accessedName(target) === "prototype")
    return isOwner(target.expression) ? "prototype" : undefined;
  return isOwner(target) ? "static" : undefined;
}
