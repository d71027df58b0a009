// Writes api.txt from the built declarations: each entry's exports, with their members. With
// --check, it fails if that file is out of date. It always fails on a public option without JSDoc,
// and on a type that a public signature names but no entry exports.
import { readFileSync, writeFileSync } from "node:fs";
import { posix } from "node:path";
import ts from "typescript";

const REPORT = "api.txt";
/** Types that only compute others, or word a compiler error. No user writes their names. */
const MACHINERY = [
  "Declaration",
  "Described",
  "FinalMethod",
  "Given",
  "OpenPosition",
  "Spelling",
  "Trust",
];
const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const entries = Object.entries(exports)
  .filter(([, target]) => target.import)
  .map(([path, target]) => [posix.join("inject-prompt", path), target.import.types]);

const options = { module: ts.ModuleKind.NodeNext, strict: true, types: [] };
const program = ts.createProgram(
  entries.map(([, file]) => file),
  options,
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });

const resolve = (symbol) =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
const isOurs = (node) => !node.getSourceFile().fileName.includes("node_modules");
const print = (node) =>
  printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/^(export )?(declare )?/, "")
    .replace(/^ *(#private|private \w+);\n/gm, "")
    .replace(/import\("[^"]*"\)\./g, "");

function exportsOf(file) {
  const source = program.getSourceFile(file);
  if (!source) throw new Error(`${file} is missing. Run npm run build.`);
  return checker.getExportsOfModule(checker.getSymbolAtLocation(source));
}

/** Our types that a declaration names. A helper that its own file does not export is looked through. */
function namedTypes(node, found = new Set()) {
  const name = ts.isTypeReferenceNode(node)
    ? node.typeName
    : ts.isExpressionWithTypeArguments(node) && node.expression;
  const symbol = name && checker.getSymbolAtLocation(name);
  const type = symbol && resolve(symbol);
  if (
    type &&
    !found.has(type) &&
    !(type.flags & ts.SymbolFlags.TypeParameter) &&
    type.declarations?.some(isOurs)
  ) {
    found.add(type);
    if (isHelper(type)) namedTypes(type.declarations[0], found);
  }
  ts.forEachChild(node, (child) => void namedTypes(child, found));
  return found;
}

const isHelper = (symbol) =>
  !(ts.getCombinedModifierFlags(symbol.declarations[0]) & ts.ModifierFlags.Export);

const bySymbol = entries.map(([entry, file]) => [entry, exportsOf(file)]);
const exported = new Set(bySymbol.flatMap(([, symbols]) => symbols.map(resolve)));
const problems = new Set();
let report = "# The package's exports. `npm run api` writes this file.\n";
for (const [entry, symbols] of bySymbol) {
  report += `\n## ${entry}\n\n`;
  for (const symbol of symbols.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const target = resolve(symbol);
    for (const declaration of target.declarations) {
      report += `${symbol.name === target.name ? "" : `${symbol.name} = `}${print(declaration)}\n`;
      for (const type of namedTypes(declaration)) {
        if (!exported.has(type) && !isHelper(type) && !MACHINERY.includes(type.name))
          problems.add(`${symbol.name} names ${type.name}, which no entry exports.`);
      }
    }
    if (!/Options$/.test(symbol.name)) continue;
    for (const option of checker.getDeclaredTypeOfSymbol(target).getProperties()) {
      if (
        option.declarations?.some(isOurs) &&
        option.getDocumentationComment(checker).length === 0
      ) {
        problems.add(`${symbol.name}.${option.name} has no JSDoc.`);
      }
    }
  }
}

if (!process.argv.includes("--check")) writeFileSync(REPORT, report);
else if (readFileSync(REPORT, "utf8") !== report) {
  problems.add(`The exports differ from ${REPORT}. Run npm run api, and review the change.`);
}
for (const problem of problems) console.error(problem);
if (problems.size > 0) process.exitCode = 1;
