// Finds the calls of `defineTool`: those that a file has, and those in the factories that it calls.
import { ts } from "../compiler.cjs";
import { argumentsOf } from "../evaluator/calls.js";
import type { Evaluator } from "../evaluator/evaluator.js";
import { elementsOf } from "../evaluator/properties.js";
import {
  callChain,
  type Code,
  constant,
  type Frame,
  frameAround,
  type FunctionValue,
  isOurs,
  type Lazy,
  optionsOf,
  originOf,
  settle,
  unknown,
  type Value,
} from "../evaluator/values.js";
import { memo } from "../memo.js";
import { isLoopMethod, unwrap } from "../syntax/nodes.js";
import { callsWithin } from "../syntax/search.js";
import { sourceOf } from "../syntax/source.js";

const MAX_FACTORY_DEPTH = 8;

/** One run of `defineTool`. Its frame holds the calls of factories that led to it. */
export interface Definition extends Code<ts.CallExpression> {
  readonly options: Value;
}

interface Invocation {
  readonly callee: Value;
  readonly args: () => readonly Lazy[];
}

export class DefinitionFinder {
  readonly #factories = new Map<ts.Node, boolean>();

  constructor(private readonly evaluator: Evaluator) {}

  /** The definitions that one call makes. */
  at(node: ts.CallExpression, frame: Frame | undefined): Definition[] {
    const site = { node, frame };
    return this.#invocations(node, frame).flatMap(({ callee, args }): Definition[] => {
      if (isOurs(callee, "defineTool")) {
        const argument = args()[0]?.() ?? constant(undefined);
        return optionsOf(settle(argument)).map((options) => ({ ...site, options }));
      }
      if (callee.kind !== "function" || !this.#isFactory(callee)) return [];
      const chain = callChain(site);
      if (chain.some((code) => code.frame?.callee.node === callee.node)) return [];
      if (chain.length > MAX_FACTORY_DEPTH)
        return [{ ...site, options: unknown("its factories are nested too deeply") }];
      const inside = { callee, args: args(), site };
      return callsIn(callee).flatMap((call) => this.at(call, frameAround(call, inside)));
    });
  }

  /** The same definition as it is seen from inside its outermost factory, or where that was made. */
  asWritten(definition: Definition): Definition[] {
    const inner = callChain(definition).at(-2);
    const maker = inner?.frame?.callee.frame?.site;
    return [inner?.node, maker && originOf(maker)]
      .flatMap((call) => (call && ts.isCallExpression(call) ? this.at(call, undefined) : []))
      .filter(({ node }) => node === definition.node);
  }

  /** Whether a function calls `defineTool`, or another factory. */
  #isFactory(callee: FunctionValue): boolean {
    const { program } = this.evaluator;
    const source = sourceOf(callee.node);
    if (source !== program.entry && !program.disk.prescan.mayLeadToDefineTool(source.path))
      return false;
    return memo(this.#factories, callee.node, () => {
      // A recursive function must not wait for its own answer.
      this.#factories.set(callee.node, false);
      return callsIn(callee).some((call) =>
        this.#invocations(call, frameAround(call, callee.frame)).some(
          ({ callee }) =>
            isOurs(callee, "defineTool") || (callee.kind === "function" && this.#isFactory(callee)),
        ),
      );
    });
  }

  /** What a call runs: its callee, or the callback of `list.map(…)` for each item. */
  #invocations(node: ts.CallExpression, frame: Frame | undefined): Invocation[] {
    const { evaluator } = this;
    const valuesOf = (code: ts.Node): readonly Value[] =>
      evaluator.program.mayLeadToDefineTool(code)
        ? optionsOf(evaluator.evaluate(code, frame)).map((value) => this.#opened(value))
        : [];
    const written = unwrap(node.expression);
    const [callback] = node.arguments;
    if (!callback || !isLoopMethod(written)) {
      const args = (): Lazy[] => argumentsOf(evaluator, node, frame);
      return valuesOf(written).map((callee) => ({ callee, args }));
    }
    return valuesOf(callback)
      .filter((callee) => callee.kind !== "function" || this.#isFactory(callee))
      .flatMap((callee) => {
        if (callee.kind !== "function" && !isOurs(callee, "defineTool")) return [];
        const items = elementsOf(evaluator, evaluator.evaluate(written.expression, frame));
        return (items ?? [this.#anyItem(written.expression, frame)]).map((item) => ({
          callee,
          args: () => [() => item, () => unknown("it is a callback's argument")],
        }));
      });
  }

  #anyItem(list: ts.Node, frame: Frame | undefined): Value {
    const value = this.evaluator.evaluate(list, frame);
    const parameter = value.kind === "unknown" && value.parameter;
    return unknown("it comes from a list that is built at run time", { parameter });
  }

  /** A package may pass `defineTool` on, under any name. */
  #opened(value: Value): Value {
    const isOnUs =
      value.kind === "external" && value.file && this.evaluator.program.usesUs(value.file);
    return isOnUs ? settle(value) : value;
  }
}

const callsIn = ({ node }: FunctionValue): ts.CallExpression[] => callsWithin(sourceOf(node), node);
