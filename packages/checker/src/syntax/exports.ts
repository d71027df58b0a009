import { ts } from "../compiler.cjs";
import {
  accessedName,
  hasModifier,
  isAccess,
  lastName,
  returnedExpressions,
  unwrap,
} from "./nodes.js";
import { declaredIn } from "./scopes.js";
import { derived, type Source } from "./source.js";

/** What a module exports, in ES module or CommonJS syntax. Each node can be evaluated. */
interface ExportTable {
  readonly named: ReadonlyMap<string, ts.Node>;
  /** `export * from`, and what compilers turn it into. */
  readonly stars: readonly ts.Node[];
  /** `module.exports = …` or `export = …`. */
  readonly whole?: ts.Node;
}

export const exportsOf = (source: Source): ExportTable => derived(source, readExports);

function readExports(source: Source): ExportTable {
  const { ast, path } = source;
  if (ts.isExternalModule(ast)) return moduleExports(ast);
  if (!path.endsWith(".json")) return commonJsExports(source);
  return {
    named: new Map(),
    stars: [],
    whole: ast.statements.find(ts.isExpressionStatement)?.expression,
  };
}

function moduleExports(ast: ts.SourceFile): ExportTable {
  const named = new Map<string, ts.Node>();
  const stars: ts.Node[] = [];
  let whole: ts.Node | undefined;
  for (const [name, declarations] of declaredIn(ast)) {
    const exported = declarations.find(isNamedExport) as ts.NamedDeclaration | undefined;
    if (exported?.name) named.set(name, exported.name);
  }
  for (const statement of ast.statements) {
    if (hasModifier(statement, ts.SyntaxKind.DefaultKeyword)) named.set("default", statement);
    else if (ts.isExportAssignment(statement)) {
      if (statement.isExportEquals) whole = statement.expression;
      else named.set("default", statement.expression);
    } else if (ts.isExportDeclaration(statement)) {
      const { exportClause: clause } = statement;
      if (!clause) stars.push(statement);
      else
        for (const item of ts.isNamedExports(clause) ? clause.elements : [clause])
          named.set(item.name.text, item);
    }
  }
  return { named, stars, whole };
}

function isNamedExport(declaration: ts.Declaration): boolean {
  return (
    (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.ExportDefault) ===
    ts.ModifierFlags.Export
  );
}

function commonJsExports({ assignments, calls }: Source): ExportTable {
  const named = new Map<string, ts.Node>();
  const stars: ts.Node[] = [];
  let whole: ts.Node | undefined;
  for (const { left, right } of assignments) {
    if (!isAccess(left)) continue;
    const name = accessedName(left);
    if (isExportsObject(left)) whole = right;
    else if (name && isExportsObject(left.expression)) named.set(name, right);
  }
  for (const call of calls) {
    const [first, second, descriptor] = call.arguments;
    const callee = lastName(call.expression);
    if (!first || !second) continue;
    if (callee === "__exportStar") stars.push(first);
    else if (callee === "assign" && isExportsObject(first)) stars.push(...call.arguments.slice(1));
    else if (callee === "defineProperty" && isExportsObject(first) && ts.isStringLiteral(second)) {
      const value = descriptor && describedValue(descriptor);
      if (value) named.set(second.text, value);
    }
  }
  return { named, stars, whole };
}

/** `exports` or `module.exports`. */
export function isExportsObject(node: ts.Node): boolean {
  if (lastName(node) !== "exports") return false;
  return !isAccess(node) || lastName(node.expression) === "module";
}

/** `x` in `{ value: x }` and `{ get: function () { return x; } }`. */
function describedValue(descriptor: ts.Expression): ts.Node | undefined {
  if (!ts.isObjectLiteralExpression(descriptor)) return undefined;
  for (const { name, initializer } of descriptor.properties.filter(ts.isPropertyAssignment)) {
    const value = unwrap(initializer);
    if (lastName(name) === "value") return value;
    if (ts.isFunctionExpression(value) || ts.isArrowFunction(value))
      return returnedExpressions(value)[0];
  }
  return undefined;
}
