// A CommonJS library of tools in an ES module application, or the reverse, loads both builds.
import { projectWithBuiltPackage } from "../support/built-package.js";
import { writeFiles } from "../support/scratch.js";
import { typeErrors } from "../support/tsc.js";
import { evaluate } from "./evaluate.js";
import { MEMORY, UNITS } from "./fixtures.js";

const project = projectWithBuiltPackage();

describe.each([
  { library: "require", application: "import", extensions: ["c", "m"] },
  { library: "import", application: "require", extensions: ["m", "c"] },
] as const)("tools through $library, the application through $application", (sides) => {
  /** `core` is the library's copy, and `app` the application's. */
  const meet = (body: string) =>
    evaluate(
      project,
      sides.application,
      `const core = await ${sides.library}("inject-prompt");
      const app = await load("inject-prompt");
      const ctx = app.createPromptContext({ input: "Hello", additionalInfo: { name: "Ada" } });
      const thrown = (action) => { try { action(); } catch (error) { return error; } };
      ${UNITS} ${body}`,
    );

  test("the classes differ, but instanceof and positions hold across them", async () => {
    const result = await meet(`
      class Other extends app.BaseTool {}
      class Wrong extends Units { formatPrompt() { return 1; } }
      return {
        sameClass: core.BaseTool === app.BaseTool,
        isTool: new Units() instanceof app.BaseTool,
        isOther: new Units() instanceof Other,
        isProtocolError: thrown(() => new Wrong().toPrompt(ctx)) instanceof app.ProtocolError,
        position: app.getPromptPosition(Units),
      };`);
    expect(result).toEqual({
      sameClass: false,
      isTool: true,
      isOther: false,
      isProtocolError: true,
      position: { chat: "system_msg_prompt", desk: "system_prompt" },
    });
  });

  test("an agent injects the other copy's tools and prompts", async () => {
    const result = await meet(`
      const { Agent, DeskLLM } = await load("inject-prompt/agent");
      class Greeter extends Units {
        name = "greeter";
        formatPrompt() {
          const templates = { [app.Locale.DEFAULT]: "Greet {name}." };
          return new core.NormalizePrompt({ template: new app.FStrPromptTemplate({ templates }) });
        }
      }
      app.InjectPrompt({ chat: null, desk: "instruction_prompt" })(Greeter);
      let sent;
      const llm = new DeskLLM({ model: (prompt) => ((sent = prompt), "Done.") });
      const agent = new Agent({ llm, tools: () => [new Greeter(), new Units()] });
      await (await agent.createSession()).run("Hello", { additionalInfo: { name: "Ada" } });
      return sent;`);
    expect(result).toMatch(/Use metric units\..*Greet Ada\..*Hello/s);
  });

  test("neither copy lets a tool be declared twice, or claimed twice", async () => {
    const result = await meet(`
      const tools = [new Units()];
      new core.ToolSession({ tools });
      return [
        thrown(() => app.InjectPrompt({ chat: null, desk: "system_prompt" })(Units)).code,
        thrown(() => new app.ToolSession({ tools })).message,
      ];`);
    expect(result).toEqual(["duplicate-declaration", expect.stringContaining("shared = true")]);
  });

  test("tsc accepts the other copy's tools and prompts", async () => {
    const [library, application] = sides.extensions;
    const compilerOptions = { module: "nodenext", strict: true, skipLibCheck: true, noEmit: true };
    writeFiles(project, {
      [`library.${library}ts`]: `${MEMORY}
        export declare const prompt: import("inject-prompt").NormalizePrompt;`,
      [`app.${application}ts`]: `import { type BasePrompt, ToolSession } from "inject-prompt";
        import { Memory, prompt } from "./library.${library}js";
        new ToolSession({ tools: [new Memory()] });
        prompt satisfies BasePrompt;`,
      "tsconfig.json": { compilerOptions, files: [`app.${application}ts`] },
    });
    expect(await typeErrors(7, project)).toEqual([]);
  });
});
