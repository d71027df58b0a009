import { ts } from "../compiler.cjs";
import { insert, replace } from "../edits.js";
import { OUR_MODULE } from "../evaluator/values.js";
import { isJavaScript } from "../files/extensions.js";
import type { Edit, Suggestion } from "../report.js";
import { contains, lastName } from "../syntax/nodes.js";
import { declaredIn, lookUp } from "../syntax/scopes.js";

/** Rewrites a `Date.now()` or `new Date()` that is in the hook itself, to use `ctx.now`. */
export function clockSuggestions(node: ts.Node, hook: ts.FunctionLikeDeclaration): Suggestion[] {
  const code = node.getText().replace(/\s/g, "");
  const isDate = /^newDate(?:\(\))?$/.test(code);
  if ((!isDate && code !== "Date.now()") || !hook.body || !contains(hook.body, node)) return [];
  const now = nowAt(node, hook);
  if (!now) return [];
  const text = isDate ? `new Date(${now.text})` : now.text;
  return [{ title: `Use ${text}`, edits: [...now.edits, replace(node, text)] }];
}

/** How a place can spell the context's time, and the edits that make it so. */
function nowAt(
  place: ts.Node,
  hook: ts.FunctionLikeDeclaration,
): { text: string; edits: Edit[] } | undefined {
  const context = hook.parameters.find(({ name }) => lastName(name) !== "this");
  const means = (name: string, declaration: ts.Node): boolean =>
    lookUp(name, place)[0] === declaration;
  const isFree = (name: string): boolean => lookUp(name, place).length === 0;
  if (!context)
    return isFree("ctx") && hook.parameters.length === 0
      ? { text: "ctx.now", edits: addContext(hook) }
      : undefined;
  const { name } = context;
  if (ts.isIdentifier(name))
    return means(name.text, context) && !context.dotDotDotToken
      ? { text: `${name.text}.now`, edits: [] }
      : undefined;
  if (!ts.isObjectBindingPattern(name)) return undefined;
  const taken = name.elements.find((item) => lastName(item.propertyName ?? item.name) === "now");
  const text = (taken && lastName(taken.name)) ?? "now";
  if (taken) return means(text, taken) ? { text, edits: [] } : undefined;
  return isFree(text) ? { text, edits: [insert(name.getStart() + 1, " now,")] } : undefined;
}

/** A class's method needs a type for its parameter, where an object's gets one from its context. */
function addContext(hook: ts.FunctionLikeDeclaration): Edit[] {
  const ast = hook.getSourceFile();
  const at = hook.parameters.pos;
  if (isJavaScript(ast.fileName) || !ts.isClassLike(hook.parent)) return [insert(at, "ctx")];
  const parameter = insert(at, "ctx: PromptContext");
  if (declaredIn(ast).has("PromptContext")) return [parameter];
  const bindings = ast.statements
    .filter(ts.isImportDeclaration)
    .filter(({ moduleSpecifier }) => moduleSpecifier.getText().slice(1, -1) === OUR_MODULE)
    .map(({ importClause }) => !importClause?.isTypeOnly && importClause?.namedBindings);
  const last = bindings
    .flatMap((list) => (list && ts.isNamedImports(list) ? list.elements : []))
    .at(-1);
  return last
    ? [insert(last.end, ", type PromptContext"), parameter]
    : [insert(at, `ctx: import("${OUR_MODULE}").PromptContext`)];
}
