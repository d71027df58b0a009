import { parse } from "@huggingface/jinja";
import { readTags, syntaxError, type Token } from "./tokenize.js";
import { textsAround } from "./whitespace.js";

// The library's syntax tree, whose types it does not export.

export type Identifier = { type: "Identifier"; value: string };
export type Call = { type: "CallExpression"; callee: Expression; args: Argument[] };
export type Keyword = { type: "KeywordArgumentExpression"; key: Identifier; value: Expression };
export type Parameter = Identifier | Keyword;
export type Filter = Identifier | Call;

export type Argument =
  | Expression
  | Keyword
  | { type: "SpreadExpression"; argument: Expression }
  | { type: "KeywordSpreadExpression"; argument: Expression };

export type Member = {
  type: "MemberExpression";
  object: Expression;
  property:
    | Expression
    | { type: "SliceExpression"; start?: Expression; stop?: Expression; step?: Expression };
  computed: boolean;
};

export type Binary = {
  type: "BinaryExpression";
  operator: Token;
  left: Expression;
  right: Expression;
};

export type Expression =
  | Identifier
  | Call
  | Member
  | Binary
  | { type: "StringLiteral"; value: string }
  | { type: "IntegerLiteral" | "FloatLiteral"; value: number }
  | { type: "ArrayLiteral" | "TupleLiteral"; value: Expression[] }
  | { type: "ObjectLiteral"; value: Map<Expression, Expression> }
  | { type: "UnaryExpression"; operator: Token; argument: Expression }
  | { type: "FilterExpression"; operand: Expression; filter: Filter }
  | { type: "SelectExpression"; lhs: Expression; test: Expression }
  | { type: "Ternary"; condition: Expression; trueExpr: Expression; falseExpr: Expression };

export type For = {
  type: "For";
  loopvar: Expression;
  iterable: Expression;
  body: Statement[];
  defaultBlock: Statement[];
};

export type Statement =
  | Expression
  | For
  | { type: "If"; test: Expression; body: Statement[]; alternate: Statement[] }
  | { type: "Set"; assignee: Expression; value: Expression | null; body: Statement[] }
  | { type: "Macro"; name: Identifier; args: Parameter[]; body: Statement[] }
  | { type: "CallStatement"; call: Call; callerArgs: Parameter[] | null; body: Statement[] }
  | { type: "FilterStatement"; filter: Filter; body: Statement[] }
  | { type: "Break" }
  | { type: "Continue" };

export function parseTemplate(template: string): Statement[] {
  // Jinja drops one newline at the end.
  const source = template.replace(/\r?\n$/, "");
  const tags = readTags(source);
  const tokens = textsAround(source, tags).flatMap((value, at) => [
    ...(value ? [{ type: "Text", value, offset: tags[at - 1]?.end ?? 0 }] : []),
    ...(tags[at]?.tokens ?? []),
  ]);

  // The parser's errors have no position, so note the last token that it read.
  let last = 0;
  const watched = new Proxy(tokens, {
    get(target, key) {
      if (key !== "length") last = Number(key);
      return Reflect.get(target, key);
    },
  });
  try {
    return parse(watched as Parameters<typeof parse>[0]).body as Statement[];
  } catch (error) {
    const offset = tokens[last]?.offset;
    const problem = (error as Error).message.replace(/^Parser Error: |\..*/g, "");
    if (offset !== undefined) throw syntaxError(source, offset, `${problem}.`);
    throw syntaxError(source, source.length, "An end tag, such as {% endif %}, is missing.");
  }
}
