import { Template } from "@huggingface/jinja";
import {
  missingVariable,
  PromptTemplate,
  type PromptTemplateOptions,
  type Render,
} from "./prompt-template.js";

/**
 * A Jinja template, with no HTML escaping. Printing or looping over a missing variable is an
 * error; testing one (`{% if x %}`, `x | default("…")`) is not.
 */
export class JinjaPromptTemplate extends PromptTemplate {
  constructor(options: PromptTemplateOptions) {
    super(options, compile);
  }
}

/** The fields that we read of the library's syntax tree, whose types it does not export. */
interface Node {
  type: string;
  value?: unknown;
  body?: Node[];
  alternate?: Node[];
  defaultBlock?: Node[];
  args?: Node[];
  iterable?: Node;
  object?: Node;
  property?: Node;
  computed?: boolean;
  operand?: Node;
  filter?: Node;
  callee?: Node;
  operator?: { value: string };
  left?: Node;
  right?: Node;
}

const REQUIRE = "__require_variable";

function compile(source: string): Render {
  const template = new Template(source);
  requireVariables(template.parsed as Node);
  return (variables) => {
    // The library converts every value that it is given, and throws on some, such as a bigint.
    const mentioned = Object.entries(variables).filter(([name]) => source.includes(name));
    return template.render({ ...Object.fromEntries(mentioned), [REQUIRE]: requireVariable });
  };
}

function requireVariable(value: unknown, name: string): string {
  if (value === undefined) throw missingVariable(name);
  return "";
}

/** The library has no strict mode, so each statement gets a check in front of it. */
function requireVariables(node: Node): void {
  for (const block of ["body", "alternate", "defaultBlock"] as const) {
    node[block] &&= node[block].flatMap((statement) => {
      requireVariables(statement);
      return [...neededBy(statement).map(checkFor), statement];
    });
  }
}

/** The variables and members without which `node` would silently print less. */
function neededBy(node: Node | undefined): Node[] {
  switch (node?.type) {
    case "Identifier":
      return [node];
    case "MemberExpression":
      return nameOf(node) ? [...neededBy(node.object), node] : neededBy(node.object);
    case "For":
      return neededBy(node.iterable);
    case "FilterExpression": {
      const filter = (node.filter?.callee ?? node.filter)?.value;
      return filter === "default" || filter === "d" ? [] : neededBy(node.operand);
    }
    case "BinaryExpression":
      return ["and", "or"].includes(node.operator?.value ?? "")
        ? []
        : [...neededBy(node.left), ...neededBy(node.right)];
    default:
      return [];
  }
}

/** `user.name` for a chain of plain names; otherwise nothing. */
function nameOf(node: Node | undefined): string | undefined {
  if (node?.type === "Identifier") return String(node.value);
  const owner = node?.type === "MemberExpression" && !node.computed && nameOf(node.object);
  return owner ? `${owner}.${node.property?.value}` : undefined;
}

function checkFor(node: Node): Node {
  const args = [node, { type: "StringLiteral", value: nameOf(node) }];
  return { type: "CallExpression", callee: { type: "Identifier", value: REQUIRE }, args };
}
