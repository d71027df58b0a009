import { join } from "node:path";
import { projectWithBuiltPackage } from "../support/built-package.js";
import { writeFiles } from "../support/scratch.js";
import { ts } from "../support/typescript-api.js";
import { CHAT_POSITIONS, DESK_POSITIONS, HOOK, tool } from "./source.js";

const project = projectWithBuiltPackage();

/** The cursor is at the bar. */
const CASES: [declaration: string, offered: string[]][] = [
  [`{ chat: "|" }`, CHAT_POSITIONS],
  [`{ chat: "sys|", desk: null }`, CHAT_POSITIONS],
  [`{ chat: "reformat_input_prompt|", desk: "system_prompt" }`, CHAT_POSITIONS],
  [`{ chat: null, desk: "|" }`, DESK_POSITIONS],
  [`{ chat: "wrong", desk: "p|" }`, DESK_POSITIONS],
  [`{ chat: null, desk: "purpose_prompt|" }`, DESK_POSITIONS],
  [`{ | }`, ["chat", "desk"]],
  [`{ chat: null, | }`, ["desk"]],
];

const sources = CASES.map(
  ([declaration]) => `import { BaseTool, InjectPrompt } from "inject-prompt";
    @InjectPrompt(${declaration}) ${tool(HOOK)}`,
);
const files = sources.map((source, index) => {
  writeFiles(project, { [`${index}.ts`]: source.replace("|", "") });
  return join(project, `${index}.ts`);
});

describe.each([false, true])("with experimentalDecorators %s", (experimentalDecorators) => {
  const service = ts.createLanguageService({
    getCompilationSettings: () => ({
      module: ts.ModuleKind.NodeNext,
      strict: true,
      lib: ["lib.es2022.d.ts"],
      experimentalDecorators,
    }),
    getScriptFileNames: () => files,
    getScriptVersion: () => "0",
    getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file) ?? ""),
    getCurrentDirectory: () => project,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    readFile: ts.sys.readFile,
    fileExists: ts.sys.fileExists,
  });

  for (const [index, [declaration, offered]] of CASES.entries()) {
    test(`an editor offers only what is legal in ${declaration}`, () => {
      const found = service.getCompletionsAtPosition(files[index], sources[index].indexOf("|"), {});
      expect(found?.entries.map(({ name }) => name).sort()).toEqual(offered.toSorted());
    });
  }
});
