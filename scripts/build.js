// Compiles the package twice: CommonJS Jest projects cannot load ES modules, and a CommonJS-only
// adapter would load a second copy of an ES module user's framework.
import { spawnSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";

// By path, because both TypeScript versions claim the name `tsc`.
const TSC = "node_modules/typescript7/bin/tsc";

function compile(project, outDir) {
  const args = [TSC, "--project", project, "--outDir", outDir];
  const { status } = spawnSync(process.execPath, args, { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}

rmSync("dist", { recursive: true, force: true });
compile("tsconfig.build.json", "dist/esm");
compile("tsconfig.cjs.json", "dist/cjs");
writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
chmodSync("dist/esm/packages/cli/src/bin.js", 0o755);
