import { resolve } from "node:path";
import { ts } from "ts-morph";
import { CheckerError } from "../checker-error.js";

export function projectFiles(tsconfigPath: string): string[] {
  const parsed = ts.getParsedCommandLineOfConfigFile(resolve(tsconfigPath), undefined, {
    ...(ts as unknown as { sys: ts.ParseConfigFileHost }).sys,
    onUnRecoverableConfigFileDiagnostic() {
      throw new CheckerError(`Cannot read the project ${tsconfigPath}.`);
    },
  });
  return parsed?.fileNames ?? [];
}
