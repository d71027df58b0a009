import { ts } from "../compiler.cjs";
import { passesTool } from "../evaluator/calls.js";
import type { Evaluator } from "../evaluator/evaluator.js";
import { lineageOf } from "../evaluator/lineage.js";
import { type ClassValue, originOf, type Value } from "../evaluator/values.js";
import { isClassName, lastName, unwrap } from "../syntax/nodes.js";
import { lookUp } from "../syntax/scopes.js";
import { hasSyntaxError, sourceOf } from "../syntax/source.js";
import type { Applications } from "./applications.js";

/** A class that the checked file answers for. */
export interface Subject {
  readonly value: ClassValue;
  /**
   * `"written"` in the file; `"declared"` by it, although written elsewhere; made by a call of a
   * mixin or factory, and then `"constructed"` or only `"made"`.
   */
  readonly role: "written" | "declared" | "constructed" | "made";
}

export function subjectsOf(evaluator: Evaluator, applications: Applications): Subject[] {
  const { entry } = evaluator.program;
  const roles = new Map<ClassValue, Subject["role"]>();
  const add = (value: Value, role: Subject["role"]): void => {
    if (value.kind === "class" && !roles.has(value)) roles.set(value, role);
  };
  const isMadeHere = (value: Value): boolean =>
    value.kind === "class" && value.frame !== undefined && sourceOf(originOf(value)) === entry;

  for (const node of entry.classes) add(evaluator.evaluate(node, undefined), "written");
  const addMade = (node: ts.Node, role: Subject["role"], isWorthIt: () => boolean): void =>
    evaluator.search(node, () => {
      const value = isWorthIt() && evaluator.evaluate(node, undefined);
      if (value && isMadeHere(value)) add(value, role);
    });
  for (const { expression: node } of entry.constructions)
    addMade(node, "constructed", () => isCallResult(node) && evaluator.program.mayLeadToUs(node));
  for (const call of entry.calls.filter(mayMakeTool))
    addMade(call, "made", () => entry.namesUs || passesTool(evaluator, call, undefined));
  for (const value of [...roles.keys()]) {
    evaluator.search(value.node, () => {
      for (const ancestor of lineageOf(evaluator, value).classes.filter(isMadeHere))
        add(ancestor, "made");
    });
  }
  applications.scan(entry);
  for (const application of evaluator.applications) {
    const { target } = application;
    if (sourceOf(originOf(application)) === entry)
      add(target, isMadeHere(target) ? "made" : "declared");
  }
  return [...roles]
    .filter(([value]) => !hasSyntaxError(value.node))
    .map(([value, role]) => ({ value, role }));
}

/** `f(…)`, or a variable that holds its result. */
function isCallResult(expression: ts.Node): boolean {
  const node = unwrap(expression);
  const [variable] = ts.isIdentifier(node) ? lookUp(node.text, node) : [];
  const initializer = variable && ts.isVariableDeclaration(variable) && variable.initializer;
  return ts.isCallExpression(initializer ? unwrap(initializer) : node);
}

/** `const Tool = f(…)`: a call whose result is named like a class. */
function mayMakeTool({ parent }: ts.CallExpression): boolean {
  return ts.isVariableDeclaration(parent) && isClassName(lastName(parent.name));
}
