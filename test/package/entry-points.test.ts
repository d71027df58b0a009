import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { build } from "esbuild";
import { projectWithBuiltPackage } from "../support/built-package.js";
import { CHECKOUT } from "../support/scratch.js";
import { evaluate, LOADERS } from "./evaluate.js";

const manifest = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));
const entries = Object.keys(manifest.exports)
  .filter((path) => path !== "./package.json")
  .map((path) => posix.join("inject-prompt", path));

const project = projectWithBuiltPackage();

/** The packages that these files can load, at once or lazily. */
async function packagesBehind(...entryPoints: string[]): Promise<string[]> {
  const { metafile } = await build({
    entryPoints,
    absWorkingDir: join(project, "node_modules/inject-prompt"),
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    metafile: true,
    write: false,
    outdir: "unused",
  });
  const names = Object.values(metafile.inputs)
    .flatMap(({ imports }) => imports)
    .filter(({ external, path }) => external && !/^(node:|<)/.test(path))
    .map(({ path }) => path.split("/", path.startsWith("@") ? 2 : 1).join("/"));
  return [...new Set(names)].sort();
}

test("every entry point gives the same names through import and require", async () => {
  const body = `const names = {};
    for (const entry of ${JSON.stringify(entries)}) names[entry] = Object.keys(await load(entry)).sort();
    return names;`;
  const [imported, required] = await Promise.all(LOADERS.map((it) => evaluate(project, it, body)));
  expect(imported).toMatchObject({ "inject-prompt": expect.arrayContaining(["InjectPrompt"]) });
  expect(required).toEqual(imported);
});

test.each(LOADERS)(
  "through %s, the root loads no ts-morph, AI SDK or tokenizer",
  async (loader) => {
    expect(await packagesBehind(manifest.exports["."][loader].default)).toEqual([
      "@cfworker/json-schema",
      "@huggingface/jinja",
      "fastest-levenshtein",
      "reflect-metadata",
      "winston",
    ]);
  },
);

test("the package declares every package that it loads, and loads every dependency", async () => {
  const loaded = await packagesBehind("dist/esm/**/*.js");
  const typesOnly = ["@standard-schema/spec"];
  const needed = [...loaded, ...typesOnly].filter((name) => !(name in manifest.peerDependencies));
  expect(needed.sort()).toEqual(Object.keys(manifest.dependencies));
});

test("the lock names no registry", () => {
  const { packages } = JSON.parse(readFileSync(join(CHECKOUT, "package-lock.json"), "utf8"));
  expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([]);
});
