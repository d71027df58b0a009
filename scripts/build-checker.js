// Makes the checker start quickly. A check of one file is over in the time that it takes Node to
// load a hundred modules, and core's internal entry also brings libraries that no check uses.
import { cpSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { build } from "esbuild";

const COMPILER = "packages/checker/src/compiler.cjs";

/**
 * Replaces the modules that start the CLI and the ESLint rules by bundles.
 *
 * @param {string} stage the folder of the two compiled formats
 */
export async function buildChecker(stage) {
  for (const format of ["esm", "cjs"]) {
    const root = `${stage}/${format}`;
    // Plain CommonJS, which the compiler does not emit.
    for (const file of [COMPILER, COMPILER.replace(/cjs$/, "d.cts")])
      cpSync(file, `${root}/${file}`);
    await bundle(root, format, ["eslint-plugin/src/rules.ts"]);
  }
  // `inspect` is not bundled, and shares command.js with the rest.
  await bundle(`${stage}/esm`, "esm", ["packages/cli/src/main.ts", "packages/cli/src/command.ts"]);
}

function bundle(root, format, entryPoints) {
  const folder = dirname(entryPoints[0]);
  const resolve = ({ path, resolveDir }) => {
    if (path.endsWith("/compiler.cjs"))
      return { path: posix.relative(folder, COMPILER), external: true };
    if (!path.startsWith(".") || path.startsWith("./inspect/")) return { path, external: true };
    return { path: join(resolveDir, path.replace(/\.js$/, ".ts")) };
  };
  const dropUnused = {
    name: "drop-unused-modules",
    setup: ({ onResolve }) =>
      onResolve({ filter: /./ }, (request) =>
        request.importer ? { ...resolve(request), sideEffects: false } : undefined,
      ),
  };
  return build({
    entryPoints,
    outdir: `${root}/${folder}`,
    format,
    bundle: true,
    splitting: entryPoints.length > 1,
    platform: "node",
    target: "node20",
    plugins: [dropUnused],
  });
}
