import { ts } from "../compiler.cjs";
import { type ClassValue, originOf } from "../evaluator/values.js";
import { hasModifier, isAssignment, lastName, unwrap } from "../syntax/nodes.js";

/** The name that a person knows a class by: its own, or that of the variable that holds it. */
export function nameNodeOf(subject: ClassValue): ts.Node | undefined {
  const origin = originOf(subject);
  if (ts.isClassLike(origin) && origin.name) return origin.name;
  let holder = origin.parent;
  while (unwrap(holder) !== holder || ts.isCallExpression(holder)) holder = holder.parent;
  if (ts.isVariableDeclaration(holder) || ts.isPropertyAssignment(holder)) return holder.name;
  return isAssignment(holder) && lastName(holder.left) !== "exports" ? holder.left : undefined;
}

export function classNameOf(subject: ClassValue): string {
  const node = nameNodeOf(subject) ?? subject.node.name;
  const name = node && (ts.isStringLiteral(node) ? node.text : lastName(node));
  return (
    name ??
    (hasModifier(subject.node, ts.SyntaxKind.DefaultKeyword) ? "default" : "An anonymous class")
  );
}

/** Where a finding about a whole class points: its name, or else its `class` keyword. */
export function anchorOf(subject: ClassValue): ts.Node {
  const origin = originOf(subject);
  const keyword = (): ts.Node | undefined =>
    origin.getChildren().find(({ kind }) => kind === ts.SyntaxKind.ClassKeyword);
  return nameNodeOf(subject) ?? keyword() ?? origin;
}
