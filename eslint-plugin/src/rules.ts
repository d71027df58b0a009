import type { Rule } from "eslint";
import type { Diagnostic, DiagnosticCode } from "../../packages/checker/src/index.js";
import { findingsOf } from "./findings.js";

export type RuleName = "valid-position" | "consistent-declaration" | "pure-format-prompt";

const RULE_OF: Record<DiagnosticCode, RuleName> = {
  "no-position": "valid-position",
  "invalid-chat-position": "valid-position",
  "invalid-desk-position": "valid-position",
  "missing-hook": "consistent-declaration",
  "missing-declaration": "consistent-declaration",
  "async-hook": "consistent-declaration",
  "field-hook": "consistent-declaration",
  "final-override": "consistent-declaration",
  "duplicate-declaration": "consistent-declaration",
  "not-a-tool": "consistent-declaration",
  unresolved: "consistent-declaration",
  "hook-io": "pure-format-prompt",
  "hook-impure": "pure-format-prompt",
};

/** `only` narrows a rule to the findings that the CLI gives that severity. */
const OPTIONS = {
  type: "object",
  properties: { only: { enum: ["errors", "warnings"] } },
  additionalProperties: false,
} as const;

export const rules: Record<RuleName, Rule.RuleModule> = {
  "valid-position": rule("valid-position", "Require positions that are open to tools"),
  "consistent-declaration": rule(
    "consistent-declaration",
    "Require a declaration and a formatPrompt method to come together",
  ),
  "pure-format-prompt": rule(
    "pure-format-prompt",
    "Require formatPrompt to be idempotent and cheap",
  ),
};

function rule(name: RuleName, description: string): Rule.RuleModule {
  const codes = Object.entries(RULE_OF).flatMap(([code, owner]) => (owner === name ? [code] : []));
  return {
    meta: {
      type: "problem",
      docs: { description, recommended: true },
      // Never `fixable`: where a tool's text goes is its author's decision.
      hasSuggestions: true,
      schema: [OPTIONS],
      messages: Object.fromEntries(codes.map((code) => [code, "{{message}}"])),
    },
    create: (context) => ({
      Program() {
        const only: string | undefined = context.options[0]?.only;
        for (const finding of findingsOf(context)) {
          const wanted = only === undefined || only === `${finding.severity}s`;
          if (wanted && RULE_OF[finding.code] === name) context.report(toReport(finding));
        }
      },
    }),
  };
}

function toReport(finding: Diagnostic): Rule.ReportDescriptor {
  const { code, message, line, column, endLine, endColumn, suggestions } = finding;
  return {
    messageId: code,
    data: { message },
    loc: { start: { line, column: column - 1 }, end: { line: endLine, column: endColumn - 1 } },
    suggest: suggestions.map(({ title, edits }) => ({
      desc: title,
      fix: (fixer) =>
        edits.map(({ start, end, text }) => fixer.replaceTextRange([start, end], text)),
    })),
  };
}
