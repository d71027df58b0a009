import { attempt } from "../attempt.js";
import { ts } from "../compiler.cjs";
import type { Evaluator } from "../evaluator/evaluator.js";
import { lineageOf } from "../evaluator/lineage.js";
import type { ClassValue, Frame, FunctionValue, Lazy, Value } from "../evaluator/values.js";
import { isAccess, isFunction, isStatic } from "../syntax/nodes.js";
import { gettersOf, whyUnresolved } from "./candidates.js";
import { type Effect, effectOfCall, effectOfSpelling } from "./effects.js";
import { callbacksOf, type Invocation, isInvocation, readInvocation } from "./invocation.js";
import { CONTEXT, liveParts } from "./live-code.js";
import { isLogger, isLogOutput, looksLikeLogging } from "./logging.js";
import { isInClosure, stateBehind } from "./tool-state.js";
import { objectChangedBy, objectsWrittenBy, variablesWrittenBy } from "./writes.js";

const MAX_CALL_DEPTH = 40;
const MAX_FOLLOWED_CALLS = 5000;
const MAX_VISITS = 4;
const MAX_CHAIN_LINKS = 1000;

/** An effect, or a reason why the walk could not go on. */
type Observation =
  | { readonly effect: Effect; readonly isGuess?: boolean }
  | { readonly effect: "unresolved"; readonly cause: string };

/** `path` is the way to it: first the code in the hook, and last the code that has it. */
export type Trace = Observation & { readonly path: readonly ts.Node[] };

/** Leaves out the traces that end as a known one does. */
export function withoutKnown(traces: readonly Trace[], known: readonly Trace[]): Trace[] {
  const endsAs = ({ path }: Trace, other: Trace): boolean =>
    other.path.every((node, index) => node === path.at(index - other.path.length));
  return traces.filter(
    (trace) => !known.some((other) => other.effect === trace.effect && endsAs(trace, other)),
  );
}

/** Walks a hook, and every function of the project that it calls, looking for effects. */
export class EffectTracer {
  readonly traces: Trace[] = [];
  readonly #stack: { readonly site: ts.Node; readonly callee: ts.Node }[] = [];
  readonly #root: Frame;
  /** How often each call was followed on the way from the present call in the hook. */
  #visits = new Map<ts.Node, number>();
  #followed = 0;

  /** @param closures The places whose variables are the state of a tool that has no class. */
  constructor(
    private readonly evaluator: Evaluator,
    hook: FunctionValue,
    private readonly closures: readonly ts.Node[] = [],
  ) {
    const args = hook.node.parameters.map(
      (parameter, index) => () =>
        index === 0 ? CONTEXT : evaluator.evaluate(parameter, hook.frame),
    );
    this.#root = { callee: hook, args, site: { node: hook.node, frame: undefined } };
    evaluator.renewBudget();
    this.#attempt(hook.node.name ?? hook.node, () => this.#walkFunction(hook.node, this.#root));
  }

  #walkFunction({ parameters, body }: ts.FunctionLikeDeclaration, frame: Frame): void {
    for (const parameter of parameters) this.#walkDefaults(parameter, frame);
    if (body) this.#walk(body, frame);
  }

  /** A default is evaluated only when its argument is left out. */
  #walkDefaults(binding: ts.ParameterDeclaration | ts.BindingElement, frame: Frame): void {
    const { name, initializer } = binding;
    const evaluate = (node: ts.Node): Value => this.evaluator.evaluate(node, frame);
    if (initializer && evaluate(binding) === evaluate(initializer)) this.#walk(initializer, frame);
    if (ts.isObjectBindingPattern(name))
      for (const element of name.elements) this.#walkDefaults(element, frame);
  }

  #walk(body: ts.Node, frame: Frame): void {
    // A stack of our own, because a long concatenation nests deeper than the call stack allows.
    const pending = [body];
    for (let node; (node = pending.pop());) {
      if (!runsInPlace(node)) continue;
      if (isEndlessChain(node)) {
        this.#record({ effect: "unresolved", cause: "it chains too many calls to follow" }, node);
        continue;
      }
      const current = node;
      const parts: ts.Node[] = [];
      ts.forEachChild(node, (child) => void parts.push(child));
      let live: readonly (ts.Node | undefined)[] = parts;
      this.#attempt(node, () => {
        this.#check(current, frame);
        live = liveParts(this.evaluator, current, frame) ?? parts;
      });
      for (const part of live.toReversed()) if (part) pending.push(part);
    }
  }

  /** A failure costs the one expression. Deep in a call, there may be no stack left to go on with. */
  #attempt(node: ts.Node, step: () => void): void {
    if (this.#stack.length > 0) return step();
    attempt(step, (cause) => {
      this.#stack.length = 0;
      this.#record({ effect: "unresolved", cause }, node);
    });
  }

  #check(node: ts.Node, frame: Frame): void {
    for (const object of objectsWrittenBy(node)) this.#checkWrite(object, node, frame);
    const isState = (name: ts.Node): boolean => isInClosure(name, this.closures);
    if (variablesWrittenBy(node).some(isState)) this.#record({ effect: "closure" }, node);
    if (isInvocation(node)) this.#checkCall(node, frame);
    else if (isAccess(node) && !isLogger(node))
      this.#followGetters(node.expression, node, node, frame);
    else if (ts.isBindingElement(node) && ts.isVariableDeclaration(node.parent.parent))
      this.#followGetters(node.parent.parent, node.propertyName ?? node.name, node, frame);
  }

  #checkWrite(object: ts.Node, site: ts.Node, frame: Frame): void {
    const effect = stateBehind(this.evaluator, { node: object, frame }, this.#root, this.closures);
    if (effect) this.#record({ effect }, site);
  }

  #checkCall(node: Invocation, frame: Frame): void {
    const call = readInvocation(this.evaluator, node, frame);
    if (!call) return;
    const { written, callees, args } = call;
    // What is walked as a log's output must be walked again if other code calls it too.
    const visits = this.#visits;
    if (looksLikeLogging(node)) this.#visits = new Map(visits);
    for (const callee of [...callees, ...call.wrapped]) this.#invoke(callee, args, node, frame);
    this.#visits = visits;
    if (callees.some(({ kind }) => kind === "function" || kind === "class")) return;

    // We cannot see inside the callee, so a function that it is given counts as called.
    for (const { callback, argument, site } of callbacksOf(this.evaluator, call, frame))
      this.#invoke(callback, [argument], site, frame);
    if (!isAccess(written) || !ts.isCallExpression(node)) return;
    const externals = callees.filter((callee) => callee.kind === "external");
    const changed = objectChangedBy(node, written, externals);
    if (changed) this.#checkWrite(changed, node, frame);
    const effect = externals.length === 0 && effectOfSpelling(written);
    if (effect) this.#record({ effect, isGuess: true }, node);
  }

  #invoke(callee: Value, args: readonly Lazy[], site: ts.Node, frame: Frame): void {
    const cause = whyUnresolved(callee);
    if (cause) {
      this.#record({ effect: "unresolved", cause }, site);
    } else if (callee.kind === "external") {
      const effect = effectOfCall(callee, args.length);
      if (effect) this.#record({ effect }, site);
    } else if (callee.kind === "function") {
      this.#follow(callee, args, site, frame);
    } else if (callee.kind === "class" && ts.isNewExpression(site)) {
      this.#construct(callee, args, site, frame);
    }
  }

  #construct(made: ClassValue, args: readonly Lazy[], site: ts.Node, frame: Frame): void {
    const self: Value = { kind: "instance", of: made };
    for (const link of lineageOf(this.evaluator, made).classes) {
      for (const field of link.node.members.filter(ts.isPropertyDeclaration)) {
        const { initializer } = field;
        if (initializer && !isStatic(field))
          this.#descend(field, [], site, () => this.#walk(initializer, frame));
      }
      const node = link.node.members.filter(ts.isConstructorDeclaration).at(-1);
      if (!node) continue;
      const constructor: FunctionValue = { kind: "function", node, frame: link.frame, self };
      this.#follow(constructor, link === made ? args : [], site, frame);
    }
  }

  #followGetters(object: ts.Node, name: ts.Node, site: ts.Node, frame: Frame): void {
    for (const getter of gettersOf(this.evaluator, object, name, frame))
      this.#follow(getter, [], site, frame);
  }

  #follow(callee: FunctionValue, args: readonly Lazy[], site: ts.Node, frame: Frame): void {
    this.#descend(callee.node, args, site, () =>
      this.#walkFunction(callee.node, { callee, args, site: { node: site, frame } }),
    );
  }

  /** Walks the code that a site leads to, within the limits. */
  #descend(callee: ts.Node, args: readonly Lazy[], site: ts.Node, walk: () => void): void {
    const stack = this.#stack;
    // Recursion is followed once, because its new arguments may reach code that the first did not.
    if (
      callee === this.#root.callee.node ||
      stack.filter((entry) => entry.callee === callee).length > 1
    )
      return;
    if (stack.length === 0) this.#visits.clear();
    const visits = (this.#visits.get(site) ?? 0) + 1;
    this.#visits.set(site, visits);
    // Helpers that share helpers have exponentially many paths, and plain data changes no effect.
    if (visits > MAX_VISITS && args.every((argument) => isPlainData(argument()))) return;
    if (stack.length >= MAX_CALL_DEPTH || ++this.#followed > MAX_FOLLOWED_CALLS) {
      const cause = "it leads to too many calls to follow";
      this.traces.push({ effect: "unresolved", cause, path: [stack[0]?.site ?? site] });
      return;
    }
    stack.push({ site, callee });
    walk();
    stack.pop();
  }

  #record(observation: Observation, node: ts.Node): void {
    const path = [...this.#stack.map(({ site }) => site), node];
    if (!isLogOutput(observation.effect, path)) this.traces.push({ ...observation, path });
  }
}

const isPlainData = ({ kind }: Value): boolean => kind === "constant" || kind === "unknown";

/** Each link of `a.b().c()…` costs as much as the chain before it. */
function isEndlessChain(node: ts.Node): boolean {
  let links = 0;
  for (; isAccess(node) || ts.isCallExpression(node); node = node.expression) links++;
  return links > MAX_CHAIN_LINKS;
}

/** A nested function runs when it is called or passed on, not where it is written. */
function runsInPlace(node: ts.Node): boolean {
  if (node.kind <= ts.SyntaxKind.LastToken || isFunction(node) || ts.isClassLike(node))
    return false;
  return !ts.isTypeNode(node) || ts.isExpressionWithTypeArguments(node);
}
