import { join, resolve } from "node:path";
import { ts } from "ts-morph";
import { CheckerError } from "../checker-error.js";

export interface Tsconfig {
  readonly path: string;
  readonly options: ts.CompilerOptions;
  readonly files: readonly string[];
  /** The paths of the tsconfigs that it references. */
  readonly references: readonly string[];
  /** Why it could not be read in full. Unknown options are no problem: compilers differ. */
  readonly problem?: string;
}

/** Reads a tsconfig with all that it extends. Listing its files walks the disk, so it is optional. */
export function readTsconfig(path: string, { listFiles = false } = {}): Tsconfig {
  const errors: ts.Diagnostic[] = [];
  const parsed = ts.getParsedCommandLineOfConfigFile(path, undefined, {
    ...ts.sys,
    readDirectory: listFiles ? ts.sys.readDirectory : () => [],
    onUnRecoverableConfigFileDiagnostic: (error) => errors.push(error),
  });
  if (parsed) errors.push(...ts.getConfigFileParsingDiagnostics(parsed).filter(isFatal));
  return {
    path,
    options: parsed?.options ?? {},
    files: parsed?.fileNames.map((file) => resolve(file)) ?? [],
    references:
      parsed?.projectReferences?.map((to) => resolve(ts.resolveProjectReferencePath(to))) ?? [],
    problem: errors[0] && ts.flattenDiagnosticMessageText(errors[0].messageText, " "),
  };
}

/** Bad syntax, a root that is no object, and an `extends` that is missing or circular. */
function isFatal({ code }: ts.Diagnostic): boolean {
  return code < 2000 || [5083, 5092, 6053, 18000].includes(code);
}

/** Reads a tsconfig that the user named, by its own path or its folder's. */
export function requireTsconfig(given: string, options?: { listFiles: boolean }): Tsconfig {
  const path = resolve(ts.sys.directoryExists(given) ? join(given, "tsconfig.json") : given);
  const config = ts.sys.fileExists(path) ? readTsconfig(path, options) : undefined;
  if (config && !config.problem) return config;
  const problem = config?.problem ?? "The file does not exist.";
  throw new CheckerError(`Cannot use the project ${path}. ${problem} Name a valid tsconfig file.`);
}

/** The files of a tsconfig and of the projects that it references, as absolute paths. */
export function projectFiles(tsconfigPath: string): string[] {
  const files = new Set<string>();
  const configs = new Set([tsconfigPath]);
  for (const path of configs) {
    const config = requireTsconfig(path, { listFiles: true });
    for (const file of config.files) if (!file.endsWith(".json")) files.add(file);
    for (const reference of config.references) configs.add(reference);
  }
  return [...files];
}
