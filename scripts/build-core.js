// Makes core load quickly. Node spends about a millisecond on each module, and core has over a
// hundred, so they are joined into a few chunks. The declaration files stay as they are.
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build, transform } from "esbuild";

const CORE = "packages/core/src";

const ENTRIES = ["index", "host", "internal"];

/**
 * A chunk holds the modules that the same entries reach. These give chunks of their own to Jinja,
 * without the code that both kinds of template share, and to the decorator with reflect-metadata.
 * So an application's bundler can leave each out.
 */
const SEPARATE = [
  "prompts/jinja-prompt-template",
  "prompts/fstr-prompt-template",
  "declaration/inject-prompt",
];

/**
 * Small libraries that are copied in, with their licences. They are CommonJS or many modules, and
 * took as long to import as all the rest. Copies of reflect-metadata share one registry.
 */
const INLINED = [
  "@huggingface/jinja",
  "@noble/hashes",
  "diff",
  "fastest-levenshtein",
  "reflect-metadata",
];

/** Core uses only the parser, and no bundler can drop the interpreter from the library's build. */
const JINJA_PARSER = { "@huggingface/jinja": "./node_modules/@huggingface/jinja/src/parser.ts" };

/** Such an import is only for side effects, and those of a chunk serve only its own exports. */
const BARE_CHUNK_IMPORT = /^import "[./]+\/chunks\/.+";\n/gm;

/**
 * Replaces core's modules by chunks. Other packages import only its entries.
 *
 * @param {string} stage the folder of the two compiled formats
 */
export async function buildCore(stage) {
  const compiled = join(stage, "esm", CORE);
  const { outputFiles } = await build({
    entryPoints: [...ENTRIES, ...SEPARATE].map((name) => join(compiled, `${name}.js`)),
    outdir: compiled,
    chunkNames: "chunks/[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    alias: JINJA_PARSER,
    plugins: [leavePackagesOut],
    write: false,
  });

  for (const format of ["esm", "cjs"]) {
    const folder = join(stage, format, CORE);
    removeModules(folder);
    for (const { path, text } of outputFiles) {
      const code = text.replace(BARE_CHUNK_IMPORT, "");
      const file = join(folder, relative(compiled, path));
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, format === "esm" ? code : await toCommonJs(code));
    }
  }
  for (const name of INLINED) copyLicence(name, join(stage, "third-party", name));
}

const leavePackagesOut = {
  name: "leave-packages-out",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[^.]/ }, ({ path, importer }) =>
      importer && !INLINED.some((name) => path.startsWith(name)) ? { external: true } : undefined,
    ),
};

/** esbuild splits only ES modules, so each chunk is converted by itself. */
async function toCommonJs(code) {
  return (await transform(code, { format: "cjs", platform: "node", banner: '"use strict";' })).code;
}

function removeModules(folder) {
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (name.endsWith(".js")) rmSync(join(folder, name));
  }
}

function copyLicence(name, folder) {
  const installed = join("node_modules", name);
  const files = readdirSync(installed).filter((file) => /^(licen[cs]e|copyright)/i.test(file));
  for (const file of files) cpSync(join(installed, file), join(folder, file));
}
