import { ts } from "../compiler.cjs";
import { returnsIn } from "../syntax/nodes.js";
import type { Evaluator } from "./evaluator.js";
import { constant, type Frame, oneOf, type Value } from "./values.js";

/** What one call returns. A branch that its arguments rule out must not make a declaration illegal. */
export function returnedValue(evaluator: Evaluator, body: ts.ConciseBody, frame: Frame): Value {
  const evaluate = (node: ts.Node): Value => evaluator.evaluate(node, frame);
  if (!ts.isBlock(body)) return evaluate(body);
  const values: Value[] = [];

  /** Collects the values, and tells how the statement is certain to end, if it is. */
  function run(statement: ts.Statement): "return" | "break" | undefined {
    if (ts.isBlock(statement)) return runAll(statement.statements);
    if (ts.isBreakStatement(statement)) return "break";
    if (ts.isThrowStatement(statement)) return "return";
    const returns = returnsIn(statement);
    const taken = returns.length > 0 ? takenBranch(statement, evaluate) : undefined;
    if (taken) {
      const end = runAll(taken);
      return end === "break" && ts.isSwitchStatement(statement) ? undefined : end;
    }
    values.push(...returns.map(evaluate));
    return ts.isReturnStatement(statement) ? "return" : undefined;
  }
  function runAll(statements: readonly ts.Statement[]): ReturnType<typeof run> {
    for (const statement of statements) {
      const end = run(statement);
      if (end) return end;
    }
    return undefined;
  }

  run(body);
  return values.length > 0 ? oneOf(values) : constant(undefined);
}

/** The statements that an `if` or a `switch` runs, when its test is a constant. */
function takenBranch(
  statement: ts.Statement,
  evaluate: (node: ts.Node) => Value,
): readonly ts.Statement[] | undefined {
  if (!ts.isIfStatement(statement) && !ts.isSwitchStatement(statement)) return undefined;
  const test = evaluate(statement.expression);
  if (test.kind !== "constant") return undefined;
  if (ts.isIfStatement(statement)) {
    const branch = test.value ? statement.thenStatement : statement.elseStatement;
    return branch ? [branch] : [];
  }
  const { clauses } = statement.caseBlock;
  const labels = clauses.map((clause) =>
    ts.isCaseClause(clause) ? evaluate(clause.expression) : undefined,
  );
  if (labels.some((label) => label && label.kind !== "constant")) return undefined;
  const match = labels.findIndex(
    (label) => label?.kind === "constant" && label.value === test.value,
  );
  const start = match === -1 ? labels.indexOf(undefined) : match;
  return start === -1 ? [] : clauses.slice(start).flatMap(({ statements }) => [...statements]);
}
