import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { transform } from "esbuild";
import { output } from "../support/run.js";
import { writeFiles } from "../support/scratch.js";
import { TSC } from "../support/tsc.js";

const require = createRequire(import.meta.url);

export interface Settings {
  readonly experimentalDecorators: boolean;
  /** Below ES2022, class fields and static blocks are compiled away too. */
  readonly target: "es2020" | "es2022";
}

/** Gives an ES module. `folder` is an empty one, from which `inject-prompt` resolves. */
type Compiler = (source: string, settings: Settings, folder: string) => Promise<string>;

const tsc =
  (version: keyof typeof TSC): Compiler =>
  async (source, settings, cwd) => {
    // Emit only, with the smallest library: test/types has the checking.
    const compilerOptions = { ...settings, module: "nodenext", noCheck: true, lib: ["es5"] };
    writeFiles(cwd, { "source.ts": source, "tsconfig.json": { compilerOptions } });
    await output(process.execPath, [TSC[version]], { cwd });
    return readFileSync(join(cwd, "source.js"), "utf8");
  };

const esbuild: Compiler = async (source, { target, experimentalDecorators }) => {
  const tsconfigRaw = { compilerOptions: { experimentalDecorators } };
  return (await transform(source, { loader: "ts", target, tsconfigRaw })).code;
};

const swc: Compiler = async (source, { target, experimentalDecorators }) => {
  const parser = { syntax: "typescript", decorators: true };
  const transform = experimentalDecorators
    ? { legacyDecorator: true }
    : { decoratorVersion: "2023-11" };
  return (await require("@swc/core").transform(source, { jsc: { parser, target, transform } }))
    .code;
};

/** Babel leaves the target to a preset of its own, which does not touch decorators. */
const babel: Compiler = async (source, { experimentalDecorators }) => {
  const version = experimentalDecorators ? "legacy" : "2023-11";
  return require("@babel/core").transformSync(source, {
    filename: "source.ts",
    presets: [[require("@babel/preset-typescript"), { allowDeclareFields: true }]],
    plugins: [[require("@babel/plugin-proposal-decorators"), { version }]],
  }).code;
};

export const COMPILERS = { "tsc 6": tsc(6), "tsc 7": tsc(7), esbuild, swc, Babel: babel };

/** The decorators proposal of 2018, which Turbopack follows. integration/ runs Turbopack itself. */
export async function compileToDescriptors(source: string): Promise<string> {
  const { code } = await transform(source, { loader: "ts", target: "esnext" });
  const options = { version: "2018-09", decoratorsBeforeExport: true };
  // This version asks for the plugin for class fields, which is no more than this call.
  const {
    createClassFeaturePlugin,
    FEATURES,
  } = require("@babel/helper-create-class-features-plugin");
  const fields = (api) =>
    createClassFeaturePlugin({ name: "fields", api, feature: FEATURES.fields });
  const plugins = [[require("@babel/plugin-proposal-decorators"), options], fields];
  return require("@babel/core").transformSync(code, { plugins }).code;
}
