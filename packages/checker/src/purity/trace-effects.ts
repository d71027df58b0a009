import { ts } from "ts-morph";
import { argumentsOf } from "../evaluator/calls.js";
import type { Evaluator } from "../evaluator/evaluator.js";
import { lineageOf } from "../evaluator/lineage.js";
import { elementsOf, keyOf, ownProperty } from "../evaluator/properties.js";
import {
  type Frame,
  type FunctionValue,
  type Lazy,
  oneOf,
  unknown,
  type Value,
} from "../evaluator/values.js";
import {
  type Access,
  hasModifier,
  isAccess,
  isFunction,
  lastName,
  unwrap,
} from "../syntax/nodes.js";
import { candidatesOf, wrappedIn } from "./candidates.js";
import { type Effect, effectOfCall, effectOfSpelling } from "./effects.js";
import { CONTEXT, liveParts } from "./live-code.js";
import { isToolState } from "./tool-state.js";
import { objectChangedBy, objectsWrittenBy } from "./writes.js";

const MAX_CALL_DEPTH = 40;
const MAX_FOLLOWED_CALLS = 5000;
const MAX_VISITS = 4;
const LAST_TOKEN = ts.SyntaxKind.LastToken;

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
      (parameter, index) => () =>
        index === 0 ? CONTEXT : evaluator.evaluate(parameter, hook.frame),
    );
    this.#root = { callee: hook, args, site: { node: hook.node, frame: undefined } };
    this.#walkFunction(hook.node, this.#root);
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

  #walk(node: ts.Node, frame: Frame): void {
    if (node.kind <= LAST_TOKEN) return;
    // A nested function runs when it is called or passed on, not where it is written.
    if (
      isFunction(node) ||
      ts.isClassLike(node) ||
      (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node))
    )
      return;
    if (objectsWrittenBy(node).some((object) => isToolState(object, frame, this.#root)))
      this.#record("write", node);
    if (
      ts.isCallExpression(node) ||
      ts.isNewExpression(node) ||
      ts.isTaggedTemplateExpression(node)
    )
      this.#checkCall(node, frame);
    else if (isAccess(node)) this.#followGetter(node.expression, node, node, frame);
    else if (ts.isBindingElement(node) && ts.isVariableDeclaration(node.parent.parent))
      this.#followGetter(node.parent.parent, node.propertyName ?? node.name, node, frame);
    const live = liveParts(this.evaluator, node, frame);
    if (!live) ts.forEachChild(node, (child) => this.#walk(child, frame));
    for (const part of live ?? []) if (part) this.#walk(part, frame);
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
    const callees = candidatesOf(this.evaluator, isBorrowed ? written.expression : written, frame);
    for (const callee of [...callees, ...callees.flatMap(wrappedIn)])
      this.#invoke(
        self && callee.kind === "function" ? { ...callee, self } : callee,
        args,
        node,
        frame,
      );
    if (callees.some(({ kind }) => kind === "function" || kind === "class")) return;

    // We cannot see inside the callee, so a function that it is given counts as called.
    const element = (): Value => {
      const items =
        isAccess(written) &&
        isCallbackOf(method) &&
        elementsOf(this.evaluator, this.evaluator.evaluate(written.expression, frame));
      return items && items.length > 0 ? oneOf(items) : unknown("it is a callback's argument");
    };
    for (const operand of operands) {
      const callbacks = candidatesOf(this.evaluator, operand, frame).filter(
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
    const changed = objectChangedBy(node, written, externals);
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
        for (const field of link.node.members.filter(ts.isPropertyDeclaration)) {
          const { initializer } = field;
          if (initializer && !hasModifier(field, ts.SyntaxKind.StaticKeyword))
            this.#descend(field, [], site, () => this.#walk(initializer, frame));
        }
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

  #followGetter(object: ts.Node, name: ts.Node, site: ts.Node, frame: Frame): void {
    const key = keyOf(this.evaluator, name, frame);
    if (key === undefined) return;
    for (const owner of candidatesOf(this.evaluator, object, frame)) {
      const member = ownProperty(this.evaluator, owner, key);
      if (member?.kind === "function" && ts.isGetAccessor(member.node))
        this.#follow(member, [], site, frame);
    }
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
      this.gaveUpAt ??= stack[0]?.site ?? site;
      return;
    }
    stack.push({ site, callee });
    walk();
    stack.pop();
  }

  #record(effect: Effect, node: ts.Node): void {
    this.traces.push({ effect, path: [...this.#stack.map(({ site }) => site), node] });
  }
}

const isPlainData = ({ kind }: Value): boolean => kind === "constant" || kind === "unknown";

const isCallbackOf = (method = ""): boolean =>
  /^(?:map|flatMap|forEach|filter|find|some|every|from|then)$/.test(method);

/** `db` and `users` in `this.db.users.findMany`. */
function receiversOf({ expression }: Access): string[] {
  const node = unwrap(expression);
  return [lastName(node) ?? "", ...(isAccess(node) ? receiversOf(node) : [])];
}
