import { ts } from "ts-morph";
import { argumentsOf } from "../meaning/calls.js";
import type { Evaluator } from "../meaning/evaluator.js";
import { thisOwner, thisValue } from "../meaning/expressions.js";
import { lineageOf } from "../meaning/lineage.js";
import { inheritedMember } from "../meaning/members.js";
import { bound, keyOf, ownProperty } from "../meaning/properties.js";
import {
  type Frame,
  frameAround,
  type FunctionValue,
  type Lazy,
  optionsOf,
  type Value,
} from "../meaning/values.js";
import {
  type Access,
  isAccess,
  isAssignment,
  isFunction,
  lastName,
  unwrap,
} from "../syntax/nodes.js";
import {
  type Effect,
  effectOfCall,
  effectOfSpelling,
  MUTATING_FUNCTIONS,
  MUTATORS,
} from "./effects.js";
import { isToolState } from "./tool-state.js";

const MAX_CALL_DEPTH = 40;
const MAX_FOLLOWED_CALLS = 5000;
const MAX_VISITS = 4;

/** An effect, and the way to it: first the code in the hook, and last the code that has it. */
export interface Trace {
  readonly effect: Effect;
  readonly path: readonly ts.Node[];
}

type Invocation = ts.CallExpression | ts.NewExpression | ts.TaggedTemplateExpression;

/** Walks a hook, and every function of the project that it calls, looking for effects. */
export class EffectTracer {
  readonly traces: Trace[] = [];
  /** The call at which it had to give up, if it did. */
  gaveUpAt: ts.Node | undefined;
  readonly #stack: { readonly site: ts.Node; readonly callee: ts.Node }[] = [];
  readonly #root: Frame;
  /** How often each call was followed on the way from the present call in the hook. */
  readonly #visits = new Map<ts.Node, number>();
  #followed = 0;

  constructor(
    private readonly evaluator: Evaluator,
    hook: FunctionValue,
  ) {
    const args = hook.node.parameters.map(
      (parameter) => () => evaluator.evaluate(parameter, hook.frame),
    );
    this.#root = { callee: hook, args, site: { node: hook.node, frame: undefined } };
    this.#walkFunction(hook.node, this.#root);
  }

  #walkFunction({ parameters, body }: ts.FunctionLikeDeclaration, frame: Frame): void {
    // A default is evaluated only when its argument is left out.
    for (const { initializer } of parameters.slice(frame.args.length))
      if (initializer) this.#walk(initializer, frame);
    if (body) this.#walk(body, frame);
  }

  #walk(node: ts.Node, frame: Frame): void {
    // A nested function runs when it is called or passed on, not where it is written.
    if (
      isFunction(node) ||
      ts.isClassLike(node) ||
      (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node))
    )
      return;
    const written = writeTarget(node);
    if (written) this.#checkWrite(written, node, frame);
    if (
      ts.isCallExpression(node) ||
      ts.isNewExpression(node) ||
      ts.isTaggedTemplateExpression(node)
    )
      this.#checkCall(node, frame);
    else if (isAccess(node)) this.#followGetter(node, frame);
    ts.forEachChild(node, (child) => this.#walk(child, frame));
  }

  #checkWrite(target: ts.Node, write: ts.Node, frame: Frame): void {
    if (accessesIn(target).some(({ expression }) => isToolState(expression, frame, this.#root)))
      this.#record("write", write);
  }

  #checkCall(node: Invocation, frame: Frame): void {
    const written = unwrap(ts.isTaggedTemplateExpression(node) ? node.tag : node.expression);
    if (written.kind === ts.SyntaxKind.ImportKeyword) return this.#record("file", node);
    const operands = ts.isTaggedTemplateExpression(node) ? [] : [...(node.arguments ?? [])];
    const args = ts.isTaggedTemplateExpression(node)
      ? []
      : argumentsOf(this.evaluator, node, frame);
    const method = isAccess(written) ? lastName(written) : undefined;
    if (method === "bind") return;

    const isBorrowed = isAccess(written) && (method === "call" || method === "apply");
    const self = isBorrowed ? args.shift()?.() : undefined;
    const callees = this.#candidates(isBorrowed ? unwrap(written.expression) : written, frame);
    for (const callee of callees)
      this.#invoke(
        self && callee.kind === "function" ? { ...callee, self } : callee,
        args,
        node,
        frame,
      );
    if (callees.some(({ kind }) => kind === "function" || kind === "class")) return;

    // We cannot see inside the callee, so a function that it is given counts as called.
    for (const operand of operands) {
      const element = (): Value => ({ kind: "unknown", cause: "it is a callback's argument" });
      const callbacks = this.#candidates(unwrap(operand), frame).filter(
        ({ kind }) => kind === "function" || (kind === "external" && isCallbackOf(method)),
      );
      for (const callback of callbacks) this.#invoke(callback, [element], operand, frame);
    }
    this.#checkSpelling(node, written, callees, frame);
  }

  #checkSpelling(
    node: Invocation,
    written: ts.Node,
    callees: readonly Value[],
    frame: Frame,
  ): void {
    if (!isAccess(written) || !ts.isCallExpression(node)) return;
    const method = lastName(written) ?? "";
    const externals = callees.filter((callee) => callee.kind === "external");
    // A package's `add` or `set` often returns a copy.
    const isBuiltIn = externals.every(({ module }) => module === null);
    const changed = externals.some(({ path }) => MUTATING_FUNCTIONS.has(path.join(".")))
      ? node.arguments[0]
      : isBuiltIn && MUTATORS.has(method) && written.expression;
    if (changed && isToolState(changed, frame, this.#root)) this.#record("write", node);
    const effect = externals.length === 0 && effectOfSpelling(receiversOf(written), method);
    if (effect) this.#record(effect, node);
  }

  #invoke(callee: Value, args: readonly Lazy[], site: ts.Node, frame: Frame): void {
    if (callee.kind === "external") {
      const effect = effectOfCall(callee, args.length);
      if (effect) this.#record(effect, site);
    } else if (callee.kind === "function") {
      this.#follow(callee, args, site, frame);
    } else if (callee.kind === "class" && ts.isNewExpression(site)) {
      const self: Value = { kind: "instance", of: callee };
      for (const link of lineageOf(this.evaluator, callee).classes) {
        const node = link.node.members.filter(ts.isConstructorDeclaration).at(-1);
        if (node)
          this.#follow(
            { kind: "function", node, frame: link.frame, self },
            link === callee ? args : [],
            site,
            frame,
          );
      }
    }
  }

  #followGetter(node: Access, frame: Frame): void {
    const key = keyOf(this.evaluator, node, frame);
    if (key === undefined) return;
    for (const owner of this.#candidates(unwrap(node.expression), frame)) {
      const member = ownProperty(this.evaluator, owner, key);
      if (member?.kind === "function" && ts.isGetAccessor(member.node))
        this.#follow(member, [], node, frame);
    }
  }

  #follow(callee: FunctionValue, args: readonly Lazy[], site: ts.Node, frame: Frame): void {
    const stack = this.#stack;
    if (
      callee.node === this.#root.callee.node ||
      stack.some((entry) => entry.callee === callee.node)
    )
      return;
    if (stack.length === 0) this.#visits.clear();
    const visits = (this.#visits.get(site) ?? 0) + 1;
    this.#visits.set(site, visits);
    // Helpers that share helpers have exponentially many paths, and plain data changes no effect.
    if (visits > MAX_VISITS && args.every((argument) => isPlainData(argument()))) return;
    if (stack.length >= MAX_CALL_DEPTH || ++this.#followed > MAX_FOLLOWED_CALLS) {
      this.gaveUpAt ??= stack[0]?.site ?? site;
      return;
    }
    stack.push({ site, callee: callee.node });
    this.#walkFunction(callee.node, { callee, args, site: { node: site, frame } });
    stack.pop();
  }

  #record(effect: Effect, node: ts.Node): void {
    this.traces.push({ effect, path: [...this.#stack.map(({ site }) => site), node] });
  }

  /** What an expression may be, going by its type or default where its value is unknown. */
  #candidates(node: ts.Node, frame: Frame): Value[] {
    const expand = (value: Value, depth: number): Value[] =>
      optionsOf(value).flatMap((option) =>
        option.kind === "unknown" && option.likely && depth < 8
          ? expand(option.likely(), depth + 1)
          : [option],
      );
    const isSuper = isAccess(node) && node.expression.kind === ts.SyntaxKind.SuperKeyword;
    const value = isSuper ? this.#superMember(node, frame) : this.evaluator.evaluate(node, frame);
    return value ? expand(value, 0) : [];
  }

  #superMember(node: Access, frame: Frame): Value | undefined {
    const { evaluator } = this;
    const holder = thisOwner(node)?.parent;
    const owner = holder && evaluator.evaluate(holder, frameAround(holder, frame));
    const parent = owner?.kind === "class" && lineageOf(evaluator, owner).classes[1];
    const key = keyOf(evaluator, node, frame);
    return parent && key
      ? bound(
          inheritedMember(evaluator, parent, key, "instance"),
          thisValue(evaluator, node, frame),
        )
      : undefined;
  }
}

const isPlainData = ({ kind }: Value): boolean => kind === "constant" || kind === "unknown";

const isCallbackOf = (method = ""): boolean =>
  /^(?:map|flatMap|forEach|filter|find|some|every|from|then)$/.test(method);

function writeTarget(node: ts.Node): ts.Node | undefined {
  if (isAssignment(node)) return node.left;
  if (ts.isDeleteExpression(node)) return node.expression;
  if (!ts.isPrefixUnaryExpression(node) && !ts.isPostfixUnaryExpression(node)) return undefined;
  return node.operator === ts.SyntaxKind.PlusPlusToken ||
    node.operator === ts.SyntaxKind.MinusMinusToken
    ? node.operand
    : undefined;
}

/** The properties that an assignment's left side writes, through any destructuring. */
function accessesIn(target: ts.Node): Access[] {
  const node = unwrap(target);
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap(accessesIn);
  if (ts.isObjectLiteralExpression(node))
    return node.properties
      .filter(ts.isPropertyAssignment)
      .flatMap(({ initializer }) => accessesIn(initializer));
  return isAccess(node) ? [node] : [];
}

/** `db` and `users` in `this.db.users.findMany`. */
function receiversOf({ expression }: Access): string[] {
  const node = unwrap(expression);
  return [lastName(node) ?? "", ...(isAccess(node) ? receiversOf(node) : [])];
}
