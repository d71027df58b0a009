import { ts } from "ts-morph";
import type { Program } from "../files/program.js";
import { memo } from "../memo.js";
import { quote, unwrap } from "../syntax/nodes.js";
import { declarationValue } from "./declarations.js";
import { expressionValue } from "./expressions.js";
import { typeValue } from "./types.js";
import { type Code, type Declarer, type Frame, unknown, type Value } from "./values.js";

const MAX_DEPTH = 300;
const MAX_STEPS = 500_000;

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
  readonly #values = new Map<Frame | undefined, Map<ts.Node, Value | "pending">>();
  #depth = 0;
  #steps = 0;

  constructor(readonly program: Program) {}

  /** The value of an expression, a declaration or a type. The same question gets the same object. */
  evaluate(code: ts.Node, frame: Frame | undefined): Value {
    const node = unwrap(code);
    const values = memo(this.#values, frame, () => new Map<ts.Node, Value | "pending">());
    const known = values.get(node);
    if (known) return known === "pending" ? unknown(`${quote(node)} depends on itself`) : known;
    // A class costs nothing to evaluate, and must have one identity whatever the budget.
    if ((this.#depth >= MAX_DEPTH || ++this.#steps > MAX_STEPS) && !ts.isClassLike(node)) {
      return unknown(`${quote(node)} takes too many steps to follow`);
    }

    values.set(node, "pending");
    this.#depth++;
    const value =
      expressionValue(this, node, frame) ??
      declarationValue(this, node, frame) ??
      typeValue(this, node, frame) ??
      unknown(`${quote(node)} is computed at run time`);
    this.#depth--;
    values.set(node, value);
    return value;
  }
}
