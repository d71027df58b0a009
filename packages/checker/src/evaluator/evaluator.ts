import { attempt } from "../attempt.js";
import { ts } from "../compiler.cjs";
import type { Program } from "../files/program.js";
import { memo } from "../memo.js";
import { quote, unwrap } from "../syntax/nodes.js";
import { declarationValue } from "./declarations.js";
import { expressionValue } from "./expressions.js";
import { typeValue } from "./types.js";
import {
  type Code,
  type Declarer,
  type Frame,
  type Unknown,
  unknown,
  unresolved,
  type Value,
} from "./values.js";

const MAX_DEPTH = 300;
const MAX_STEPS = 500_000;
const PENDING = Symbol("pending");

/** A declarer being called on something, as a decorator or in a plain call. */
export interface Application extends Code {
  readonly declarer: Declarer;
  readonly target: Value;
}

/**
 * Works out what code stands for by reading it, on demand, across files. It never runs anything.
 * One evaluator serves one check, so nothing that it remembers can go stale.
 */
export class Evaluator {
  /** Those met so far. Evaluating a call is what discovers one. */
  readonly applications: Application[] = [];
  /** The classes that were handed to a function which may add methods to them. */
  readonly patched = new Set<Value>();
  /** The code that a search for tools had to pass over, and why. */
  readonly failures: { readonly node: ts.Node; readonly cause: string }[] = [];
  readonly #values = new Map<Frame | undefined, Map<ts.Node, Value | typeof PENDING>>();
  readonly #members = new Map<Code, Map<string, unknown>>();
  #depth = 0;
  #steps = 0;

  constructor(readonly program: Program) {}

  /** Gives the next class or hook a budget of its own, so that no other can use it up. */
  renewBudget(): void {
    this.#steps = 0;
  }

  /** Runs one step of a search. If it fails, that is noted, and the search goes on. */
  search(node: ts.Node, step: () => void): void {
    // Deep in a call, there may be no stack left to go on with.
    if (this.#depth > 0) return step();
    attempt(step, (cause) => void this.failures.push({ node, cause }));
  }

  /** The value of an expression, a declaration or a type. The same question gets the same object. */
  evaluate(code: ts.Node, frame: Frame | undefined): Value {
    const node = unwrap(code);
    const values = memo(this.#values, frame, () => new Map<ts.Node, Value | typeof PENDING>());
    // A class costs nothing to evaluate, and must have one identity whatever the budget.
    if (ts.isClassLike(node))
      return memo(values, node, () => ({ kind: "class", node, frame }) as const) as Value;
    return this.#once(
      values,
      node,
      node,
      () =>
        expressionValue(this, node, frame) ??
        declarationValue(this, node, frame) ??
        typeValue(this, node, frame) ??
        unknown(`${quote(node)} is computed at run time`),
    );
  }

  /** A member of an object, which may be built from itself: `state = { ...state }`. */
  member<V extends Value | undefined>(owner: Code, name: string, find: () => V): V | Unknown {
    const members = memo(this.#members, owner, () => new Map<string, unknown>());
    return this.#once(members, name, owner.node, find);
  }

  /** Answers each question once, within the limits, and ends one that leads back to itself. */
  #once<K, V>(answers: Map<K, unknown>, key: K, node: ts.Node, compute: () => V): V | Unknown {
    const known = answers.get(key);
    if (known === PENDING) return unknown(`${quote(node)} depends on itself`);
    if (answers.has(key)) return known as V;
    if (this.#depth >= MAX_DEPTH || ++this.#steps > MAX_STEPS)
      return unresolved(`${quote(node)} takes too many steps to follow`);

    answers.set(key, PENDING);
    this.#depth++;
    try {
      const value = compute();
      answers.set(key, value);
      return value;
    } catch (error) {
      answers.delete(key);
      throw error;
    } finally {
      this.#depth--;
    }
  }
}
