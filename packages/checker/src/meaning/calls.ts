import { ts } from "ts-morph";
import {
  isAccess,
  isClassName,
  lastName,
  quote,
  returnedExpressions,
  unwrap,
} from "../syntax/nodes.js";
import { lookUp } from "../syntax/scopes.js";
import { sourceOf } from "../syntax/source.js";
import { isDecorateHelper } from "./declarations.js";
import type { Evaluator } from "./evaluator.js";
import { importModule, requireModule } from "./modules.js";
import { elementsOf, ownProperty } from "./properties.js";
import {
  callChain,
  type Code,
  constant,
  type Declarer,
  type External,
  type Frame,
  frameAround,
  type FunctionValue,
  isOurs,
  type Lazy,
  oneOf,
  optionsOf,
  RESULT,
  settle,
  unknown,
  type Value,
} from "./values.js";

/** Calls whose result stands for their first argument. */
const PASS_THROUGH = new Set(["Object.freeze", "Object.seal", "structuredClone", "promisify"]);
const INTEROP_HELPER = /^_+(?:import(?:Star|Default)|toESM|interop)/;

export function argumentsOf(
  evaluator: Evaluator,
  node: ts.CallExpression | ts.NewExpression,
  frame: Frame | undefined,
): Lazy[] {
  return [...(node.arguments ?? [])].map((argument) => () => evaluator.evaluate(argument, frame));
}

export function callValue(
  evaluator: Evaluator,
  node: ts.CallExpression,
  frame: Frame | undefined,
): Value {
  const args = argumentsOf(evaluator, node, frame);
  const site = { node, frame };
  return (
    builtInResult(evaluator, site, args) ??
    call(evaluator, evaluator.evaluate(node.expression, frame), args, site)
  );
}

/** The calls that are recognized by their spelling. */
function builtInResult(
  evaluator: Evaluator,
  site: Code<ts.CallExpression>,
  args: readonly Lazy[],
): Value | undefined {
  const { node, frame } = site;
  const [first, second] = args;
  const callee = unwrap(node.expression);
  const name = lastName(callee) ?? "";
  if (!first) return undefined;
  if (callee.kind === ts.SyntaxKind.ImportKeyword) return importModule(evaluator, first(), node);
  if (INTEROP_HELPER.test(name)) return first();
  if (second && isDecorateHelper(node)) {
    for (const decorator of elementsOf(evaluator, first())?.reverse() ?? [])
      call(evaluator, decorator, [second], site);
    return second();
  }
  if (!isAccess(callee)) return undefined;
  if (name === "bind") return evaluator.evaluate(callee.expression, frame);
  if (name !== "forEach" && name !== "map") return undefined;
  const elements = elementsOf(evaluator, evaluator.evaluate(callee.expression, frame));
  for (const element of elements?.filter(isClass) ?? [])
    call(evaluator, first(), [() => element], site);
  return undefined;
}

/** The result of a call. If it puts our decorator on a class, the evaluator records that. */
export function call(
  evaluator: Evaluator,
  callee: Value,
  args: readonly Lazy[],
  site: Code,
): Value {
  switch (callee.kind) {
    case "declarer":
      return apply(evaluator, callee, args[0]?.() ?? constant(undefined), site);
    case "function":
      return callFunction(evaluator, callee, args, site);
    case "external":
      return callExternal(evaluator, callee, args, site);
    case "choice":
      return oneOf(callee.options.map((option) => call(evaluator, option, args, site)));
    case "unknown": {
      const { cause, parameter, likely } = callee;
      return unknown(cause, {
        parameter,
        madeFrom: args,
        likely: likely && (() => call(evaluator, likely(), args, site)),
      });
    }
    default:
      return unknown(`${quote(site.node)} is computed at run time`, { madeFrom: args });
  }
}

function apply(evaluator: Evaluator, declarer: Declarer, argument: Value, site: Code): Value {
  for (const target of optionsOf(settle(argument))) {
    evaluator.applications.push({ node: site.node, frame: site.frame, declarer, target });
  }
  return argument;
}

function callExternal(
  evaluator: Evaluator,
  callee: External,
  args: readonly Lazy[],
  site: Code,
): Value {
  const [first] = args;
  if (isOurs(callee, "InjectPrompt")) {
    const declarer: Declarer = { kind: "declarer", node: site.node, frame: site.frame, args };
    // Used bare, it receives the class where the declaration should be.
    return first && isClass(first()) ? apply(evaluator, declarer, first(), site) : declarer;
  }
  const name = callee.path.join(".");
  if (first && PASS_THROUGH.has(name)) return first();
  if (first && (name === "require" || name === `createRequire.${RESULT}`))
    return requireModule(evaluator, first(), site.node);
  if (first && name === "Object.assign") return assigned(evaluator, first, args);

  const result = { ...callee, path: [...callee.path, RESULT] };
  if (!callee.open) return result;
  let inside: Value | undefined;
  const open = (): Value => (inside ??= call(evaluator, settle(callee), args, site));
  // A package may pass our decorator on, under any name.
  return callee.file && evaluator.program.usesUs(callee.file) ? open() : { ...result, open };
}

function assigned(evaluator: Evaluator, target: Lazy, parts: readonly Lazy[]): Value {
  if (target().kind !== "literal") return target();
  return {
    kind: "namespace",
    member: (name) =>
      parts.map((part) => ownProperty(evaluator, part(), name)).findLast(Boolean) ??
      constant(undefined),
  };
}

function callFunction(
  evaluator: Evaluator,
  callee: FunctionValue,
  args: readonly Lazy[],
  site: Code,
): Value {
  const { node } = callee;
  if (!node.body)
    return unknown(`the body of ${quote(node.name ?? node)} is not in ${sourceOf(node).path}`, {
      madeFrom: args,
    });
  if (callChain(site).some(({ frame }) => frame?.callee.node === node))
    return unknown(`${quote(site.node)} is recursive`, { madeFrom: args });

  const frame = { callee, args, site };
  if (args.some((argument) => isClass(argument()))) runCallsOnClasses(evaluator, node, frame);
  return oneOf(
    returnedExpressions(node).map((expression) => evaluator.evaluate(expression, frame)),
  );
}

export function construct(callee: Value): Value {
  if (callee.kind === "class") return { kind: "instance", of: callee };
  if (callee.kind !== "external") return unknown("it is constructed at run time");
  return {
    kind: "external",
    module: callee.module,
    path: [...callee.path, RESULT],
    file: callee.file,
  };
}

const isClass = (value: Value): boolean => optionsOf(value).some(({ kind }) => kind === "class");

/** Evaluates the calls within `scope` that may hand a class to our decorator, so that they are recorded. */
export function runCallsOnClasses(
  evaluator: Evaluator,
  scope: ts.Node,
  frame: Frame | undefined,
): void {
  const { calls, namesUs } = sourceOf(scope);
  for (const node of calls) {
    if (node.pos < scope.pos || node.end > scope.end || !mayPassClass(node, frame)) continue;
    const around = frameAround(node, frame);
    if (namesUs || passesClass(evaluator, node, around)) evaluator.evaluate(node, around);
  }
}

export function passesClass(
  evaluator: Evaluator,
  node: ts.CallExpression,
  frame: Frame | undefined,
): boolean {
  return node.arguments.some(
    (argument) =>
      mayBeClass(unwrap(argument), frame) && isClass(evaluator.evaluate(argument, frame)),
  );
}

/** By spelling alone, because following a name may mean parsing another file. */
function mayPassClass(node: ts.CallExpression, frame: Frame | undefined): boolean {
  const callee = unwrap(node.expression);
  if (ts.isCallExpression(callee) || (isAccess(callee) && lastName(callee) === "forEach"))
    return true;
  if (isAccess(callee) && ts.isArrayLiteralExpression(unwrap(callee.expression))) return true;
  return node.arguments.some((argument) => mayBeClass(unwrap(argument), frame));
}

function mayBeClass(node: ts.Node, frame: Frame | undefined): boolean {
  if (ts.isClassExpression(node) || isClassName(lastName(node))) return true;
  if (ts.isCallExpression(node))
    return node.arguments.some((argument) => mayBeClass(unwrap(argument), frame));
  if (node.kind === ts.SyntaxKind.ThisKeyword)
    return ts.findAncestor(node, ts.isClassStaticBlockDeclaration) !== undefined;
  const [declaration] = ts.isIdentifier(node) ? lookUp(node.text, node) : [];
  if (!declaration) return false;
  if (ts.isParameter(declaration)) return frame !== undefined;
  if (!ts.isVariableDeclaration(declaration)) return ts.isClassLike(declaration);
  const isClassExpression = ts.isClassExpression(unwrap(declaration.initializer ?? declaration));
  return isClassExpression || ts.isForOfStatement(declaration.parent.parent);
}
