import { createRequire } from "node:module";

/** Found by the package's own name, because the source and its build lie at different depths. */
export function packageVersion(): string {
  const manifest: { version: string } = createRequire(import.meta.url)(
    "inject-prompt/package.json",
  );
  return manifest.version;
}
