// The cases for `defineTool`, and for `untrusted` in both forms of a tool.
import { decorated, HOOK, NAMED, POSITION, tool } from "./source.js";

const defined = (members: string) =>
  `export const tool = defineTool({ name: "tool", description: "A tool.", ${members} });`;
const at = (position: string, members = "") =>
  defined(`position: ${position}, ${HOOK}, ${members}`);
const injects = (members: string) => defined(`position: ${POSITION}, ${members}`);

/** `exactly<T>()(value)` compiles only if the value has that type: not `any`, and not `never`. */
const EXACTLY = `declare function exactly<T>(): <V>(value: V, ...same: 0 extends 1 & V ? [never] : [T, V] extends [V, T] ? [] : [never]) => string;\n`;
const QUERY = "paramsSchema: z.object({ query: z.string() })";
const LATE = `{ chat: "after_input_msg_prompt", desk: "intermediate_prompt" }`;
const UNTRUSTED = `readonly untrusted = true; ${HOOK}`;
const RETURNS = "formatPrompt must return at once: a string, a BasePrompt, null or undefined";

export const ACCEPTED_DEFINITIONS: Record<string, string> = {
  "a defined tool in a session": `${at(POSITION)} new ToolSession({ tools: [tool] });`,
  "a defined tool that only executes": defined("execute: () => 1"),
  "arguments inferred from zod":
    EXACTLY +
    defined(`paramsSchema: z.object({ n: z.string().transform(Number), m: z.number().default(1) }),
      execute: (args, toolCtx) => exactly<{ n: number; m: number }>()(args) + exactly<ToolContext>()(toolCtx)`),
  "arguments inferred from ArkType, written after execute":
    EXACTLY +
    defined(
      `execute({ query }) { return exactly<string>()(query); }, paramsSchema: type({ query: "string" })`,
    ),
  "unknown arguments from plain JSON Schema":
    EXACTLY +
    defined(`paramsSchema: { type: "object" }, execute: ({ query }) => exactly<unknown>()(query)`),
  "annotated arguments with plain JSON Schema": defined(
    `paramsSchema: { type: "object" }, execute: (args: { query: string }, { signal }) => [args, signal]`,
  ),
  "an annotation with fewer arguments than the schema": defined(
    `paramsSchema: z.object({ a: z.string(), b: z.number() }), execute: (args: { a: string }) => args`,
  ),
  "an inferred prepared value":
    EXACTLY +
    injects(`async prepare(ctx, signal) { return [ctx.inputText, String(signal.aborted)]; },
      formatPrompt: (ctx, hits) => exactly<string[]>()(hits) + exactly<PromptContext>()(ctx)`),
  "an annotated prepare below the hook":
    EXACTLY +
    injects(
      `formatPrompt: (_, n) => exactly<number>()(n), prepare: (ctx: PromptContext) => ctx.step`,
    ),
  "the other members of a class":
    EXACTLY +
    at(
      LATE,
      `${QUERY}, execute() { return this.name; }, shared: true, prepareEvery: "call", untrusted: true,
      needsApproval: ({ query }) => exactly<string>()(query) === "", follows: "search",
      saveState: () => [1], restoreState(state: number[]) { state.pop(); }`,
    ),
  "a factory with a generic schema, value and position": `
    export const make = <A, V, P extends PromptPosition>(paramsSchema: z.ZodType<A>, run: (args: A) => V, load: () => Promise<V>, show: (value: V) => string, position: P) =>
      defineTool({ name: "a", description: "", paramsSchema, position, execute: (args) => run(args), prepare: load, formatPrompt: (_, value) => show(value) });`,
  "options in a variable": `const options: DefineToolOptions = { name: "a", description: "", position: ${POSITION}, ${HOOK} };
    export const tools = [defineTool(options), defineTool({ ...options, name: "b" })];`,
  "plain JSON Schema in a variable or an interface": `interface Schema { type?: string } declare const schema: Schema;
    const options: DefineToolOptions = { name: "a", description: "", paramsSchema: { type: "object" } };
    ${defined("paramsSchema: schema, execute() {}")}`,
  "a typed schema in options with a declared type": `const options: DefineToolOptions<{ query: string }> =
    { name: "a", description: "", ${QUERY}, execute: ({ query }) => query.length };`,
  "a defined tool with a PromptPosition variable": `declare const position: PromptPosition;
    ${at("position", "untrusted: true")}`,
  "a defined tool that may be untrusted": at(POSITION, "untrusted: Date.now() > 0"),
  "a defined tool that is trusted": at(POSITION, "untrusted: false"),

  "an untrusted class outside the system prompt": `@InjectPrompt(${LATE}) ${tool(UNTRUSTED)}`,
  "an untrusted class with a PromptPosition variable": `declare const position: PromptPosition;
    @InjectPrompt(position) ${tool(UNTRUSTED)}`,
  "an untrusted tool with a generic position": `export function make<P extends Exclude<ChatPosition, "system_msg_prompt">>(chat: P) {
      @InjectPrompt({ chat, desk: null }) class Tool extends BaseTool { ${NAMED} ${UNTRUSTED} }
      const defined = defineTool({ name: "a", description: "", untrusted: true, position: { chat, desk: null }, ${HOOK} });
      return [new Tool(), defined] as BaseTool[];
    }`,
  "a class that may be untrusted": decorated(`untrusted = Date.now() > 0; ${HOOK}`),
};

export const REJECTED_DEFINITIONS: Record<string, [code: string, says: string]> = {
  "a defined tool at the task": [
    at(`{ chat: null, desk: "purpose_prompt" }`),
    "'purpose_prompt' is closed to tools: a tool can never change the user's intent",
  ],
  "a defined tool at an unknown position": [
    at(`{ chat: "system", desk: null }`),
    "'system' is not a chat position",
  ],
  "a defined tool with one key": [
    at(`{ chat: "system_msg_prompt" }`),
    "Property 'desk' is missing",
  ],
  "a defined tool with two nulls": [at("{ chat: null, desk: null }"), "both null"],
  "a defined hook with no position": [defined(HOOK), "Property 'position' is missing"],
  "a defined position with no hook": [
    injects("execute() {}"),
    "Property 'formatPrompt' is missing",
  ],
  "a defined async hook": [injects(`formatPrompt: async (ctx) => ctx.inputText`), RETURNS],
  "a defined generator hook": [injects(`*formatPrompt() { yield ""; }`), RETURNS],
  "a defined hook that returns a number": [injects("formatPrompt: () => 1"), RETURNS],
  "a defined invoke": [defined("async invoke() {}"), "invoke is final; write execute"],
  "a defined toPrompt": [defined("toPrompt: () => null"), "toPrompt is final; write formatPrompt"],
  "a misspelt member": [defined("execute() {}, inputSchema: {}"), "'inputSchema' does not exist"],
  "a definition with no description": [`defineTool({ name: "a", execute() {} });`, "'description'"],
  "a defined argument that the schema lacks": [
    defined(`${QUERY}, execute: ({ limit }) => limit`),
    "'limit' does not exist",
  ],
  "a defined argument of the wrong type": [
    defined(`${QUERY}, execute: (args: { query: number }) => args`),
    "'string' is not assignable to type 'number'",
  ],
  "a defined prepared value of the wrong type": [
    injects("prepare: async () => 1, formatPrompt: (_, value: string) => value"),
    "'number' is not assignable to type 'string'",
  ],
  "a defined prepared value with no prepare": [
    injects("formatPrompt: (_, value: string) => value"),
    "not assignable to type 'string'",
  ],

  "an untrusted definition in the chat system prompt": [
    at(`{ chat: "system_msg_prompt", desk: null }`, "untrusted: true"),
    "an untrusted tool cannot use 'system_msg_prompt'",
  ],
  "an untrusted definition in both system prompts": [
    at(POSITION, "untrusted: true"),
    "an untrusted tool cannot use",
  ],
  "an untrusted class in both system prompts": [
    decorated(UNTRUSTED),
    "an untrusted tool cannot use",
  ],
  "an untrusted class in the desk system prompt": [
    `@InjectPrompt({ chat: "after_input_msg_prompt", desk: "system_prompt" }) ${tool(UNTRUSTED)}`,
    "an untrusted tool cannot use 'system_prompt'",
  ],
  "a class that inherits untrusted and moves to the system prompt": [
    `@InjectPrompt(${LATE}) ${tool(UNTRUSTED)} @InjectPrompt(${POSITION}) export class Child extends Tool {}`,
    "an untrusted tool cannot use",
  ],
};
