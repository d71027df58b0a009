import { extname, resolve } from "node:path";
import type { Rule } from "eslint";
import { Checker, type Diagnostic, SOURCE_EXTENSIONS } from "../../packages/checker/src/index.js";

/** One for each `project` setting. They live as long as the editor, and notice changed files. */
const checkers = new Map<string | undefined, Checker>();

/** Keyed by the syntax tree, which is new for each pass; oxlint reuses its `sourceCode` object. */
const analyses = new WeakMap<object, readonly Diagnostic[]>();

/** What the checker finds in the text being linted, saved or not. The rules share one analysis. */
export function findingsOf(context: Rule.RuleContext): readonly Diagnostic[] {
  const { ast, text } = context.sourceCode;
  let findings = analyses.get(ast);
  if (!findings) {
    const file = sourcePath(context);
    findings = file === undefined ? [] : checkerFor(context).check(file, text).diagnostics;
    analyses.set(ast, findings);
  }
  return findings;
}

/** The path from which imports resolve, or `undefined` for a language that the checker cannot read. */
function sourcePath({ cwd, filename, physicalFilename }: Rule.RuleContext): string | undefined {
  // Piped text is named "<text>", and a block that a processor extracts "notes.md/0.ts".
  const extension = extname(filename) || ".ts";
  if (!SOURCE_EXTENSIONS.includes(extension)) return undefined;
  const isWholeFile = filename === physicalFilename && filename.endsWith(extension);
  return resolve(cwd, isWholeFile ? filename : physicalFilename + extension);
}

function checkerFor(context: Rule.RuleContext): Checker {
  const project = projectSetting(context);
  let checker = checkers.get(project);
  if (!checker) checkers.set(project, (checker = new Checker({ project })));
  return checker;
}

function projectSetting({ cwd, settings }: Rule.RuleContext): string | undefined {
  const { project } = (settings["inject-prompt"] ?? {}) as { project?: unknown };
  if (project === undefined) return undefined;
  if (typeof project === "string") return resolve(cwd, project);
  throw new TypeError('settings["inject-prompt"].project must be the path of one tsconfig file.');
}
