import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type FaultCode, FAULTS, KIT, moduleName, ordinaryModule, toolModule } from "./sources.js";

const FILES_PER_FOLDER = 50;
/** The kit's abstract base. */
const KIT_TOOLS = 1;

const TSCONFIG = {
  compilerOptions: {
    target: "es2022",
    lib: ["es2023"],
    module: "nodenext",
    types: ["node"],
    strict: true,
    skipLibCheck: true,
    paths: { "@app/*": ["./src/*"] },
  },
  include: ["src"],
};

export interface Project {
  readonly root: string;
  readonly files: number;
  /** As `check` counts them: with abstract bases, and without classes that are no tools. */
  readonly tools: number;
  /** "path code" for each planted error, sorted. */
  readonly planted: readonly string[];
}

/** Writes a project of `files` sources, of which 15% are tools, and a tenth of those wrong. */
export function generateProject(root: string, files: number): Project {
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const folderOf = (index: number): string => `area-${Math.floor(index / FILES_PER_FOLDER)}`;
  const importOf = (index: number) =>
    [index, `../${folderOf(index)}/${moduleName(index)}.js`] as const;

  const tools = files * 0.15;
  const modules = files - tools - Object.keys(KIT).length;
  for (const [name, text] of Object.entries(KIT)) write(`src/kit/${name}`, text);
  for (let index = 0; index < modules; index++) {
    const imported = index === 0 ? [] : [2, 3, 7].map((divisor) => Math.floor(index / divisor));
    write(
      `src/${folderOf(index)}/${moduleName(index)}.ts`,
      ordinaryModule(index, [...new Set(imported)].map(importOf)),
    );
  }

  const codes = Object.keys(FAULTS) as FaultCode[];
  const planted: string[] = [];
  for (let index = 0; index < tools; index++) {
    // One in each ten, at a shifting place, so that every style of tool gets faults.
    const isWrong = index % 10 === Math.floor(index / 10) % 4;
    const fault = isWrong ? codes[planted.length % codes.length] : undefined;
    const helper = Math.floor((index * modules) / tools);
    const path = `src/${folderOf(helper)}/tool-${index}.ts`;
    write(path, toolModule(index, importOf(helper), fault));
    if (fault) planted.push(`${path} ${fault}`);
  }

  write("package.json", JSON.stringify({ type: "module" }));
  write("tsconfig.json", JSON.stringify(TSCONFIG));
  const notTools = planted.filter((entry) => entry.endsWith(" not-a-tool")).length;
  return { root, files, tools: tools - notTools + KIT_TOOLS, planted: planted.sort() };
}

/** Installs the built package above the projects, with the checkout's dependencies. */
export function install(folder: string, checkout: string): string {
  const home = join(folder, "node_modules/inject-prompt");
  for (const name of ["package.json", "dist"])
    cpSync(join(checkout, name), join(home, name), { recursive: true });
  symlinkSync(join(checkout, "node_modules"), join(home, "node_modules"));
  for (const name of ["@types", "@eslint", "typescript-eslint", "@ai-sdk", "@opentelemetry"]) {
    symlinkSync(join(checkout, "node_modules", name), join(folder, "node_modules", name));
  }
  return home;
}
