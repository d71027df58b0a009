import { ts } from "../compiler.cjs";
import { namesBaseTool, namesUs } from "./our-names.js";
import { memo } from "../memo.js";
import { isAssignment } from "./nodes.js";

/** A parsed file, with the nodes that the analysis starts from, each list in source order. */
export interface Source {
  readonly path: string;
  readonly text: string;
  /** Whether the text has any of our names. Its calls then deserve a closer look. */
  readonly namesUs: boolean;
  readonly ast: ts.SourceFile;
  readonly syntaxErrors: readonly ts.DiagnosticWithLocation[];
  readonly classes: readonly ts.ClassLikeDeclaration[];
  readonly calls: readonly ts.CallExpression[];
  readonly constructions: readonly ts.NewExpression[];
  readonly assignments: readonly ts.BinaryExpression[];
  readonly derivations: Map<unknown, unknown>;
}

// Not WeakMaps: V8 keeps their values through minor collections, so every tree would grow old.
type OwnedTree = ts.SourceFile & { source: Source };

export const sourceOf = (node: ts.Node): Source => (node.getSourceFile() as OwnedTree).source;

/** What `compute` gives for a file, worked out once. */
export function derived<T>(source: Source, compute: (source: Source) => T): T {
  return memo(source.derivations, compute, () => compute(source)) as T;
}

export function parseSource(path: string, text: string): Source {
  const ast = ts.createSourceFile(path, text, {
    languageVersion: ts.ScriptTarget.Latest,
    jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
  });
  const classes: ts.ClassLikeDeclaration[] = [];
  const calls: ts.CallExpression[] = [];
  const constructions: ts.NewExpression[] = [];
  const assignments: ts.BinaryExpression[] = [];

  const { forEachChild } = ts;
  const { CallExpression, ClassDeclaration, ClassExpression, LastToken, NewExpression } =
    ts.SyntaxKind;
  // A stack of our own, because generated code nests deeper than the call stack allows.
  const pending: ts.Node[] = [ast];
  let parent: ts.Node | undefined;
  const adopt = (child: ts.Node): void => {
    (child as { parent: ts.Node | undefined }).parent = parent;
    if (child.kind > LastToken) pending.push(child);
  };
  while ((parent = pending.pop())) {
    const { kind } = parent;
    if (kind === CallExpression) calls.push(parent as ts.CallExpression);
    else if (kind === NewExpression) constructions.push(parent as ts.NewExpression);
    else if (kind === ClassDeclaration || kind === ClassExpression)
      classes.push(parent as ts.ClassLikeDeclaration);
    else if (isAssignment(parent)) assignments.push(parent);
    forEachChild(parent, adopt);
  }
  // The walk went from last to first, and outside in: reversed, inner calls come before outer ones.
  for (const nodes of [classes, calls, constructions, assignments]) nodes.reverse();

  // The public way to these errors is through a Program, which costs more than the whole check.
  const { parseDiagnostics: syntaxErrors } = ast as unknown as {
    parseDiagnostics: ts.DiagnosticWithLocation[];
  };
  const source = {
    path,
    text,
    namesUs: namesUs(text) || namesBaseTool(text),
    ast,
    syntaxErrors,
    classes,
    calls,
    constructions,
    assignments,
    derivations: new Map(),
  };
  (ast as OwnedTree).source = source;
  return source;
}

/** Whether the parser had to guess inside a node, so that its shape cannot be trusted. */
export function hasSyntaxError(node: ts.Node): boolean {
  return sourceOf(node).syntaxErrors.some(
    ({ start }) => start >= node.getStart() && start <= node.end,
  );
}
