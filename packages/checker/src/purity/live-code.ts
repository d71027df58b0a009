// A helper often has an effect only as a fallback, or behind an option that the hook does not pass.
import { ts } from "../compiler.cjs";
import type { Evaluator } from "../evaluator/evaluator.js";
import { callChain, type Frame, OUR_MODULE, type Value } from "../evaluator/values.js";
import { contains, unwrap } from "../syntax/nodes.js";
import { isReassigned, lookUp } from "../syntax/scopes.js";

const NOW: Value = { kind: "external", module: OUR_MODULE, path: ["now"] };

/** The hook's first argument, of which one thing matters here: `now` is always given. */
export const CONTEXT: Value = {
  kind: "namespace",
  member: (name) => (name === "now" ? NOW : undefined),
};

/** The parts of a node that can run in one call, or `undefined` if all can. */
export function liveParts(
  evaluator: Evaluator,
  node: ts.Node,
  frame: Frame,
): readonly (ts.Node | undefined)[] | undefined {
  const truthOf = (test: ts.Node): boolean | undefined => argumentTruth(evaluator, test, frame);
  const branchOf = ({
    expression,
    thenStatement,
    elseStatement,
  }: ts.IfStatement): [ts.Statement | undefined] | undefined => {
    const truth = truthOf(expression);
    return truth === undefined ? undefined : [truth ? thenStatement : elseStatement];
  };
  if (ts.isIfStatement(node)) return branchOf(node);
  if (ts.isBlock(node)) {
    const last = node.statements.findIndex(
      (statement) => ts.isIfStatement(statement) && returns(branchOf(statement)?.[0]),
    );
    return last === -1 ? undefined : node.statements.slice(0, last + 1);
  }
  if (ts.isConditionalExpression(node)) {
    const truth = truthOf(node.condition);
    return truth === undefined ? undefined : [truth ? node.whenTrue : node.whenFalse];
  }
  if (!ts.isBinaryExpression(node)) return undefined;
  const { kind } = node.operatorToken;
  if (kind === ts.SyntaxKind.AmpersandAmpersandToken)
    return truthOf(node.left) === false ? [] : undefined;
  const isFallback =
    kind === ts.SyntaxKind.QuestionQuestionToken || kind === ts.SyntaxKind.BarBarToken;
  return isFallback && truthOf(node.left) ? [] : undefined;
}

function returns(statement: ts.Statement | undefined): boolean {
  if (statement && ts.isBlock(statement)) return statement.statements.some(returns);
  return statement !== undefined && ts.isReturnStatement(statement);
}

/** Only an argument is certain: a field or a variable may change in ways that are not followed. */
function argumentTruth(evaluator: Evaluator, test: ts.Node, frame: Frame): boolean | undefined {
  const node = unwrap(test);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken) {
    const truth = argumentTruth(evaluator, node.operand, frame);
    return truth === undefined ? undefined : !truth;
  }
  let root = node;
  while (ts.isPropertyAccessExpression(root)) root = unwrap(root.expression);
  const [declaration] = ts.isIdentifier(root) ? lookUp(root.text, root) : [];
  const parameter =
    declaration &&
    ts.findAncestor(declaration, (at) => ts.isParameter(at) || (ts.isStatement(at) && "quit"));
  if (!parameter || isReassigned(root as ts.Identifier)) return undefined;

  const value = evaluator.evaluate(node, frame);
  if (value === NOW) return true;
  if (value.kind !== "constant") return undefined;
  const calls = callChain(frame.site).map((site) => site.node);
  const { node: literal } = value;
  const isLeftOut =
    value.value === undefined && frame.args.every((argument) => !isStoredValue(argument(), frame));
  const isWrittenInCall = literal
    ? [parameter, ...calls].some((place) => contains(place, literal))
    : isLeftOut;
  return isWrittenInCall ? Boolean(value.value) : undefined;
}

/** An object that is kept elsewhere may gain the key that it lacks, and `undefined` may be replaced. */
function isStoredValue(value: Value, { site }: Frame): boolean {
  if (value.kind === "literal") return !contains(site.node, value.node);
  return value.kind === "constant" && value.value === undefined;
}
