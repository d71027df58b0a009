import {
  CHAT_POSITIONS,
  DESK_POSITIONS,
  declared,
  decorated,
  DECORATOR,
  executes,
  HOOK,
  NAMED,
  POSITION,
  prepares,
  tool,
} from "./source.js";

const pairs = [...CHAT_POSITIONS, null].flatMap((chat) =>
  [...DESK_POSITIONS, null].map((desk) => ({ chat, desk })),
);
const QUERY = "z.object({ query: z.string() })";

/** Legal code, which must raise no error. */
export const ACCEPTED: Record<string, string> = {
  "a tool with a schema that needs approval": decorated(`readonly paramsSchema = ${QUERY};
    readonly needsApproval = true;
    async execute({ query }: { query: string }) { return query; } ${HOOK}`),
  "a search tool": `declare function search(query: string): Promise<string[]>;
    ${decorated(`readonly paramsSchema = ${QUERY};
      #hits: string[] = [];
      async execute({ query }: { query: string }) { this.#hits = await search(query); return "done"; }
      formatPrompt() { return this.#hits.join("\\n"); }`)}
    new ToolSession({ tools: [new Tool()] });`,
  "every legal pair of positions": pairs
    .filter(({ chat, desk }) => chat ?? desk)
    .map((pair) => `InjectPrompt(${JSON.stringify(pair)});`)
    .join("\n"),
  "a PromptPosition variable": `declare const at: PromptPosition;\n${declared("at")}`,
  "a constant position": `const at = ${POSITION} as const;\n${declared("at")}`,
  "a position checked with satisfies": `const at = ${POSITION} satisfies PromptPosition;\n${declared("at")}`,
  "a spread position": `declare const at: PromptPosition;\n${declared("{ ...at, desk: null }")}`,
  "a position that may be null": `declare const chat: ChatPosition | null;\n${declared("{ chat, desk: null }")}`,
  "a position copied from another tool": `declare const other: BaseTool;\n${declared("getPromptPosition(other)!")}`,
  "a position from an enum": `enum At { System = "system_msg_prompt" }\n${declared("{ chat: At.System, desk: null }")}`,
  "a position parsed from JSON": declared(`JSON.parse("")`),
  "generic positions": `export const at = <P extends PromptPosition>(position: P) => InjectPrompt(position);
    export const chatAt = <P extends ChatPosition>(chat: P) => InjectPrompt({ chat, desk: null });`,
  "an exported decorator": `export const inSystem = InjectPrompt(${POSITION});\n@inSystem ${tool(HOOK)}`,

  "a generic class": `${DECORATOR} export class Tool<T extends object> extends BaseTool { ${NAMED} items: T[] = []; ${HOOK} }`,
  "an abstract class": `${DECORATOR} export abstract class Base extends BaseTool { ${HOOK} }`,
  "an abstract base that leaves declaring to its subclass": `abstract class Base extends BaseTool { ${HOOK} }
    ${DECORATOR} export class Tool extends Base { ${NAMED} }`,
  "a private constructor": decorated(
    `private constructor() { super(); } static create() { return new Tool(); } ${HOOK}`,
  ),
  "a constructor with services":
    decorated(`constructor(private readonly store: Map<string, string>) { super(); }
    formatPrompt() { return this.store.get("key"); }`),
  "a child that redeclares": `${decorated(HOOK)}
    @InjectPrompt({ chat: null, desk: "instruction_prompt" }) export class Child extends Tool {}`,
  "a mixin that brings the hook": `export function withHook<T extends abstract new (...args: any[]) => BaseTool>(Base: T) {
      abstract class Hooked extends Base { ${HOOK} }
      return Hooked;
    }
    ${DECORATOR} export class Tool extends withHook(BaseTool) { ${NAMED} }`,
  "a mixin that declares": `export function injecting<T extends new (...args: any[]) => BaseTool>(Base: T) {
      ${DECORATOR} class Injecting extends Base { ${NAMED} ${HOOK} }
      return Injecting;
    }`,
  "the plain call, which keeps the class's type": `${tool(`${HOOK} count = 0;`)}
    export const count: number = new (InjectPrompt(${POSITION})(Tool))().count;`,
  "the plain call on a class expression": `export const Tool = InjectPrompt(${POSITION})(class extends BaseTool { ${NAMED} ${HOOK} });`,
  "the plain call on a generic class": `export function declare<T extends new () => BaseTool & { formatPrompt(): string }>(Tool: T): T {
      return InjectPrompt(${POSITION})(Tool);
    }`,
  "another decorator beside ours": `declare function other<T>(target: T, context?: unknown): T;\n@other ${decorated(HOOK)}`,
  "every kind of hook result": [
    "string",
    "BasePrompt",
    "null",
    "undefined",
    "void",
    "never",
    "HookResult",
  ]
    .map(
      (result, index) =>
        `${DECORATOR} export class Tool${index} extends BaseTool { ${NAMED} formatPrompt(): ${result} { throw 0; } }`,
    )
    .join("\n"),
  "the override keyword": decorated(
    `override readonly paramsSchema = ${QUERY}; override execute() {} override ${HOOK}`,
  ),
  "getters for the optional members":
    tool(`get paramsSchema() { return ${QUERY}; } get shared() { return true; }
    execute({ query }: { query: string }) { return query; }`),
  "optional members that may be undefined":
    tool(`readonly paramsSchema = Date.now() ? ${QUERY} : undefined;
    readonly shared: boolean | undefined = undefined; readonly prepareEvery = "call";`),

  "zod's inferred type": `const schema = ${QUERY};\n${executes("schema", "z.infer<typeof schema>")}`,
  "fewer arguments than zod gives": executes(
    "z.object({ a: z.string(), b: z.number() })",
    "{ a: string }",
  ),
  "zod's defaults and transforms": executes(
    "z.object({ a: z.number().default(1), b: z.string().transform(Number) })",
    "{ a: number; b: number }",
  ),
  "an optional zod argument": executes(
    "z.object({ limit: z.number().optional() })",
    "{ limit?: number | undefined }",
  ),
  "an ArkType schema": executes(
    `type({ query: "string", "limit?": "number" })`,
    "{ query: string; limit?: number }",
  ),
  "plain JSON Schema": executes(
    `{ type: "object", properties: { query: { type: "string" } } }`,
    "{ query: string }",
  ),
  "JSON Schema in a record": executes("{} as Record<string, unknown>", "{ query: string }"),
  "JSON Schema in an interface": `interface Schema { type?: string }\n${executes("{} as Schema", "{ query: string }")}`,
  "JSON Schema parsed from a file": executes(`JSON.parse("")`, "{ query: string }"),
  "an argument with no schema": tool(
    "execute(args: { query?: string }, { signal }: ToolContext) { return [args, signal]; }",
  ),
  "a generic schema": `export abstract class Typed<T> extends BaseTool {
      abstract readonly paramsSchema: z.ZodType<T>;
      execute(args: T) { return args; }
    }`,
  "a prepared value": prepares(
    "async prepare(_: PromptContext, signal: AbortSignal) { return [signal.aborted]; }",
    "readonly boolean[]",
  ),
  "a synchronous prepare": prepares("prepare() { return 1; }", "number"),
  "a generic prepared value": `export abstract class Base<T> extends BaseTool {
      abstract prepare(): Promise<T[]>;
      formatPrompt(_: PromptContext, items: T[]) { return items.join(); }
    }`,

  "calls of the final methods": `declare const tool: BaseTool; declare const ctx: PromptContext;
    export const prompt: BasePrompt | null = tool.toPrompt(ctx);
    export const results: Promise<unknown>[] = [tool.invoke(), tool.invoke({}, { toolCallId: "1" }), tool.invoke.call(tool, {})];
    export const bound: (args: unknown) => Promise<unknown> = tool.invoke.bind(tool);
    export const args: Parameters<BaseTool["toPrompt"]> = [ctx];`,
  "spies on the final methods": `${decorated(HOOK)} const tool = new Tool();
    const invoke = jest.spyOn(tool, "invoke").mockResolvedValue("done");
    invoke.mockImplementation(async (args) => args);
    jest.spyOn(tool, "toPrompt").mockReturnValue(null);
    jest.spyOn(Tool.prototype, "formatPrompt").mockReturnValue("other");`,
};
