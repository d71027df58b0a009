import { isBuiltin } from "node:module";
import { ts } from "../compiler.cjs";
import { argumentsOf } from "../evaluator/calls.js";
import type { Evaluator } from "../evaluator/evaluator.js";
import { elementsOf } from "../evaluator/properties.js";
import { type Frame, type Lazy, oneOf, unknown, type Value } from "../evaluator/values.js";
import { isAccess, lastName, unwrap } from "../syntax/nodes.js";
import { candidatesOf, whyUnresolved, wrappedIn } from "./candidates.js";
import { effectOfCall } from "./effects.js";
import { callsLogger } from "./logging.js";
import { isNamed, typedCandidatesOf } from "./typed-candidates.js";

/** `import(…)` loads a file as `require` does. */
const REQUIRE: Value = { kind: "external", module: null, path: ["require"] };
const TAKES_CALLBACK = /^(?:map|flatMap|forEach|filter|find|some|every|from|then)$/;

export type Invocation = ts.CallExpression | ts.NewExpression | ts.TaggedTemplateExpression;

export const isInvocation = (node: ts.Node): node is Invocation =>
  ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isTaggedTemplateExpression(node);

/** What one call in a hook may run. */
export interface Call {
  /** The callee as it is written. */
  readonly written: ts.Node;
  readonly callees: readonly Value[];
  /** The functions inside a callee that is a wrapper. */
  readonly wrapped: readonly Value[];
  readonly operands: readonly ts.Node[];
  readonly args: readonly Lazy[];
}

/** `undefined` for a call that runs nothing: `bind`, or loading a module that is built into Node. */
export function readInvocation(
  evaluator: Evaluator,
  node: Invocation,
  frame: Frame,
): Call | undefined {
  const isTagged = ts.isTaggedTemplateExpression(node);
  const written = unwrap(isTagged ? node.tag : node.expression);
  const operands = isTagged ? [] : [...(node.arguments ?? [])];
  const args = isTagged ? [] : argumentsOf(evaluator, node, frame);
  const method = isAccess(written) ? lastName(written) : undefined;
  if (method === "bind") return undefined;
  if (callsLogger(node)) return { written, callees: [], wrapped: [], operands, args };

  const isBorrowed = isAccess(written) && (method === "call" || method === "apply");
  const self = isBorrowed ? args.shift()?.() : undefined;
  const found = calleesOf(evaluator, isBorrowed ? written.expression : written, frame);
  const module = found.some(isRequire) ? args[0]?.() : undefined;
  if (module?.kind === "constant" && isBuiltin(String(module.value))) return undefined;
  const bind = (callee: Value): Value =>
    self && callee.kind === "function" ? { ...callee, self } : callee;
  const wrapped = found.flatMap(wrappedIn).map(bind);
  return { written, callees: found.map(bind), wrapped, operands, args };
}

function calleesOf(evaluator: Evaluator, written: ts.Node, frame: Frame): Value[] {
  if (written.kind === ts.SyntaxKind.ImportKeyword) return [REQUIRE];
  const callees = candidatesOf(evaluator, written, frame);
  const isKnown = (callee: Value): boolean =>
    isNamed(callee) || (callee.kind === "external" && effectOfCall(callee, 1) !== undefined);
  if (!evaluator.program.hasTypes || callees.some(isKnown)) return callees;
  return [...callees, ...typedCandidatesOf(evaluator, written)];
}

const isRequire = (callee: Value): boolean =>
  callee.kind === "external" && callee.module === null && callee.path.join() === "require";

/** The functions that a call is given, each with what it would get as its first argument. */
export function callbacksOf(
  evaluator: Evaluator,
  { written, operands }: Call,
  frame: Frame,
): { callback: Value; argument: Lazy; site: ts.Node }[] {
  const list =
    isAccess(written) && TAKES_CALLBACK.test(lastName(written) ?? "") && written.expression;
  const argument = (): Value => {
    const items = list && elementsOf(evaluator, evaluator.evaluate(list, frame));
    return items && items.length > 0 ? oneOf(items) : unknown("it is a callback's argument");
  };
  const isCallback = (value: Value): boolean =>
    value.kind === "function" || (!!list && (value.kind === "external" || !!whyUnresolved(value)));
  return operands.flatMap((site) =>
    candidatesOf(evaluator, site, frame)
      .filter(isCallback)
      .map((callback) => ({ callback, argument, site })),
  );
}
