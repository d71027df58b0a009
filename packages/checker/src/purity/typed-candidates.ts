// What the compiler's type checker can add, for a call that the evaluator cannot name.
import { resolve } from "node:path";
import { ts } from "../compiler.cjs";
import type { Evaluator } from "../evaluator/evaluator.js";
import { property } from "../evaluator/properties.js";
import { OF_TYPE, optionsOf, RESULT, type Value } from "../evaluator/values.js";
import { packageOf } from "../files/specifiers.js";
import type { TypeDeclaration } from "../files/typed-program.js";
import { accessedName, isAccess, isFunction, nodeAt, unwrap } from "../syntax/nodes.js";

/** Whether the evaluator knows what a callee is, so that its type can add nothing. */
export function isNamed(callee: Value): boolean {
  if (callee.kind !== "external")
    return callee.kind === "class" || (callee.kind === "function" && !!callee.node.body);
  const { module, path } = callee;
  const made = path.findIndex((step) => step === RESULT || step === OF_TYPE);
  const isBuiltInMethod = module === null && made === path.length - 2 && `${path[0]}` in globalThis;
  return made === -1 || isBuiltInMethod;
}

/** What an expression may be, by its own type or by that of the nearest object that it is read from. */
export function typedCandidatesOf(evaluator: Evaluator, expression: ts.Node): Value[] {
  const node = unwrap(expression);
  const key = isAccess(node) ? accessedName(node) : undefined;
  // A client is known by its own type, and not by those of its parts: `prisma` in `prisma.user`.
  const members =
    isAccess(node) && key !== undefined
      ? typedCandidatesOf(evaluator, node.expression)
          .flatMap((owner) => optionsOf(property(evaluator, owner, key)))
          .filter(({ kind }) => kind !== "unknown")
      : [];
  if (members.some(({ kind }) => kind === "function")) return members;
  const declarations = evaluator.program.typeDeclarationsOf(expression);
  return [...members, ...declarations.flatMap((found) => valueOf(evaluator, found) ?? [])];
}

function valueOf(evaluator: Evaluator, { path, node }: TypeDeclaration): Value | undefined {
  const module = packageOf(path);
  if (module) {
    const isType = ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node);
    return isType && node.name
      ? { kind: "external", module, path: [node.name.text, OF_TYPE] }
      : undefined;
  }
  if (!ts.isClassLike(node) && !isFunction(node)) return undefined;
  const source = evaluator.program.open(resolve(path));
  const twin = "ast" in source && nodeAt(source.ast, node);
  const value = twin ? evaluator.evaluate(twin, undefined) : undefined;
  return value?.kind === "class" ? { kind: "instance", of: value } : value;
}
