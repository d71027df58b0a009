import { existsSync, readFileSync } from "node:fs";
import { ts } from "ts-morph";

const COMPILER_OPTIONS: ts.CompilerOptions = {
  module: ts.ModuleKind.CommonJS,
  target: ts.ScriptTarget.ES2022,
  removeComments: true,
};

/**
 * One script that runs a module of ours with all that it imports, which may be relative paths only.
 * So the page is ordinary source, and shares the terminal's code, though the build has no bundler.
 */
export function bundleScript(entry: URL): string {
  const hrefs = [entry.href];
  const modules: string[] = [];
  // The list grows as it is walked.
  for (const href of hrefs) {
    const code = compile(new URL(href)).replace(/require\("([^"]+)"\)/g, (_, specifier: string) => {
      const imported = new URL(specifier, href).href;
      if (!hrefs.includes(imported)) hrefs.push(imported);
      return `load(${hrefs.indexOf(imported)})`;
    });
    modules.push(`(exports) => {\n${code}}`);
  }
  return `{
const modules = [${modules.join(",\n")}];
const loaded = [];
const load = (id) => {
  if (!loaded[id]) modules[id]((loaded[id] = {}));
  return loaded[id];
};
load(0);
}`;
}

/** The package has the `.js` file; a checkout that runs from source has the `.ts`. */
function compile(url: URL): string {
  const file = existsSync(url) ? url : new URL(url.href.replace(/\.js$/, ".ts"));
  return ts.transpile(readFileSync(file, "utf8"), COMPILER_OPTIONS);
}
