import type { External } from "../evaluator/values.js";
import { splitSpecifier } from "../files/specifiers.js";

/** Last parts of a subpath that name a build of the package, and not one of its functions. */
const BUILD = /^(?:|index|esm|cjs|es|dist|node|browser|web|min|fp|promises?|non-secure|async)$/;

/**
 * A package, or `""` for a global, and the steps from it to a value, however it was imported:
 * `lodash/sample` and `lodash.sample` both give the `sample` of `lodash`.
 */
export function libraryName({ module, path }: External): { from: string; steps: string[] } {
  if (module === null)
    return path[0] === "process"
      ? { from: "process", steps: path.slice(1) }
      : { from: "", steps: [...path] };
  const { name, subpath } = splitSpecifier(module.replace(/^lodash\./, "lodash/"));
  const file = subpath.replace(/^.*\/|\..*$/g, "");
  const isDefaultExport = !/^[\w$]/.test(path[0] ?? "");
  const isFunction = isDefaultExport && file !== name && !BUILD.test(file);
  return { from: name, steps: isFunction ? [file, ...path] : [...path] };
}
