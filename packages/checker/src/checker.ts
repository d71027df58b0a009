import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { ts } from "ts-morph";
import {
  judgeClass,
  UNKNOWN_POSITION,
  type DeclarationFacts,
} from "../../core/src/declaration/class-rules.js";
import { projectFiles } from "./files/project-files.js";
import type { Diagnostic, FileReport, ToolSummary } from "./report.js";

export interface CheckerOptions {
  readonly project?: string;
  readonly files?: "static" | "live";
}

/** Knows direct imports and top-level classes that extend BaseTool itself. */
export class Checker {
  constructor(options: CheckerOptions = {}) {
    if (options.project) projectFiles(options.project);
  }

  check(path: string, overlay?: string): FileReport {
    const file = resolve(path);
    const text = (overlay ?? readFileSync(file, "utf8")).replace(/^\uFEFF/, "");
    const tools: ToolSummary[] = [];
    const diagnostics: Diagnostic[] = [];
    if (!text.includes("inject-prompt")) return { tools, diagnostics };
    const ast = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
    for (const node of ast.statements.filter(ts.isClassDeclaration)) {
      const className = node.name?.text ?? "default";
      const { line, character } = ast.getLineAndCharacterOfPosition((node.name ?? node).getStart());
      const at = {
        file,
        className,
        line: line + 1,
        column: character + 1,
        endLine: line + 1,
        endColumn: character + 1 + className.length,
      };
      const isTool = node.heritageClauses?.[0]?.types[0]?.expression.getText() === "BaseTool";
      const abstract = Boolean(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Abstract);
      const hook = node.members.find((member) => member.name?.getText() === "formatPrompt");
      const declarations = (ts.getDecorators(node) ?? [])
        .filter((d) => d.getText().startsWith("@InjectPrompt"))
        .map(declarationOf);
      if (isTool) tools.push({ ...at, name: null, abstract, position: "unknown" });
      const faults = judgeClass({
        className,
        isTool,
        declarations,
        inheritsDeclaration: false,
        instantiable: !abstract,
        overrides: [],
        hook: !hook ? "none" : ts.isMethodDeclaration(hook) ? "method" : "field",
      });
      for (const { code, message } of faults)
        diagnostics.push({ ...at, code, message, severity: "error", suggestions: [] });
    }
    return { tools, diagnostics };
  }
}

function declarationOf({ expression }: ts.Decorator): DeclarationFacts {
  const argument = ts.isCallExpression(expression) ? expression.arguments[0] : undefined;
  if (!argument || !ts.isObjectLiteralExpression(argument)) return "malformed";
  const read = (key: string): unknown => {
    const value = argument.properties
      .filter(ts.isPropertyAssignment)
      .find((p) => p.name.getText() === key)?.initializer;
    if (!value) return undefined;
    if (value.kind === ts.SyntaxKind.NullKeyword) return null;
    return ts.isStringLiteral(value) ? value.text : UNKNOWN_POSITION;
  };
  return { chat: read("chat"), desk: read("desk") };
}
